// Playwright drives only its own patched Firefox, so Puppeteer drives the stock one.
import { existsSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { pageWith, recordOutcomes, ROOT, serve, serveScript } from "./embed-support.js";
import { BLUE, fixture } from "./support.js";

const executablePath =
  process.env.FIREFOX ||
  (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.join(folder, "firefox-esr"))
    .find(existsSync);

test.skip(!executablePath, "needs firefox-esr on PATH, or a Firefox in FIREFOX");
test.slow();

let browser, page, errors;

test.beforeAll(async () => {
  browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 80_000 });
});

test.afterAll(() => browser?.close());

test.beforeEach(async () => {
  page = await browser.newPage();
  errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.setViewport({ width: 1280, height: 800 });
  await page.evaluateOnNewDocument(recordOutcomes);
});

test.afterEach(async () => {
  await page.close();
  expect(errors, "uncaught errors in the page").toEqual([]);
});

const inViewer = (read, ...args) => page.$eval("proflens-viewer", read, ...args);
const shownText = () => inViewer((viewer) => viewer.shadowRoot.querySelector(".frame").innerText);

async function expectChart(loads) {
  await expect.poll(() => inViewer((viewer) => viewer.outcomes)).toEqual(Array(loads).fill("load"));
  const countPixels = (viewer, color) => {
    const canvas = viewer.shadowRoot.querySelector("canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((_, at) => at % 4 === 0 && color.every((it, index) => data[at + index] === it)).length;
  };
  await expect.poll(() => inViewer(countPixels, BLUE)).toBeGreaterThan(100);
}

test("Firefox opens a Massif, a Callgrind and a DTrace profile on the site", async () => {
  await page.goto(process.env.PROFLENS_SITE);
  const profiles = [
    ["massif.out", "heap", /Peak heap\s*11\.6 MiB/],
    ["callgrind.out", "top", /count_in_stock\(\).*10,017,670/s],
    ["dtrace.txt", "top", /fold_case.*2,416/s],
  ];
  for (const [index, [name, view, text]] of profiles.entries()) {
    await (await page.$("input[type=file]")).uploadFile(fixture(`examples/${name}`));
    await expect.poll(() => inViewer((viewer) => viewer.outcomes?.length)).toBe(index + 1);
    await page.click(`proflens-viewer >>> #tab-${view}`);
    await expectChart(index + 1);
    await expect.poll(shownText).toMatch(text);
  }
});

test("Firefox shows and expands a cross-origin embed", async () => {
  const [cdn, docs] = [await serveScript(), await serve(path.join(ROOT, "fixtures"))];
  try {
    const body = pageWith(cdn.origin, '<proflens-viewer src="examples/massif.out"></proflens-viewer>');
    docs.pages.set("/index.html", { body });
    await page.goto(docs.origin);
    await expectChart(1);
    expect(await shownText()).not.toContain("Allocation tree");
    await page.click("proflens-viewer >>> [aria-label=Expand]");
    await expect.poll(shownText).toContain("Allocation tree");
    await page.keyboard.press("Escape");
    await expect.poll(shownText).not.toContain("Allocation tree");
  } finally {
    cdn.close();
    docs.close();
  }
});
