// Embeds that cost a page little: before the reader comes, and after they have gone.
import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { proflens } from "../node/command.js";
import { expect, expectLoads, outcomesOf, ROOT, test } from "./embed-support.js";
import { fixture } from "./support.js";

const BUDGET = 60_000;
const embedOf = (name, ...options) =>
  proflens(["embed", fixture(`examples/${name}`), "--base", "examples", ...options]).stdout;

for (const [name, view] of [
  ["massif-default.out", "heap"],
  ["callgrind.out", "flame"],
  ["dtrace.txt", "top"],
]) {
  test(`an embedded ${view} chart shows without the engine, until the reader points at it`, async ({
    page,
    show,
    cdn,
    docs,
  }) => {
    const markup = embedOf(name, "--view", view);
    expect(markup.trim()).not.toContain("\n\n");
    const viewer = await show(markup);
    await expect(viewer.getByRole("button", { name: "Explore" })).toBeVisible();
    await expect(viewer.locator("> svg:visible")).toBeInViewport({ ratio: 1 });
    await page.waitForLoadState("networkidle");
    expect([...cdn.sent.keys(), ...docs.sent.keys()]).toEqual(["/proflens.js", "/index.html"]);
    const isDev = readFileSync(path.join(ROOT, "dist/proflens.js"), "utf8").includes("class extends Panel");
    if (!isDev) expect(cdn.gzippedBytes() + gzipSync(markup).length).toBeLessThan(BUDGET);
    await viewer.hover();
    await expectLoads(viewer);
    await expect(viewer.locator(`.chart-${view}`)).toBeVisible();
  });
}

test("the picture follows the page's theme, and the keyboard opens it", async ({ page, show }) => {
  const viewer = await show(embedOf("massif.out"));
  const background = viewer.locator("> svg rect").first();
  await expect(background).toHaveCSS("fill", "rgb(255, 255, 255)");
  await page.evaluate(() => (document.body.style.color = "white"));
  await expect(background).toHaveCSS("fill", "rgb(20, 23, 28)");
  await page.keyboard.press("Tab");
  await expectLoads(viewer);
  await expect(viewer).toBeFocused();
});

test("an embed has its height before the script has run and after, on a phone too", async ({
  page,
  show,
  docs,
}) => {
  const markup = embedOf("massif.out", "--height", "240");
  await page.setViewportSize({ width: 390, height: 700 });
  docs.pages.set("/plain.html", { body: `<!doctype html>${markup}` });
  await page.goto(`${docs.origin}/plain.html`);
  const before = await page.locator("p").boundingBox();
  expect(before.height).toBe(240);
  const viewer = await show(markup);
  await viewer.hover();
  await expectLoads(viewer);
  expect(await viewer.boundingBox()).toEqual(before);
});

test("a picture's text can be read on a phone", async ({ page, show }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  const viewer = await show(embedOf("massif-default.out"));
  await expect(viewer.getByRole("button", { name: "Explore" })).toBeVisible();
  await expect(viewer.locator("> svg:visible")).toHaveCount(1);
  expect((await viewer.locator("> svg:visible text").first().boundingBox()).height).toBeGreaterThan(11);
});

test("embeds far off screen give up their workers, and come back as they were", async ({ page, show }) => {
  const element = '<proflens-viewer src="examples/callgrind.out"></proflens-viewer>';
  const viewers = await show(`${element}<div style="height: 4000px"></div>${element}`);
  const [first, last] = [viewers.first(), viewers.last()];
  await expectLoads(first);
  await first.evaluate((viewer) => (viewer.state = { view: "flame" }));
  await last.scrollIntoViewIfNeeded();
  await expectLoads(last);
  await expect.poll(() => page.workers().length).toBe(1);
  await expect(first.locator(".chart-flame canvas")).toBeAttached();
  await first.evaluate((viewer) => (viewer.state = { ...viewer.state, inverted: true }));
  expect(await first.evaluate(({ state }) => state)).toEqual({ view: "flame", inverted: true });
  await first.scrollIntoViewIfNeeded();
  await expect(first.getByRole("heading")).toContainText("Inverted flame graph");
  await first.locator("canvas").hover({ position: { x: 30, y: 8 } });
  await expect(first.getByRole("tooltip")).toBeVisible();
  expect(await outcomesOf(first)).toEqual(["load"]);
});

test("a compact legend counts the entries that it has no room for", async ({ show }) => {
  const viewer = await show(
    '<proflens-viewer src="examples/massif.out" style="width: 420px"></proflens-viewer>',
  );
  await expectLoads(viewer);
  const legend = viewer.locator(".legend");
  const hidden = await legend.evaluate((it) => [...it.children].filter((item) => item.offsetTop > 10).length);
  expect(hidden).toBeGreaterThan(2);
  await expect(legend).toHaveAttribute("data-more", `+${hidden} more`);
});
