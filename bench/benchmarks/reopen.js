// The first opening of a large trace on the site, against each way of opening it again from its index.
/** @import { Page } from "@playwright/test" */
/** @import { Row, Table } from "../report.js" */
import { statSync } from "node:fs";
import { choose, onSite, pause, SMALL_FILE, timeToLoad, untilIdle } from "../browser.js";
import { median, megabytes, RUNS, say, speedupRow, timeRow } from "../report.js";
import { workload } from "../workloads.js";

const TRACES = [
  { calls: 1_300_000, runs: RUNS },
  { calls: 10_000_000, runs: 1 },
];
const LEAST_SPEEDUP = 5;
/** It has no target, since the file is first compared with the stored copy. */
const CHOOSING = "by choosing the file";

/**
 * Runs in the page. Gives 0 while no index is stored.
 * @returns {Promise<number>}
 */
const sizeOfIndex = () =>
  new Promise((resolve) => {
    const opening = indexedDB.open("proflens");
    opening.onsuccess = () => {
      const id = new URLSearchParams(location.hash.slice(1)).get("recent") ?? "";
      const reading = opening.result.transaction("blobs").objectStore("blobs").get([id, "index", "profile"]);
      reading.onsuccess = () => resolve(reading.result?.size ?? 0);
      opening.result.close();
    };
  });

/** @param {Page} page */
async function storedIndex(page) {
  for (let tries = 0; tries < 120; tries++) {
    await pause(page);
    const size = await page.evaluate(sizeOfIndex);
    if (size > 0) return size;
  }
  throw new Error("The site stored no index. Is the disk full?");
}

/** @type {(page: Page, url: string, file: string) => Promise<{ first: number, again: Record<string, number>, index: number, browser?: string }>} */
async function openEveryWay(page, url, file) {
  /** @type {(before: () => Promise<unknown>, action: () => Promise<unknown>) => Promise<number>} */
  const after = async (before, action) => {
    await before();
    await untilIdle();
    return timeToLoad(page, action);
  };
  const chooseIt = () => choose(page, file);
  const openSmallFile = () => timeToLoad(page, () => choose(page, SMALL_FILE));
  const visitAnew = () => page.goto("about:blank").then(() => page.goto(url));

  const first = await timeToLoad(page, chooseIt);
  const index = await storedIndex(page);
  const again = {
    "from the list": await after(visitAnew, () => page.locator(".recent-open").click()),
    "by Back": await after(openSmallFile, () => page.goBack()),
    "by reload": await after(
      () => Promise.resolve(),
      () => page.reload(),
    ),
    [CHOOSING]: await after(visitAnew, chooseIt),
  };
  return { first, again, index, browser: page.context().browser()?.version() };
}

/** @returns {Promise<Table>} */
export default async function reopen() {
  /** @type {Row[]} */
  const rows = [];
  const subjects = [];
  let browser;
  for (const { calls, runs } of TRACES) {
    const file = await workload("trace", calls);
    const size = megabytes(statSync(file).size);
    const results = [];
    for (let run = 1; run <= runs; run++) {
      say(`Opening ${size} in Chromium, run ${run} of ${runs}`);
      results.push(await onSite((page, url) => openEveryWay(page, url, file)));
    }
    const first = median(results.map((result) => result.first));
    rows.push(timeRow(`${size}: first opening`, first));
    for (const way of Object.keys(results[0]?.again ?? {})) {
      const ms = median(results.map(({ again }) => again[way] ?? NaN));
      rows.push(speedupRow(`${size}: again ${way}`, ms, first, way === CHOOSING ? undefined : LEAST_SPEEDUP));
    }
    const index = megabytes(results[0]?.index ?? NaN);
    subjects.push(
      `${size} is ${calls.toLocaleString("en")} calls, with an index of ${index} (${runs > 1 ? `median of ${runs} runs` : "one run"}).`,
    );
    browser = results[0]?.browser;
  }
  return { subject: [`In Chromium ${browser}.`, ...subjects].join("\n"), rows };
}
