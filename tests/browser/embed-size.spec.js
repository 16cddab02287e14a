import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, expectLoads, ROOT, test } from "./embed-support.js";

const BUDGET = 1_450_000;

test("an embed downloads under 1,450 kB gzipped for the three main formats", async ({ show, cdn }) => {
  const isDev = readFileSync(path.join(ROOT, "dist/proflens.js"), "utf8").includes("class extends Panel");
  test.skip(isDev, "needs a release build");
  const names = ["massif.out", "callgrind.out", "dtrace.txt"];
  const viewers = await show(
    names.map((name) => `<proflens-viewer src="examples/${name}"></proflens-viewer>`).join(""),
  );
  for (const index of names.keys()) await expectLoads(viewers.nth(index));
  const files = [...cdn.sent.keys()];
  console.log(`${cdn.gzippedBytes()} of ${BUDGET} bytes, gzipped: ${files.join(", ")}`);
  expect(files).toEqual(expect.arrayContaining(["/proflens.js", "/proflens-worker.js", "/proflens.wasm"]));
  expect(cdn.gzippedBytes()).toBeLessThan(BUDGET);
});
