// What the viewer does when its engine traps, or its worker dies.
import { copyFileSync, rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { proflens } from "../node/command.js";
import { beforeEachCall, expect, expectLoads, outcomesOf, test } from "./embed-support.js";
import { fixture, openProfile, rowsOf, test as siteTest, viewerOf } from "./support.js";

const PROFILE = "examples/massif.out";
const element = (attributes) => `<proflens-viewer layout="full" ${attributes}></proflens-viewer>`;
const tabOf = (viewer, name) => viewer.getByRole("tab", { name });

/** Runs in a worker. Its next drawing traps, though no allocation has failed. */
function trap() {
  OffscreenCanvas.prototype.transferToImageBitmap = () => {
    throw new WebAssembly.RuntimeError("unreachable");
  };
}

/** Every worker traps once it is sent a call that holds this text. */
function trapOn(cdn, text) {
  beforeEachCall(cdn, `({ data }) => JSON.stringify(data).includes(${JSON.stringify(text)}) && (${trap})()`);
}

async function crashInFlameGraph(page) {
  await Promise.all(page.workers().map((worker) => worker.evaluate(trap).catch(() => undefined)));
  await tabOf(viewerOf(page), "Flame graph").click();
}

async function expectReopened(viewer, view) {
  await expect(viewer.getByRole("alert")).toContainText(
    /stopped unexpectedly.*reopened in its last good view/,
  );
  await expect(viewer.locator(`#tab-${view}`)).toHaveAttribute("aria-selected", "true");
  await expect(rowsOf(viewer).first()).toBeVisible();
}

test("a comparison comes back in its last good view, each time", async ({ show, cdn }) => {
  trapOn(cdn, '"panel":"flame"');
  const viewer = await show(
    element(`view="top" top="3" src="massif/shop-after.out.gz" baseline="${PROFILE}"`),
  );
  await expectLoads(viewer);
  const rows = (await rowsOf(viewer).allTextContents()).slice(0, 3);
  for (const crashes of [1, 2, 3]) {
    await tabOf(viewer, "Flame graph").click();
    await expect.poll(() => outcomesOf(viewer)).toHaveLength(1 + crashes);
    await expectReopened(viewer, "top");
    await expect(rowsOf(viewer)).toContainText(rows);
    expect(await viewer.evaluate(({ state }) => state)).toEqual({ view: "top", top: 3 });
  }
});

test("a crash brings back the bytes that were on screen, whatever the server has by then", async ({
  show,
  cdn,
  docs,
}) => {
  trapOn(cdn, '"panel":"flame"');
  docs.pages.set("/a.folded", { body: "main;first 7\n" });
  const viewer = await show(element(`view="top" src="a.folded"`));
  await expectLoads(viewer);
  docs.pages.set("/a.folded", { body: "main;second 9\n" });
  await tabOf(viewer, "Flame graph").click();
  await expectReopened(viewer, "top");
  await expect(rowsOf(viewer).first()).toContainText("first");
});

test("a view that fails at once gives way to the first view", async ({ show, cdn }) => {
  trapOn(cdn, '"panel":"flame"');
  const viewer = await show(element(`view="flame" src="${PROFILE}"`));
  await expect.poll(() => outcomesOf(viewer)).toEqual([expect.stringContaining("its first view"), "load"]);
  await expect(viewer.locator("#tab-heap")).toHaveAttribute("aria-selected", "true");
});

test("reopening ends if no view works, and another can still be chosen", async ({ page, show, cdn }) => {
  trapOn(cdn, '"panel":"heap"');
  let workers = 0;
  page.on("worker", () => workers++);
  const viewer = await show(element(`src="${PROFILE}"`));
  await expect(viewer.getByRole("alert")).toContainText("Choose another view");
  await viewer.locator("#tab-top").click();
  await expect(viewer.locator("#tab-top")).toHaveAttribute("aria-selected", "true");
  await expect(rowsOf(viewer).first()).toBeVisible();
  await expect(viewer.getByRole("alert")).toHaveCount(0);
  expect(workers).toBe(3);
});

test("a worker that dies while idle is replaced, and no policy is blamed", async ({ page, show }) => {
  const viewer = await show(element(`view="top" src="${PROFILE}"`));
  await expectLoads(viewer);
  await page.workers()[0].evaluate(() => void setTimeout(() => reportError(new Error("gone"))));
  await expect(viewer.getByRole("alert")).toHaveText(
    /^The engine stopped unexpectedly \(.*gone\)\. .*reopened/,
  );
  await expect(viewer.getByRole("progressbar")).toHaveCount(0);
  await viewer.getByRole("searchbox").fill("open_session");
  await expect(rowsOf(viewer)).toHaveCount(1);
});

test("an exported file comes back too", async ({ page }, info) => {
  const report = info.outputPath("report.html");
  expect(proflens(["html", fixture(PROFILE), "--view", "top", "-o", report]).status).toBe(0);
  await page.goto(pathToFileURL(report).href);
  await expectLoads(viewerOf(page));
  await crashInFlameGraph(page);
  await expectReopened(viewerOf(page), "top");
});

siteTest(
  "the site's address follows, and a file that is gone opens from its copy",
  async ({ page }, info) => {
    const file = info.outputPath("massif.out");
    copyFileSync(fixture(PROFILE), file);
    const viewer = await openProfile(page, file);
    await crashInFlameGraph(page);
    await expectReopened(viewer, "heap");
    await expect(page).not.toHaveURL(/flame/);

    rmSync(file);
    await crashInFlameGraph(page);
    await expectReopened(viewer, "heap");
  },
);

async function expectSameBytes(viewer) {
  await expectReopened(viewer, "top");
  await expect(rowsOf(viewer).first()).toContainText(/first.*7/s);
}

const expectRefusal = (viewer) =>
  expect(viewer.locator(".frame")).toContainText("large.folded has changed since it was opened");

for (const [fate, later, check] of [
  ["stays", (body) => body, expectSameBytes],
  ["changes", (body) => body.replace("first 7", "first 8"), expectRefusal],
])
  test(`a large local file is fetched again after a crash, and ${fate}`, async ({ show, cdn, docs }) => {
    trapOn(cdn, '"panel":"flame"');
    const body = `main;first 7\n${`main;${"x".repeat(990)} 0\n`.repeat(34_000)}`;
    let fetches = 0;
    docs.pages.set("/large.folded", {
      headers: { "content-length": body.length },
      get body() {
        return fetches++ === 0 ? body : later(body);
      },
    });
    const viewer = await show(element(`view="top" src="large.folded"`));
    await expectLoads(viewer);
    await tabOf(viewer, "Flame graph").click();
    await check(viewer);
    expect(fetches).toBeGreaterThan(1);
  });
