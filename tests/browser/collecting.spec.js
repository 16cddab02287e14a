// What must outlive the garbage collector.
import { writeFileSync } from "node:fs";
import config from "../../playwright.config.js";
import { beforeEachCall, expect, test } from "./embed-support.js";
import { rowsOf } from "./support.js";

const { launchOptions } = config.use;
test.use({ launchOptions: { ...launchOptions, args: [...launchOptions.args, "--js-flags=--expose-gc"] } });

const collectOften = () =>
  (globalThis.collecting ??= setInterval(() => globalThis.gc({ type: "major", execution: "async" }), 3));

test("a file is read to its end while its worker collects garbage", async ({ page, show, cdn }, testInfo) => {
  beforeEachCall(cdn, collectOften);
  const file = testInfo.outputPath("large.folded");
  writeFileSync(file, `${`main;${"x".repeat(990)} 0\n`.repeat(60_000)}main;last 7\n`);
  const viewer = await show(`<input type="file"><proflens-viewer layout="full"></proflens-viewer>`);
  await page.locator("body > input").setInputFiles(file);
  await viewer.evaluate((element) => void (element.source = document.querySelector("input").files[0]));
  await expect(rowsOf(viewer).first()).toContainText("last");
});
