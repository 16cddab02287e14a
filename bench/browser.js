/** @import { Page } from "@playwright/test" */
import { mkdtemp, rm } from "node:fs/promises";
import { cpus } from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { serveSite } from "../www/build/server.js";
import { installProbe } from "./probe.js";
import { FOLDER } from "./workloads.js";

/** Runs in each page. A wait starts with the navigation, or with what the user last did. */
function watchLoads() {
  let start = 0;
  for (const type of ["change", "click", "popstate"]) {
    addEventListener(type, (event) => (start = event.timeStamp), { capture: true });
  }
  /** @param {number | string} outcome */
  const report = (outcome) => console.debug(`outcome ${outcome}`);
  addEventListener("proflens-load", () => report(performance.now() - start));
  addEventListener("proflens-error", (event) => {
    report(/** @type {CustomEvent<{ message: string }>} */ (event).detail.message);
  });
}

/**
 * The milliseconds from an action to the `proflens-load` that it leads to, by the page's own clock. The page reports it,
 * since polling would take a core from the work that is timed.
 * @param {Page} page
 * @param {() => Promise<unknown>} action
 */
export async function timeToLoad(page, action) {
  const reporting = page.waitForEvent("console", (message) => message.text().startsWith("outcome "));
  const [report] = await Promise.all([reporting, action()]);
  const outcome = report.text().replace("outcome ", "");
  if (Number.isNaN(Number(outcome))) throw new Error(`The profile did not open: ${outcome}`);
  return Number(outcome);
}

/**
 * Lets the page finish what it does after loading, as it would while a user looks at it.
 * @param {Page} page
 */
export const pause = (page) => page.waitForTimeout(1000);

/** A browser that has just started is busy for seconds, which one that a user has open is not. */
export async function untilIdle() {
  const idleMs = () => cpus().reduce((sum, { times }) => sum + times.idle, 0) / cpus().length;
  for (let tries = 0; tries < 16; tries++) {
    const before = idleMs();
    await setTimeout(500);
    if (idleMs() - before > 400) return;
  }
}

export const SMALL_FILE = { name: "small", mimeType: "text/plain", buffer: Buffer.from("a;b 1\na;c 2\n") };

/** @type {(page: Page, file: string | typeof SMALL_FILE) => Promise<void>} */
export const choose = (page, file) => page.locator("#files").setInputFiles(file);

/**
 * Gives the start screen at rest in a new browser profile, and the site's address. The profile is on disk, since a private window stores in memory.
 * @template T
 * @param {(page: Page, url: string) => Promise<T>} work
 */
export async function onSite(work) {
  const site = await serveSite({ port: 0 });
  const profile = await mkdtemp(path.join(FOLDER, "browser-"));
  try {
    const context = await chromium.launchPersistentContext(profile, {
      executablePath: process.env.CHROMIUM,
      args: ["--disable-gpu", "--disable-quic"],
      viewport: { width: 1280, height: 800 },
    });
    try {
      context.setDefaultTimeout(300_000);
      await context.addInitScript(watchLoads);
      await context.addInitScript(installProbe);
      const page = await context.newPage();
      await page.goto(site.url);
      await page.evaluate(() => navigator.serviceWorker.ready.then(() => undefined));
      await untilIdle();
      return await work(page, site.url);
    } finally {
      await context.close();
    }
  } finally {
    await site.close();
    await rm(profile, { recursive: true, force: true });
  }
}
