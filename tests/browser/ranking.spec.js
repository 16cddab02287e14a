// Tables and their bars, and what each view remembers.
import { stateOf } from "./site-support.js";
import {
  BLUE,
  expect,
  fileOf,
  fixture,
  openExample,
  openProfile,
  pixelsOf,
  rowsOf,
  test,
} from "./support.js";

const tab = (viewer, name) => viewer.getByRole("tab", { name, exact: true });

/** The width of the bar beside each of the first rows. */
const barsOf = (viewer, count) =>
  viewer.locator("canvas").evaluate((canvas, count) => {
    const widthAt = (_, row) =>
      canvas
        .getContext("2d")
        .getImageData(0, row * 24 + 12, canvas.width, 1)
        .data.filter((alpha, at) => at % 4 === 3 && alpha).length;
    return Array.from({ length: count }, widthAt).map(
      (width) => Math.round((width / canvas.width) * 20) / 20,
    );
  }, count);

test("Top is one ranking, whose bars follow its metric, order and search", async ({ page }) => {
  const viewer = await openProfile(page, fileOf("a", "events: A B\nfn=f\n1 800 10\nfn=g\n1 200 20\n"));
  await expect(viewer.locator(".panel")).toHaveCount(1);
  expect(await barsOf(viewer, 2)).toEqual([1, 0.25]);
  await viewer.getByLabel("Metric").selectOption("B");
  await expect.poll(() => barsOf(viewer, 2)).toEqual([1, 0.5]);
  await viewer.getByRole("button", { name: "Function", exact: true }).click();
  await expect.poll(() => barsOf(viewer, 2)).toEqual([0.5, 1]);
  await viewer.getByRole("searchbox").fill("f");
  await expect.poll(() => barsOf(viewer, 2)).toEqual([1, 0]);
});

test("the user's code has the strong colour, and the legend says so", async ({ page }) => {
  const viewer = await openExample(page, "Callgrind");
  await expect(viewer.locator(".legend li").first()).toHaveText("your code");
  await expect(viewer.locator(".legend")).toContainText("libc.so.6");
  expect((await pixelsOf(viewer.locator("canvas"), BLUE)).top).toBeLessThan(24);
});

test("a long name loses its namespaces before its own name", async ({ page }) => {
  const name = `${"a_long_namespace::".repeat(9)}identifies_it`;
  await page.setViewportSize({ width: 800, height: 700 });
  const viewer = await openProfile(page, fileOf("a", `events: A\nfn=${name}\n1 8\n`));
  const isCut = (it) => it.scrollWidth > it.clientWidth;
  expect(await viewer.locator(".name .scope").evaluate(isCut)).toBe(true);
  expect(await viewer.locator(".name").getByText("identifies_it", { exact: true }).evaluate(isCut)).toBe(
    false,
  );
});

test("each view keeps its own sort and search", async ({ page }) => {
  const viewer = await openExample(page, "Callgrind");
  await viewer.getByRole("searchbox").fill("coupon");
  await viewer.getByRole("button", { name: "Calls", exact: true }).click();
  await tab(viewer, "Call tree").click();
  await expect(viewer.getByRole("treegrid")).toBeVisible();
  await expect(viewer.getByRole("searchbox")).toHaveValue("");
  await viewer.getByRole("searchbox").fill("add_tax");
  await expect(rowsOf(viewer).last()).toContainText("add_tax");
  await tab(viewer, "Top").click();
  await expect(viewer.getByRole("searchbox")).toHaveValue("coupon");
  expect(await stateOf(page)).toMatchObject({ view: "top", sort: "calls", search: "coupon" });
});

test("the call tree reveals the selection, and stays put when another row is picked", async ({ page }) => {
  const stacks = "main;hot 90\nmain;cold;a;b;needle 6\n";
  const viewer = await openProfile(page, fileOf("a.folded", stacks));
  await rowsOf(viewer).filter({ hasText: "needle" }).click();
  await tab(viewer, "Call tree").click();
  await expect(viewer.getByRole("treegrid").locator("[aria-selected=true]")).toContainText("needle");
  await rowsOf(viewer).filter({ hasText: "hot" }).click();
  await expect(viewer.getByRole("treegrid").locator("[aria-selected=true]")).toContainText("hot");
  await expect(rowsOf(viewer)).toHaveCount(6);
});

test("with a time range, the header and the findings say that they are of the whole run", async ({
  page,
}) => {
  const viewer = await openProfile(page, fixture("threads/threads.json"));
  await expect(viewer.locator(".summary")).not.toContainText("Whole run");
  await viewer.locator(".time-strip .stage").press("+");
  await expect(viewer.locator(".summary")).toContainText("Whole run");
  await expect(viewer.locator(".findings summary")).toContainText("whole run");
});
