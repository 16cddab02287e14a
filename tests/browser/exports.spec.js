import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { expect, fileOf, fixture, openExample, openProfile, test } from "./support.js";

const NAMES = ["<img src=x onerror=window.hacked=1>", "=1+1", "\u001b[31mred|</svg>"];

const HOSTILE = fileOf(
  "hostile",
  `cmd: ${NAMES[0]}\nevents: Ir\nfl=${NAMES[0]}\nfn=${NAMES[0]}\n1 50\ncfn=${NAMES[1]}\ncalls=2 1\n1 50
fn=${NAMES[1]}\n2 30\ncfn=${NAMES[2]}\ncalls=1 1\n2 20\nfn=${NAMES[2]}\n3 20\n`,
);

async function exported(page, menu, item) {
  await page.getByRole("button", { name: menu }).first().click();
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: item, exact: true }).click();
  return readFileSync(await (await download).path());
}

/** Calls `visit` in each of the open profile's views, once it is drawn. */
async function inEachView(viewer, visit) {
  for (const tab of await viewer.getByRole("tab").all()) {
    await tab.click();
    await expect(tab).toHaveAttribute("aria-selected", "true");
    await viewer
      .locator(".panel")
      .evaluateAll((panels) => Promise.all(panels.map((panel) => panel.settled())));
    await visit((await tab.textContent()).trim());
  }
}

test("names stay text in every view, and in the picture of each chart", async ({ page }) => {
  const viewer = await openProfile(page, HOSTILE);
  await expect(viewer.getByRole("gridcell", { name: NAMES[0] })).toHaveCount(3);
  await inEachView(viewer, async () => {
    await expect(viewer.locator("img")).toHaveCount(0);
    if ((await viewer.locator("canvas").count()) === 0) return;
    const menu =
      (await viewer.locator("proflens-chart").count()) > 0 ? "Export the chart" : "Export the table";
    const svg = (await exported(page, menu, "SVG")).toString();
    const found = await page.evaluate((text) => {
      const picture = new DOMParser().parseFromString(text, "image/svg+xml");
      return {
        strays: picture.querySelectorAll("parsererror, img").length,
        text: picture.documentElement.textContent,
      };
    }, svg);
    expect(found).toEqual({ strays: 0, text: expect.stringContaining("<img src=x") });
  });
  expect(await page.evaluate(() => window.hacked)).toBeUndefined();
});

test("a table is exported as CSV, JSON and Markdown, with its names as text", async ({ page }) => {
  await openProfile(page, HOSTILE);
  const text = async (format) => (await exported(page, "Export the table", format)).toString();
  expect(await text("CSV")).toMatch(/\r\n"'=1\+1",.*,30,50,2,25,/);
  expect(JSON.parse(await text("JSON")).rows.map(({ name, self }) => [name, self])).toEqual([
    [NAMES[0], 50],
    [NAMES[1], 30],
    [NAMES[2], 20],
  ]);
  const markdown = await text("Markdown");
  expect(markdown).toContain("| &lt;img src=x");
  expect([markdown.includes("<"), markdown.includes("\u001b")]).toEqual([false, false]);
});

test("an exported chart carries its title and legend, and stacks can be saved folded", async ({ page }) => {
  await openExample(page, "Massif");
  expect((await exported(page, "Export the chart", "SVG")).toString()).toMatch(
    />Heap over time<.*>open_session\(\)</s,
  );
  const png = await exported(page, "Export the chart", "PNG");
  expect([png.subarray(1, 4).toString(), png.readUInt32BE(16) > 1200]).toEqual(["PNG", true]);
  expect((await exported(page, "Save the profile", "Folded stacks")).toString()).toMatch(
    /;open_session\(\) 1921024\n/,
  );
});

for (const [file, colorScheme] of [
  ["examples/massif.out", "light"],
  ["examples/callgrind.out", "dark"],
]) {
  test(`no view of ${file} has a serious accessibility fault`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    const viewer = await openProfile(page, fixture(file));
    await viewer.locator(".body [role=row]").first().click();
    await inEachView(viewer, async (view) => {
      const { violations } = await new AxeBuilder({ page }).analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(serious.map(({ id, nodes }) => `${view}: ${id}: ${nodes[0].html}`)).toEqual([]);
    });
  });
}
