// Walks through the questions that fixtures/README.md answers, as a new user would.
import {
  BLUE,
  cellsOf,
  expect,
  fileOf,
  fixture,
  openExample,
  openProfile,
  pixelsOf,
  rowsOf,
  test,
} from "./support.js";

const finding = (viewer, text) => viewer.locator(".findings li").filter({ hasText: text });
const grid = (viewer, name) => rowsOf(viewer.getByRole("grid", { name }));
const tab = (viewer, name) => viewer.getByRole("tab", { name, exact: true }).click();

test("what keeps growing, and what only looks like a leak", async ({ page }) => {
  const viewer = await openExample(page, "Massif");
  await expect(finding(viewer, "keeps growing")).toContainText(
    /^\s*open_session\(\) keeps growing: 2\.89 MiB/,
  );
  await expect(finding(viewer, "export_report")).toContainText("5.00 MiB");
  await expect(finding(viewer, "cache_page")).toContainText("levels off");
  await tab(viewer, "Sites");
  const site = (name) => grid(viewer, /Sites/).filter({ hasText: name });
  await expect(site("open_session")).toContainText(/growth\s+1\.83 MiB.*2\.89 MiB/s);
  await expect(site("queue_order")).toContainText("sawtooth");
  await expect(site("cache_page").locator("svg path")).toHaveCount(1);
});

test("allocator frames are folded until the user unfolds them", async ({ page }) => {
  const viewer = await openExample(page, "Massif");
  const bands = viewer.locator(".legend");
  await expect(bands).toContainText("export_report");
  await viewer.getByRole("button", { name: "Filter", exact: true }).click();
  await viewer.getByLabel("Also fold").fill("export_report");
  await viewer.getByLabel("Also fold").press("Enter");
  await expect(bands).not.toContainText("export_report");
  await page.keyboard.press("Escape");
  await viewer.getByLabel("Fold allocators").uncheck();
  await expect(bands).toContainText("allocate");
});

test("two snapshots show what changed between them", async ({ page }) => {
  const viewer = await openExample(page, "Massif");
  await viewer.getByLabel("Compare with").selectOption("50");
  await expect(grid(viewer, "What changed").first()).toContainText(
    /export_report.*-5\.00 MiB\s+5\.00 MiB\s+0 B/s,
  );
});

test("who calls it so often is one click away", async ({ page }) => {
  const viewer = await openExample(page, "Callgrind");
  await grid(viewer, "All rows").filter({ hasText: "next_random" }).first().click();
  await tab(viewer, "Callers");
  await expect(grid(viewer, /^Who calls/).first()).toContainText(/count_in_stock.*864,000/s);
  await grid(viewer, "Functions").filter({ hasText: "count_products" }).click();
  await expect(viewer.locator("[data-name=callers] .note")).toContainText("It calls itself");
});

test("the line that misses the cache is one click away, and gets its source", async ({ page }) => {
  const viewer = await openExample(page, "Callgrind");
  await finding(viewer, "shop.cc:145").first().getByRole("button", { name: "Show in" }).click();
  await expect(grid(viewer, "Hot lines").first()).toContainText(/shop\.cc:145.*844k/s);
  const choosing = page.waitForEvent("filechooser");
  await viewer.getByRole("button", { name: "Add folder" }).click();
  await (await choosing).setFiles(fixture("programs"));
  const line = grid(viewer, /shop\.cc$/).and(page.locator("[aria-selected=true]"));
  await expect(line).toContainText(/145.*stock.*844k/s);
  await expect(line.getByTitle("843,748").first()).toBeVisible();
  await expect(line).toBeInViewport();
});

test("costs are listed by address where they were recorded", async ({ page }) => {
  const viewer = await openProfile(page, fixture("callgrind/instructions.out.gz"));
  await viewer.getByRole("searchbox").fill("fibonacci");
  await rowsOf(viewer).filter({ hasText: "fibonacci" }).click();
  await tab(viewer, "Source");
  // As a link from before the Assembly view asks for them.
  await viewer.evaluate((element) => (element.state = { ...element.state, addresses: true }));
  const rows = grid(viewer, /^Assembly of fibonacci/);
  await expect(rows.first()).toContainText(/calls\.c:\d+/);
  await expect(rows.nth(1).getByTitle("1,973").first()).toBeVisible();
  await expect(viewer.getByRole("button", { name: "Add binary" })).toBeVisible();
});

test("a flame graph from Callgrind says which paths may never have run", async ({ page }) => {
  const viewer = await openExample(page, "Callgrind");
  await tab(viewer, "Flame graph");
  await expect(viewer.getByRole("heading", { name: "Flame graph (estimate)" })).toBeVisible();
  const { x, y } = await viewer.locator("canvas").boundingBox();
  let row = 0;
  await expect(async () => {
    await page.mouse.move(x + 20, y + 55 + 19 * (row++ % 12));
    await expect(viewer.getByRole("tooltip")).toContainText(/never have run.*dispatch/s, { timeout: 500 });
  }).toPass({ intervals: [0] });
});

test("the flame graph searches, zooms, pans and inverts", async ({ page }) => {
  const viewer = await openExample(page, "DTrace");
  const state = () => viewer.evaluate((element) => element.state);
  const [[name, share]] = (await cellsOf(rowsOf(viewer))).map(([name, , inclusive]) => [
    name.split(" ")[0],
    inclusive.split(" ")[1],
  ]);
  await tab(viewer, "Flame graph");
  await viewer.getByRole("searchbox").fill(name);
  await expect(viewer.locator(".note")).toContainText(`Matched: ${share} of`);
  const stage = viewer.locator(".stage");
  await stage.press("+");
  await expect.poll(async () => (await state()).span).toEqual([0.25, 0.75]);
  const { x, y, width } = await stage.boundingBox();
  await page.mouse.move(x + width / 2, y + 70);
  await page.mouse.down();
  await page.mouse.move(x + width / 4, y + 70, { steps: 3 });
  await page.mouse.up();
  await expect.poll(async () => (await state()).span[0]).toBeCloseTo(0.375, 2);
  await viewer.getByLabel("Direction").selectOption("inverted");
  await expect(viewer.getByRole("heading", { name: "Inverted flame graph" })).toBeVisible();
});

test("the call tree opens its hot path, and the call graph can be walked", async ({ page }) => {
  const viewer = await openExample(page, "Callgrind");
  await tab(viewer, "Call tree");
  await viewer.getByRole("button", { name: "Expand the hot path" }).click();
  await rowsOf(viewer).getByText("count_in_stock").first().click();
  await tab(viewer, "Call graph");
  await expect(viewer.getByRole("heading", { name: "Calls around count_in_stock()" })).toBeVisible();
  await expect.poll(async () => (await pixelsOf(viewer.locator("canvas"), BLUE)).count).toBeGreaterThan(50);
  await viewer.locator(".stage").press("ArrowDown");
  const other = await viewer.getByRole("tooltip").locator(".title").textContent();
  await viewer.locator(".stage").press("Enter");
  await expect(viewer.locator(".selection code")).toHaveText(other);
});

test("filters work by keyboard, hold across views and can be undone", async ({ page }) => {
  const viewer = await openExample(page, "Callgrind");
  await viewer.getByRole("grid", { name: "All rows" }).press("Enter");
  await page.keyboard.press("f");
  await expect(viewer.locator(".filters")).toContainText(/Focus on\s+count_in_stock\(\)/);
  await page.keyboard.press("3");
  await expect(rowsOf(viewer).first()).toContainText(/count_in_stock.*100%/s);
  await page.keyboard.press("u");
  await expect(viewer.locator(".filters")).toHaveCount(0);
  await page.keyboard.press("?");
  await expect(viewer.getByText("Undo the last change of filters")).toBeVisible();
  await page.keyboard.press("Escape");

  await viewer.getByRole("button", { name: "Filter", exact: true }).click();
  await viewer.getByLabel("Name or regular expression").fill("shop");
  await page.keyboard.press("Enter");
  await tab(viewer, "Top");
  await expect(grid(viewer, "All rows").first()).toContainText("count_in_stock");
  await expect(grid(viewer, "All rows").filter({ hasText: "_int_malloc" })).toHaveCount(0);
});

test("My code and a Focus carry into another section, and Undo outlasts the last filter", async ({
  page,
}) => {
  const stack = (leaf, count) => `\n  libc.so.1\`memcpy\n  app\`${leaf}\n  app\`main\n  ${count}\n\n`;
  const viewer = await openProfile(
    page,
    fileOf("io.txt", `reads:\n${stack("load", 5)}writes:\n${stack("store", 7)}`),
  );
  await tab(viewer, "Top");
  await viewer.getByLabel("My code").check();
  await grid(viewer, "All rows").first().filter({ hasText: "load" }).click();
  await page.keyboard.press("f");
  await viewer.getByLabel("Section").selectOption("1");
  await expect(viewer.locator(".chip")).toContainText(["Focus on load (matches nothing)"]);
  await expect(viewer.getByLabel("My code")).toBeChecked();
  await viewer.getByRole("button", { name: /^Remove: Focus/ }).click();
  await expect(grid(viewer, "All rows").first()).toContainText("store");
  await viewer.getByRole("button", { name: "Undo" }).click();
  await expect(viewer.locator(".chip")).toContainText(["Focus on load"]);
});

test("a thread can be chosen, and misses come with their rate", async ({ page }) => {
  const viewer = await openProfile(
    page,
    ["01", "02", "03"].map((thread) => fixture(`callgrind/threads.out-${thread}`)),
  );
  await viewer.getByLabel("Part").selectOption({ index: 3 });
  await expect(rowsOf(viewer).filter({ hasText: /^\s*step/ })).toContainText("3,000");
  await openProfile(page, fixture("examples/callgrind.out"));
  await viewer.getByLabel("Metric").selectOption({ label: "L1 misses (L1m)" });
  await expect(viewer.getByRole("columnheader", { name: "Miss rate" })).toBeVisible();
});
