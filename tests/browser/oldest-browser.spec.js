// Safari 16.4 is the oldest browser that can run the engine. Chromium stands in for it, without what it lacks.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, expectLoads, ROOT, test } from "./embed-support.js";

test.beforeEach(({ page }) =>
  page.addInitScript(() => {
    for (const name of ["togglePopover", "showPopover", "hidePopover", "popover"])
      delete HTMLElement.prototype[name];
  }),
);

const VIEWER = '<proflens-viewer src="examples/massif.out" view="top"';

test("menus open, work and close without popovers", async ({ page, show }) => {
  // A transform makes the ancestor what a fixed box is placed in, as a size container does in Safari.
  const viewer = await show(
    `<div style="transform: translate(30px, 40px); width: 90%">${VIEWER} layout="full"></proflens-viewer></div>`,
  );
  await expectLoads(viewer);
  await expect(viewer.locator("[popover], [popovertarget], .menu:visible")).toHaveCount(0);
  const [button, menu] = ["button", "group"].map((role) =>
    viewer.getByRole(role, { name: "Export the table" }),
  );
  await button.click();
  await expect(button).toHaveAttribute("aria-expanded", "true");
  const [above, below] = [await button.boundingBox(), await menu.boundingBox()];
  expect(Math.abs(below.y - above.y - above.height - 4)).toBeLessThan(1);
  expect(Math.abs(below.x + below.width - above.x - above.width)).toBeLessThan(2);
  const download = page.waitForEvent("download");
  await menu.getByRole("button", { name: "CSV" }).click();
  expect((await download).suggestedFilename()).toMatch(/\.csv$/);
  await expect(menu).toBeHidden();
  await expect(button).toBeFocused();

  for (const close of [
    () => button.click(),
    () => page.mouse.click(5, 5),
    () => page.keyboard.press("Escape"),
  ]) {
    await button.click();
    await expect(menu).toBeVisible();
    await close();
    await expect(menu).toBeHidden();
  }
  await button.click();
  await page.keyboard.press("?");
  await expect(viewer.locator(".menu:visible")).toHaveText([/Show this sheet/]);
});

test("a tooltip lies above the page, and Escape closes a menu before the expanded viewer", async ({
  page,
  show,
}) => {
  const cover = '<div style="position: relative; z-index: 9; height: 300px; background: red"></div>';
  const viewer = await show(`${VIEWER} style="height: 90px"></proflens-viewer>${cover}`);
  await expectLoads(viewer);
  await viewer
    .locator("canvas")
    .first()
    .hover({ position: { x: 400, y: 10 } });
  await expect(viewer.getByRole("tooltip")).toBeVisible();
  const hit = await viewer.getByRole("tooltip").evaluate((tooltip) => {
    const { left, bottom } = tooltip.getBoundingClientRect();
    const { host } = tooltip.getRootNode();
    tooltip.style.pointerEvents = "auto";
    return [
      bottom - 4 > host.getBoundingClientRect().bottom,
      document.elementFromPoint(left + 20, bottom - 4) === host,
    ];
  });
  expect(hit).toEqual([true, true]);

  await viewer.getByRole("button", { name: "Expand" }).click();
  await viewer.getByRole("button", { name: "Filter" }).click();
  await page.keyboard.press("Escape");
  await expect(viewer.getByRole("group", { name: "Filter" })).toBeHidden();
  await expect(viewer.getByRole("button", { name: "Close", exact: true })).toBeVisible();
});

test("the built styles have no nesting and no light-dark()", async ({ show }) => {
  const viewer = await show(`${VIEWER}></proflens-viewer>`);
  await expectLoads(viewer);
  const own = await viewer.evaluate(({ shadowRoot }) =>
    shadowRoot.adoptedStyleSheets
      .flatMap(({ cssRules }) => [...cssRules].map(({ cssText }) => cssText))
      .join("\n"),
  );
  const assets = path.join(ROOT, "dist/site/assets");
  const site = readdirSync(assets)
    .filter((name) => name.endsWith(".css"))
    .map((name) => readFileSync(path.join(assets, name), "utf8"));
  for (const styles of [own, site.join("")]) {
    expect(styles).toContain("--accent");
    expect(styles).not.toMatch(/&|light-dark\(|:popover-open/);
  }
});
