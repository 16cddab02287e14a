// Only real key presses, as someone without a pointer has.
import { expectOpen, stateOf } from "./site-support.js";
import { expect, fixture, openExample, openProfile, test, viewerOf } from "./support.js";

const focused = (page) =>
  page.evaluate(() => {
    const element = document.activeElement.shadowRoot?.activeElement ?? document.activeElement;
    return element === document.body ? "" : (element.ariaLabel ?? element.textContent.trim());
  });

async function tabTo(page, name, key = "Tab") {
  for (let presses = 0; presses < 60; presses++) {
    await page.keyboard.press(key);
    if (name.test(await focused(page))) return;
  }
  throw new Error(`${key} never reaches ${name}`);
}

test("the main job needs no pointer, from the address bar on", async ({ page }) => {
  const { keyboard } = page;
  const choosing = page.waitForEvent("filechooser");
  await tabTo(page, /^Choose/);
  await keyboard.press("Enter");
  await (await choosing).setFiles(fixture("examples/callgrind.out"));
  await expectOpen(page, "callgrind.out");
  await keyboard.press("/");
  await keyboard.type("count_in");
  await tabTo(page, /^All rows$/);
  await expect(viewerOf(page).locator(".body .row")).toHaveCount(1);
  await keyboard.press("Enter");
  await expect(viewerOf(page).locator(".selection")).toContainText("count_in_stock");
  await tabTo(page, /^Show source$/);
  await keyboard.press("Enter");
  await expect(viewerOf(page).locator(".listing [aria-selected=true]")).toContainText("145");
  await keyboard.press("2");
  await expect.poll(() => stateOf(page)).toMatchObject({ view: "flame" });
});

test("Tab leads out of the viewer and back in", async ({ page }) => {
  await openExample(page, "Massif");
  await tabTo(page, /^Copy link$/, "Shift+Tab");
  await tabTo(page, /^Heap$/);
  await page.keyboard.press("ArrowRight");
  await expect.poll(() => stateOf(page)).toMatchObject({ view: "sites" });
});

test("shortcuts work as soon as a second profile opens, and after a button has removed itself", async ({
  page,
}) => {
  const viewer = await openExample(page, "Massif");
  await page.getByRole("button", { name: "Open", exact: true }).focus();
  await openProfile(page, fixture("examples/callgrind.out"));
  await page.keyboard.press("2");
  await expect(viewer.locator(".chart-flame")).toHaveAttribute("aria-label", /^(?!Chart$)/);
  await viewer.locator(".chart-flame").press("+");
  await viewer.getByRole("button", { name: "Reset zoom" }).press("Enter");
  await expect(viewer.getByRole("tabpanel")).toBeFocused();
  await page.keyboard.press("1");
  await expect.poll(() => stateOf(page)).toMatchObject({ view: "top" });
});

test("a chart shows its focus and its cursor, and zooms around that", async ({ page }) => {
  const viewer = await openExample(page, "Massif");
  await tabTo(page, /^Heap over time$/);
  await expect(viewer.locator(".chart-heap")).toHaveCSS("outline-offset", "1px");
  const title = viewer.getByRole("tooltip").locator(".title");
  let last = "";
  for (let presses = 0; presses < 6; presses++) {
    await page.keyboard.press("ArrowRight");
    await expect(title).not.toHaveText(last);
    last = await title.textContent();
  }
  await expect(viewer.locator(".highlight")).toHaveCSS("outline-style", "solid");
  const canvas = viewer.locator("canvas");
  for (let presses = 0; presses < 3; presses++) {
    const picture = await canvas.evaluate((it) => it.toDataURL());
    await page.keyboard.press("+");
    await expect.poll(() => canvas.evaluate((it) => it.toDataURL())).not.toBe(picture);
  }
  await expect(title).toHaveText(last);
});

test("a menu closes when Tab leaves it", async ({ page }) => {
  await page.goto("./#example=callgrind");
  const opener = page.getByRole("button", { name: /^Export/ }).first();
  await opener.press("Enter");
  await expect(opener).toHaveAttribute("aria-expanded", "true");
  await opener.press("Shift+Tab");
  await expect(opener).toHaveAttribute("aria-expanded", "false");
});
