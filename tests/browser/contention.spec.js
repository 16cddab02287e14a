import AxeBuilder from "@axe-core/playwright";
import { cellsOf, expect, fixture, openProfile, ORANGE, pixelsOf, rowsOf, test } from "./support.js";

const SAMPLES = fixture("contention/false-sharing.txt");

/** The first cells of the ranking's first rows. */
const ranked = async (viewer, rows, cells) =>
  (await cellsOf(rowsOf(viewer.locator("[data-name=contention]"))))
    .slice(0, rows)
    .map((row) => row.slice(0, cells));

test("a falsely shared line is ranked first, explained and drawn", async ({ page }) => {
  const viewer = await openProfile(page, SAMPLES);
  const [chart, finding] = [viewer.locator(".view proflens-chart"), viewer.locator(".kind-false-sharing")];
  await expect(finding).toContainText("Cache line 0x4c2040 looks like false sharing");
  await expect(finding).toContainText("offset 0x8 is written by count_error");
  expect(await ranked(viewer, 2, 3)).toEqual([
    ["0x4c2040", "80 80.0%", "False sharing"],
    ["0x4c2100", "20 20.0%", "True sharing"],
  ]);

  await rowsOf(viewer.locator("[data-name=contention]")).nth(1).click();
  await expect(chart.locator("h2")).toHaveText("Line 0x4c2100: looks like true sharing");
  await finding.getByRole("button").click();
  await expect(chart.locator("h2")).toHaveText("Line 0x4c2040: looks like false sharing");
  await expect(viewer.getByRole("grid", { name: "Accesses to 0x4c2040" })).toContainText("count_bytes");
  expect((await pixelsOf(chart.locator("canvas"), ORANGE)).count).toBeGreaterThan(100);

  await chart.locator(".stage").press("ArrowRight");
  await expect(chart.getByRole("tooltip")).toContainText("worker 1 [7301] at 0x0");
  await expect(chart.getByRole("tooltip")).toContainText(/count_request\s*36 loads, 20 stores, 30 HITM/);
});

test("keys can be added, swapped and removed, and lines made longer", async ({ page }) => {
  const viewer = await openProfile(page, SAMPLES);
  await viewer.getByLabel("Add a key").selectOption("snoop");
  await expect
    .poll(() => ranked(viewer, 2, 3))
    .toEqual([
      ["0x4c2040", "Local HITM", "66 66.0%"],
      ["0x4c2040", "Remote HITM", "14 14.0%"],
    ]);
  await viewer.getByLabel("Group by").selectOption("snoop");
  await expect
    .poll(() => ranked(viewer, 2, 2))
    .toEqual([
      ["Local HITM", "0x4c2040"],
      ["Local HITM", "0x4c2100"],
    ]);
  await viewer.getByRole("button", { name: "Remove Snoop result" }).click();
  await viewer.getByLabel("Line size").selectOption("128");
  await expect.poll(() => ranked(viewer, 1, 2)).toEqual([["0x4c2000", "80 80.0%"]]);
});

test("every column is in sight on a laptop and on a wide screen", async ({ page }) => {
  const viewer = await openProfile(page, SAMPLES);
  for (const width of [1366, 1920]) {
    await page.setViewportSize({ width, height: 800 });
    const hidden = () =>
      viewer.getByRole("grid").evaluateAll((grids) => grids.map((it) => it.scrollWidth - it.clientWidth));
    await expect.poll(hidden).toEqual([0, 0]);
  }
});

for (const [file, colorScheme] of [
  ["false-sharing.txt", "light"],
  ["c2c.txt", "dark"],
]) {
  test(`the cache lines of ${file} have no serious accessibility fault`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    const viewer = await openProfile(page, fixture(`contention/${file}`));
    await viewer.getByLabel("Add a key").selectOption("tid");
    await expect(viewer.locator("[data-name=contention]")).toContainText("worker 1 [7301]");
    const { violations } = await new AxeBuilder({ page }).analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  });
}
