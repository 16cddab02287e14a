import {
  BLUE,
  cellsOf,
  chooseFiles,
  expect,
  fileOf,
  fixture,
  fixtureText,
  openExample,
  openProfile,
  ORANGE,
  pixelsOf,
  rowsOf,
  test,
  viewerOf,
} from "./support.js";

/** Each snapshot is a time and the bytes of each site. */
function massifOf(snapshots) {
  const parts = snapshots.map(([time, sites], index) => {
    const heap = Object.values(sites).reduce((sum, bytes) => sum + bytes, 0);
    const nodes = Object.entries(sites).map(([name, bytes]) => ` n0: ${bytes} 0x1: ${name} (a.c:1)\n`);
    return `snapshot=${index}\ntime=${time}\nmem_heap_B=${heap}\nmem_heap_extra_B=0\nmem_stacks_B=0
heap_tree=detailed\nn${nodes.length}: ${heap} (heap allocation functions)\n${nodes.join("")}`;
  });
  return fileOf("massif.out", `desc: (none)\ncmd: ./a\ntime_unit: ms\n${parts.join("")}`);
}

const SPIKE = massifOf([
  [0, { steady: 1024 }],
  [500, { steady: 1024, burst: 3072 }],
  [505, { steady: 1024 }],
  [1000, { steady: 1024 }],
]);

test("the heap graph draws a spike as a column, and its bands to scale", async ({ page }) => {
  const viewer = await openProfile(page, SPIKE);
  await expect(viewer.locator(".facts")).toContainText(/Peak heap\s*4\.00 KiB/);
  await expect(viewer.locator(".legend li")).toHaveText(["steady", "burst"]);
  const [burst, steady] = await Promise.all(
    [BLUE, ORANGE].map((color) => pixelsOf(viewer.locator("canvas").first(), color)),
  );
  expect(burst.width).toBeLessThan(8);
  expect(steady.width).toBeGreaterThan(500);
  expect(burst.height / (steady.bottom - burst.top)).toBeCloseTo(0.75, 1);
});

test("hovering gives exact values, a click picks a snapshot, and a drag zooms", async ({ page }) => {
  const viewer = await openProfile(page, SPIKE);
  const canvas = viewer.locator("canvas").first();
  const { x, y, width, height } = await canvas.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await expect(viewer.getByRole("tooltip")).toContainText(/Snapshot 1 \(peak\).*500 ms.*burst\s*3,072 B/s);

  const rows = rowsOf(viewer.getByRole("treegrid"));
  expect(await cellsOf(rows)).toEqual([
    ["burst a.c:1", "3.00 KiB 75.0%"],
    ["steady a.c:1", "1.00 KiB 25.0%"],
  ]);
  await page.mouse.click(x + width - 40, y + height / 2);
  await expect.poll(() => cellsOf(rows)).toEqual([["steady a.c:1", "1.00 KiB 100%"]]);

  await page.mouse.move(x + width * 0.7, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width - 5, y + height / 2);
  await page.mouse.up();
  await expect.poll(async () => (await pixelsOf(canvas, BLUE)).count).toBe(0);
  await viewer.getByRole("button", { name: "Reset zoom" }).click();
  await expect.poll(async () => (await pixelsOf(canvas, BLUE)).count).toBeGreaterThan(0);
});

test("a laptop's screen holds the heap graph and its tree, and a band can be picked", async ({ page }) => {
  await page.setViewportSize({ width: 1366, height: 650 });
  const viewer = await openExample(page, "Massif");
  const canvas = viewer.locator("canvas").first();
  await expect(canvas).toBeInViewport({ ratio: 0.99 });
  await expect(rowsOf(viewer.getByRole("treegrid")).nth(7)).toBeInViewport({ ratio: 0.99 });
  const band = await pixelsOf(canvas, BLUE);
  await canvas.click({ position: { x: (band.left + band.right) / 2, y: band.bottom - 2 } });
  await expect(viewer.locator(".legend [aria-pressed=true]")).toHaveCount(1);
});

test("a recorded heap profile shows its peak and its sites", async ({ page }) => {
  const viewer = await openExample(page, "Massif");
  await expect(viewer.locator(".facts")).toContainText(/Peak heap\s*11\.6 MiB/);
  await viewer.getByRole("tab", { name: "Top" }).click();
  const session = rowsOf(viewer).filter({ hasText: "open_session()" });
  await expect(session.getByRole("gridcell").nth(1)).toHaveAttribute("title", "1,921,024 B");
  await expect(viewer.locator("proflens-table .note")).toContainText("of the 11.6 MiB heap at snapshot 34");
});

test("the cost table sorts, searches, groups and changes metric", async ({ page }) => {
  const viewer = await openExample(page, "Callgrind");
  const first = async () => (await cellsOf(rowsOf(viewer.getByRole("grid", { name: "All rows" }))))[0];
  expect(await first()).toEqual([
    "count_in_stock() shop.cc",
    "10,017,670 25.9%",
    "14,337,670 37.1%",
    "9,000",
    "1,593",
  ]);
  await viewer.getByRole("button", { name: "Calls", exact: true }).click();
  await expect.poll(first).toContain("911,768");
  await viewer.getByRole("searchbox").fill("ADD_TAX");
  await expect.poll(first).toContain("309,000");
  await viewer.getByRole("searchbox").fill("");
  await viewer.getByLabel("Group by").selectOption("module");
  await expect.poll(async () => (await first())[0]).toMatch(/^shop/);
  await viewer.getByLabel("Metric").selectOption("D1mr");
  await expect(viewer.locator(".facts")).toContainText("1,315,204");
});

test("a long table keeps few rows in the page, and the keyboard reaches its end", async ({ page }) => {
  const functions = Array.from({ length: 400_000 }, (_, index) => `fn=f${index}\n1 ${index + 1}\n`);
  const viewer = await openProfile(page, fileOf("many", `events: Ir\n${functions.join("")}`));
  const grid = viewer.getByRole("grid", { name: "All rows" });
  await expect(grid).toHaveAttribute("aria-rowcount", "400001");
  await grid.press("End");
  await expect(grid.getByText("f0", { exact: true })).toBeInViewport();
  expect(await rowsOf(grid).count()).toBeLessThan(120);
});

test("DTrace sections show tables and histograms with percentiles", async ({ page }) => {
  const viewer = await openExample(page, "DTrace");
  await viewer.getByLabel("Section").selectOption("2");
  await expect(viewer.getByText("Count 48,210 · p50 ≈ 8–15 · p90 ≈ 32–63 · p99 ≈ 1,024–2,047")).toBeVisible();
  expect((await pixelsOf(viewer.locator("canvas").first(), BLUE)).count).toBeGreaterThan(2000);
  await rowsOf(viewer).filter({ hasText: "orders.db" }).click();
  await expect(viewer.locator("proflens-chart h2").first()).toHaveText("orders.db");
});

test("a cut-off file warns, and a bad one leaves the open profile in place", async ({ page }) => {
  const viewer = await openProfile(
    page,
    fileOf("cut", fixtureText("examples/callgrind.out").slice(0, 90_000)),
  );
  await expect(viewer.locator(".warning")).toContainText(/cut/);
  const shown = await cellsOf(rowsOf(viewer));
  expect((await chooseFiles(page, fileOf("perf.data", "PERFILE2\0\0\0\0"))).error).toContain("perf script");
  await expect(viewer.getByRole("alert")).toContainText("perf script");
  // The alert takes the room of the last rows.
  const left = await cellsOf(rowsOf(viewer));
  expect(left.length).toBeGreaterThanOrEqual(10);
  expect(left).toEqual(shown.slice(0, left.length));
});

test("loading shows progress and can be cancelled", async ({ page }) => {
  const viewer = await openProfile(page, fixture("callgrind/calls.out"));
  const loading = viewer.evaluate((element) => element.load(new ReadableStream(), { name: "endless" }));
  await expect(viewer.getByRole("progressbar")).toBeVisible();
  await viewer.getByRole("button", { name: "Cancel" }).click();
  expect(await loading).toBe(false);
  await expect(rowsOf(viewer).first()).toBeVisible();
});

test.describe("on a narrow, dense, dark screen", () => {
  test.use({ viewport: { width: 360, height: 740 }, deviceScaleFactor: 2, colorScheme: "dark" });

  test("the chart is sharp and dark, and nothing sticks out", async ({ page }) => {
    await openExample(page, "Massif");
    const canvas = viewerOf(page).locator("canvas").first();
    expect(await canvas.evaluate((element) => element.width / element.clientWidth)).toBe(2);
    expect((await pixelsOf(canvas, [0x14, 0x17, 0x1c])).count).toBeGreaterThan(50_000);
    const frame = viewerOf(page).locator(".frame");
    expect(await frame.evaluate((element) => element.scrollWidth)).toBeLessThanOrEqual(360);
  });
});

test("a chart that is gone can be collected", async ({ page }) => {
  const viewer = await openProfile(page, SPIKE);
  await page.evaluate(() => {
    window.gone = new WeakRef(document.querySelector("proflens-viewer").shadowRoot.querySelector("canvas"));
  });
  await expect(viewer.getByRole("tab", { selected: true })).toHaveText("Heap");
  await openProfile(page, fileOf("other", "main;work 3\nmain 1\n"));
  const isCollected = () =>
    page.requestGC().then(() => page.evaluate(() => window.gone.deref() === undefined));
  await expect.poll(isCollected).toBe(true);
});
