import AxeBuilder from "@axe-core/playwright";
import { cellsOf, expect, fileOf, fixture, openProfile, rowsOf, test, viewerOf } from "./support.js";

const call = (name, tid, ts, dur) => ({ ph: "X", name, pid: 1, tid, ts, dur });
const traceOf = (events) => fileOf("trace.json", JSON.stringify(events));

/** In 1,000 µs the main thread loads and then saves, while a pool thread hashes three times. */
const TRACE = traceOf([
  { ph: "M", name: "thread_name", pid: 1, tid: 2, args: { name: "<b>pool</b>" } },
  call("main", 1, 0, 1000),
  call("load", 1, 0, 400),
  call("save", 1, 400, 600),
  call("hash", 2, 100, 5),
  call("hash", 2, 200, 15),
  call("hash", 2, 900, 40),
]);

const namesAndSelf = async (viewer) =>
  (await cellsOf(rowsOf(viewer.locator("proflens-table").first()))).map(([name, own]) => `${name} ${own}`);
const stateOf = (viewer) => viewer.evaluate((element) => element.state);

async function drag(page, canvas, from, to) {
  const { x, y, width } = await canvas.boundingBox();
  await page.mouse.move(x + width * from, y + 30);
  await page.mouse.down();
  await page.mouse.move(x + width * to, y + 30, { steps: 4 });
  await page.mouse.up();
}

test("dragging a time clips the calls in every view, and survives a reload", async ({ page }) => {
  const viewer = await openProfile(page, TRACE);
  await expect(viewer.getByRole("tab", { selected: true })).toHaveText("Timeline");
  await drag(page, viewer.locator(".chart-timeline canvas"), 0.3, 0.6);
  await expect.poll(async () => (await stateOf(viewer)).range).toBeDefined();
  const [from, to] = (await stateOf(viewer)).range;
  expect(Math.abs(from - 300_000) + Math.abs(to - 600_000)).toBeLessThan(4000);
  const [load, save] = [400_000 - from, to - 400_000].map((time) => `${(time / 1000).toPrecision(3)} µs`);
  const clipped = [`save ${save}`, `load ${load}`, "main 0 ns"].map((start) =>
    expect.stringContaining(start),
  );
  await expect.poll(() => namesAndSelf(viewer)).toEqual(clipped);

  await viewer.getByRole("tab", { name: "Top", exact: true }).click();
  await expect.poll(() => namesAndSelf(viewer)).toEqual(clipped);
  await viewer.getByRole("tab", { name: "Call tree" }).click();
  await expect(rowsOf(viewer)).toContainText(["main", save, load]);
  await viewer.getByRole("tab", { name: "Callers" }).click();
  await expect(viewer.locator("proflens-table", { hasText: "Who calls save" })).toContainText(save);
  await viewer.getByRole("tab", { name: "Flame graph" }).click();
  await expect(viewer.locator(".view-flame .note")).toContainText(/total of \d+ µs from \d+ µs to \d+ µs/);

  await expect(page).toHaveURL(/view=flame/);
  await page.reload();
  await expect(viewerOf(page).locator(".view .note")).toContainText(/from \d+ µs to \d+ µs/);
  await viewer.getByRole("button", { name: "Whole run" }).click();
  await expect(viewer.locator(".view .note")).toHaveText("Width is the share of the total of 1.06 ms.");
});

test("the table beside the timeline needs no sideways scrolling", async ({ page }) => {
  const grid = (await openProfile(page, TRACE)).getByRole("grid");
  expect(await grid.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
});

test("the strip picks a time in any view, and a drag inside that time moves it", async ({ page }) => {
  const viewer = await openProfile(page, TRACE);
  await viewer.getByRole("tab", { name: "Top", exact: true }).click();
  const strip = viewer.locator(".chart-activity canvas");
  const functions = async () => (await namesAndSelf(viewer)).map((row) => row.split(" ")[0]);
  await drag(page, strip, 0.5, 0.6);
  await expect.poll(functions).toEqual(["save", "main"]);
  await expect(viewer.locator(".time-strip .note")).toHaveText(/^(100|99\.\d|101) µs, from/);
  await drag(page, strip, 0.55, 0.3);
  await expect.poll(functions).toEqual(["load", "main"]);
});

test("threads can be picked and seen apart, and their names stay text", async ({ page }) => {
  const viewer = await openProfile(page, TRACE);
  await viewer.getByRole("tab", { name: "Call tree" }).click();
  await viewer.getByLabel("Threads apart").check();
  await expect(rowsOf(viewer).first()).toContainText("Thread [1]");
  await expect(rowsOf(viewer).last()).toContainText("<b>pool</b> [2]");
  await viewer.getByRole("button", { name: "Threads", exact: true }).click();
  await viewer.getByLabel("<b>pool</b> [2]", { exact: true }).check();
  await expect(viewer.locator(".chip")).toContainText("Only <b>pool</b> [2]");
  await expect(rowsOf(viewer)).toContainText(["pool", "hash"]);
  await expect(rowsOf(viewer)).toHaveCount(2);
});

test("durations give statistics, ignore short calls, and lead to the slowest", async ({ page }) => {
  const viewer = await openProfile(page, TRACE);
  await viewer.getByRole("tab", { name: "Durations" }).click();
  const hash = rowsOf(viewer).filter({ hasText: "hash" });
  await expect(hash).toContainText(/3\s*60\.0 µs.*5\.00 µs\s*40\.0 µs\s*20\.0 µs\s*18\.0 µs/s);
  await viewer.getByRole("button", { name: "Filter" }).click();
  await viewer.getByLabel("Ignore calls shorter than").fill("10,000");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await expect(hash).toContainText(/2\s*55\.0 µs.*15\.0 µs\s*40\.0 µs/s);
  await hash.click();
  await expect(viewer.getByRole("heading", { name: "Calls of hash by duration" })).toBeVisible();
  await viewer.getByRole("button", { name: "Go to the slowest call" }).click();
  await expect
    .poll(() => stateOf(viewer))
    .toMatchObject({ view: "timeline", range: [890_000, 950_000], thread: 1 });
});

test("the timeline scrolls to a call among hundreds of threads, and its tooltip is exact", async ({
  page,
}) => {
  const calls = Array.from({ length: 400 }, (_, index) =>
    call("work", index + 2, 0, index === 350 ? 90.001 : 10),
  );
  const viewer = await openProfile(page, traceOf(calls));
  await expect(viewer.getByRole("heading", { name: "Timeline of 400 threads" })).toBeVisible();
  await rowsOf(viewer).first().click();
  await viewer.getByRole("button", { name: "Go to the slowest call" }).click();
  const stage = viewer.locator(".chart-timeline");
  await expect.poll(() => stage.evaluate((element) => element.scrollTop)).toBeGreaterThan(5000);
  const { x, y, width, height } = await stage.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2 + 30);
  await expect(viewer.locator(".view .tooltip").first()).toContainText(
    /Duration\s*90,001 ns.*Thread \[352\]/s,
  );
});

test("samples have a timeline that says it is an estimate", async ({ page }) => {
  const viewer = await openProfile(page, fixture("threads/threads.perf.txt.gz"));
  await viewer.getByRole("tab", { name: "Timeline" }).click();
  await expect(viewer.locator(".view .note").first()).toContainText("An estimate from samples");
  await expect(viewer.getByRole("tab", { name: "Durations" })).toHaveCount(0);
});

test("the timed views pass an accessibility check", async ({ page }) => {
  const viewer = await openProfile(page, fixture("threads/threads.json"));
  for (const name of ["Timeline", "Durations"]) {
    await viewer.getByRole("tab", { name }).click();
    await expect(rowsOf(viewer).first()).toBeVisible();
    expect((await new AxeBuilder({ page }).include("proflens-viewer").analyze()).violations).toEqual([]);
  }
});
