import AxeBuilder from "@axe-core/playwright";
import { expect, expectLoads, outcomesOf, test } from "./embed-support.js";
import { BLUE, fixtureText, pixelsOf } from "./support.js";

const HEAP = '<proflens-viewer src="examples/massif.out" view="heap"></proflens-viewer>';
const SMALL = "<style>proflens-viewer { width: 700px; height: 260px }</style>";
const CALLS = "events: Ir Dr\nfn=vector<int>::at\n1 900 1\nfn=parse\n1 100 3\n";

const chartOf = (viewer) => viewer.locator("canvas").first();
const expectLargest = (viewer, name) =>
  expect(chartOf(viewer)).toHaveAttribute("aria-label", new RegExp(`^[^.]+\\. ${name}`));
const set = (viewer, properties) =>
  viewer.evaluate((element, given) => void Object.assign(element, given), properties);

test("several viewers show their own profiles, with the script on another origin", async ({ page, show }) => {
  const viewers = await show(`${SMALL}${HEAP}
    <proflens-viewer src="examples/callgrind.out" view="top" top="3"></proflens-viewer>
    <proflens-viewer src="examples/dtrace.txt" section="2" view="histogram"></proflens-viewer>`);
  for (const [index, title] of [/Heap over time/, /top 3/, /catalog\.db/].entries()) {
    const viewer = viewers.nth(index);
    await expectLoads(viewer);
    await expect(viewer.getByRole("heading")).toHaveText([title]);
    await expect(viewer.getByRole("tablist")).toBeHidden();
    expect((await pixelsOf(chartOf(viewer), BLUE)).count).toBeGreaterThan(100);
    expect((await chartOf(viewer).boundingBox()).height).toBeGreaterThan(180);
  }
  const { violations } = await new AxeBuilder({ page }).include("proflens-viewer").analyze();
  expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
});

test("inline text may be indented, and is never silently read as HTML", async ({ show }) => {
  const indented = (text) => `\n${text.replace(/^/gm, "\t  ")}`;
  const viewers = await show(
    [
      `<script type="text/plain">${indented(fixtureText("massif/default.out"))}</script>`,
      `<script type="text/plain">${indented(CALLS)}</script>`,
      `<pre><code>${CALLS.replace("<", "&lt;")}</code></pre>`,
      `<template>${indented(CALLS.replace("<", "&lt;"))}</template>`,
      `<pre>${CALLS}</pre>`,
    ]
      .map((child) => `<proflens-viewer view="top" style="height: 200px">${child}</proflens-viewer>`)
      .join(""),
  );
  await expectLoads(viewers.first());
  await expect(viewers.first().locator(".warning")).toHaveCount(0);
  for (const index of [1, 2, 3]) await expectLargest(viewers.nth(index), "vector<");
  await expect(viewers.nth(2).locator("pre")).toBeHidden();
  await expect(viewers.last().getByRole("alert")).toContainText("read <int> in its text as HTML");

  await viewers
    .nth(1)
    .locator("script")
    .evaluate((script) => (script.textContent = "events: Ir\nfn=other\n1 5"));
  await expectLargest(viewers.nth(1), "other");
});

test("properties work before the element is defined, and attributes are live", async ({ page, show }) => {
  const viewer = await show(`<proflens-viewer view="top"></proflens-viewer><script>
    const early = { source: ${JSON.stringify(CALLS)}, state: { top: 1 } };
    Object.assign(document.querySelector("proflens-viewer"), early);</script>`);
  await expectLargest(viewer, "vector<");
  await expect(viewer.getByRole("heading")).toHaveText(/top 1 /);
  await viewer.evaluate((element) => element.setAttribute("metric", "Dr"));
  await expectLargest(viewer, "parse");
  await viewer.evaluate((element) => element.removeAttribute("metric"));
  await expectLargest(viewer, "vector<");

  await viewer.evaluate((element) => {
    element.source = new TextEncoder().encode("events: Ir\nfn=bytes\n1 5\n");
  });
  await expectLargest(viewer, "bytes");
  await set(viewer, { src: "examples/dtrace.txt", section: 2, view: "histogram" });
  await expect(viewer.getByRole("heading")).toHaveText("catalog.db");
  await set(viewer, { layout: "full" });
  await expect(viewer.getByRole("tablist")).toBeVisible();
  await expect.poll(() => page.workers().length).toBe(1);
  await set(viewer, { src: null, source: null });
  await expect.poll(() => page.workers().length).toBe(0);
});

test("it loads when scrolled near, and its children show until then", async ({ page, show, cdn, docs }) => {
  const viewer = await show(`<div style="height: 5000px"></div>
    <proflens-viewer src="examples/massif.out"><p>A picture</p></proflens-viewer>`);
  await expect(viewer.locator(".fallback")).toBeVisible();
  await expect(page.getByText("A picture")).toBeVisible();
  expect([...cdn.sent.keys(), ...docs.sent.keys()]).toEqual(["/proflens.js", "/index.html"]);
  await viewer.scrollIntoViewIfNeeded();
  await expectLoads(viewer);
  await expect(page.getByText("A picture")).toBeHidden();
});

test("a failed download names its cause and keeps the children", async ({ page, show, docs, cdn }) => {
  docs.pages.set("/login.out", { body: "\n<!DOCTYPE html><title>Sign in</title>" });
  docs.pages.set("/broken.out", { body: "", status: 503 });
  cdn.pages.set("/private.out", { body: CALLS, headers: { "access-control-allow-origin": cdn.origin } });
  const causes = {
    "gone%20away.out": /^gone away\.out could not be opened.*HTTP 404/,
    "broken.out": /HTTP 503/,
    "login.out": /an HTML page, not a profile/,
    [`${cdn.origin}/private.out`]: /CORS/,
  };
  const viewers = await show(
    Object.keys(causes)
      .map((src) => `<proflens-viewer src="${src}"><b>A picture</b></proflens-viewer>`)
      .join(""),
  );
  for (const [index, cause] of Object.values(causes).entries()) {
    await expect(viewers.nth(index).getByRole("alert")).toHaveText(cause);
    expect(await outcomesOf(viewers.nth(index))).toEqual([expect.stringMatching(cause)]);
    await expect(viewers.nth(index).getByText("A picture")).toBeVisible();
  }
  expect(page.workers()).toEqual([]);
});

test("removal frees the worker, re-insertion restores the view, and a move keeps it", async ({
  page,
  show,
}) => {
  const viewer = await show("<proflens-viewer></proflens-viewer><hr>");
  const element = await viewer.elementHandle();
  // A stream can be read only once.
  await element.evaluate((it, text) => it.load(new Blob([text]).stream()), CALLS);
  await set(viewer, { state: { view: "top", metric: "Dr" } });
  await expectLargest(viewer, "parse");
  expect(page.workers()).toHaveLength(1);

  await element.evaluate((it) => it.remove());
  await expect.poll(() => page.workers().length).toBe(0);
  await element.evaluate((it) => document.body.append(it));
  await expectLoads(viewer, 2);
  await expectLargest(viewer, "parse");

  const [worker] = page.workers();
  await element.evaluate((it) => document.body.prepend(it));
  await expectLargest(viewer, "parse");
  await chartOf(viewer).hover({ position: { x: 200, y: 10 } });
  await expect(viewer.getByRole("tooltip")).toContainText("parse");
  expect(page.workers()).toEqual([worker]);
});

test("Expand opens the full viewer above the page, and Escape returns", async ({ page, show }) => {
  const viewer = await show(`${SMALL}<div style="overflow: hidden; transform: scale(1)">${HEAP}</div>
    <script>keys = []; addEventListener("keydown", (event) => keys.push(event.key))</script>`);
  const expand = viewer.getByRole("button", { name: "Expand" });
  await expand.click();
  await expect(page.getByRole("dialog", { name: "massif.out" })).toBeVisible();
  await expect(viewer.getByRole("treegrid")).toBeInViewport();
  await expect.poll(async () => (await chartOf(viewer).boundingBox()).width).toBeGreaterThan(600);
  await page.keyboard.press("n");
  await page.keyboard.press("Escape");
  await expect(viewer.getByRole("treegrid")).toBeHidden();
  await expect(expand).toBeFocused();
  await page.keyboard.press("p");
  expect(await page.evaluate(() => window.keys)).toEqual(["p"]);

  await page.keyboard.press("Enter");
  await viewer.getByRole("button", { name: "Close", exact: true }).click();
  await expect(expand).toBeFocused();
});

test("warnings and estimates are one click away", async ({ show, docs }) => {
  docs.pages.set("/cut.out", { body: fixtureText("examples/massif.out").slice(0, 150_000) });
  const viewer = await show(`${SMALL}<proflens-viewer src="cut.out" view="heap"></proflens-viewer>`);
  await viewer.getByRole("button", { name: "Warnings and notes" }).click();
  await expect(viewer.getByText("The file is cut off")).toBeInViewport();
  await expect(viewer.getByText("Between them, the bands are estimates")).toBeInViewport();
});

test("it leaves scrolling, history and storage to the page", async ({ page, show }) => {
  const viewer = await show(`${SMALL}<body style="height: 5000px">
    <proflens-viewer src="examples/callgrind.out" view="top" top="100"></proflens-viewer>`);
  const traces = () =>
    page.evaluate(async () => [
      [location.href, history.length, localStorage.length, sessionStorage.length, document.cookie],
      await indexedDB.databases(),
      await caches.keys(),
    ]);
  await expectLoads(viewer);
  const [[, entries]] = await traces();
  await page.mouse.click(300, 100);
  await page.mouse.wheel(0, 120);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(120);
  await page.keyboard.press("End");
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(4000);
  expect(await traces()).toEqual([[expect.stringMatching(/:\d+\/$/), entries, 0, 0, ""], [], []]);
});

test("it follows the page's theme, the attribute and CSS variables", async ({ page, show }) => {
  const viewer = await show(`<style>.night { color: #eee }</style><main>${HEAP}</main>`);
  const expectGround = (color) =>
    expect.poll(async () => (await pixelsOf(chartOf(viewer), color)).count).toBeGreaterThan(50_000);
  await expectGround([255, 255, 255]);
  await page.locator("main").evaluate((main) => main.classList.add("night"));
  await expectGround([0x14, 0x17, 0x1c]);
  await set(viewer, { theme: "light" });
  await expectGround([255, 255, 255]);
  await viewer.evaluate((element) => element.style.setProperty("--proflens-background", "ivory"));
  await expectGround([255, 255, 240]);
});

test("every view works in a small embed, and tables keep their names in sight", async ({ show }) => {
  const views = ["sites", "flame", "tree", "callers", "graph", "lines"];
  const embed = (view) =>
    `<proflens-viewer src="examples/massif.out" view="${view}" style="height: 260px"></proflens-viewer>`;
  const viewers = await show(`<div style="width: 480px">${views.map(embed).join("")}</div>`);
  for (const index of views.keys()) {
    const viewer = viewers.nth(index);
    await viewer.scrollIntoViewIfNeeded();
    await expectLoads(viewer);
    const content = viewer.locator("canvas, .body .name").first();
    await expect.poll(async () => (await content.boundingBox())?.width).toBeGreaterThan(120);
  }
});

test("an embed reads folded stacks and mangled names, and filters by a pattern", async ({ show }) => {
  const viewers = await show(`<proflens-viewer><script type="text/plain">
    main;_ZN4shop3addEi 7
    main;run 2
  </script></proflens-viewer>`);
  await expectLoads(viewers.first());
  await expect(viewers.first().locator("canvas")).toHaveAttribute("aria-label", /shop::add\(int\): 7/);

  const filtered = (await show(`<proflens-viewer src="examples/callgrind.out"></proflens-viewer>`)).first();
  await expectLoads(filtered);
  await filtered.evaluate(
    (viewer) => (viewer.state = { rules: [{ action: "focus", target: "pattern", text: "^add_t" }] }),
  );
  await expect(filtered.locator("canvas")).toHaveAttribute("aria-label", /self\. add_tax\(long\): 3,399,000/);
});

test("numbers may be set as text, as React sets them", async ({ show }) => {
  const run = (name) =>
    `cmd: ${name}\ntime_unit: i\nsnapshot=0\ntime=0\nmem_heap_B=9\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=peak\nn1: 9 (heap allocation functions)\n n0: 9 0x1: ${name} (a.c:1)\n`;
  const viewer = await show('<proflens-viewer layout="full" view="top"></proflens-viewer>');
  const set = (properties) =>
    viewer.evaluate((element, given) => void Object.assign(element, given), properties);
  const state = () => viewer.evaluate((element) => element.state);
  await set({ source: run("first") + run("second"), section: "1", top: "1" });
  await expectLoads(viewer);
  await expect(viewer.getByRole("row", { name: /second/ })).toBeVisible();
  expect(await state()).toMatchObject({ section: 1, top: 1 });
  await set({ section: "0", top: "2" });
  await expect(viewer.getByRole("row", { name: /first/ })).toBeVisible();
  expect(await state()).toMatchObject({ section: 0, top: 2 });
});

test("a failed download can be tried again", async ({ show, docs }) => {
  docs.pages.set("/late.out", { body: "", status: 503 });
  const viewer = await show(`<proflens-viewer src="late.out"></proflens-viewer>`);
  await expect(viewer.getByRole("alert")).toContainText("HTTP 503");
  docs.pages.set("/late.out", { body: CALLS });
  await viewer.getByRole("button", { name: "Try again" }).click();
  await expect(viewer.locator("canvas").first()).toBeVisible();
  await expect(viewer.getByRole("alert")).toHaveCount(0);
});
