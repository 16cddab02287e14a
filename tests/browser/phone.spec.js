import { readFileSync } from "node:fs";
import { built } from "../node/command.js";
import { stateOf } from "./site-support.js";
import { expect, fileOf, fixture, openExample, openProfile, rowsOf, test } from "./support.js";

test.use({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });

test("the first screen has the lead finding and the chart, and a finding scrolls to its view", async ({
  page,
}) => {
  const viewer = await openExample(page, "Massif");
  await expect(viewer.locator(".findings summary code").first()).toBeInViewport();
  await expect(viewer.locator("canvas")).toBeInViewport({ ratio: 0.9 });
  await viewer.locator(".findings summary").tap();
  await viewer.getByRole("button", { name: "Show in Heap" }).first().tap();
  const scrolled = () => viewer.locator(".frame").evaluate((frame) => frame.scrollTop);
  await expect.poll(scrolled).toBeGreaterThan(100);
  await expect(viewer.locator("canvas")).toBeInViewport({ ratio: 1 });
  await openProfile(page, fixture("examples/massif.out"));
  expect(await scrolled()).toBe(0);
});

test("names stay while the figures scroll, and none is shown in part", async ({ page }) => {
  const viewer = await openExample(page, "Callgrind");
  const partlyShown = (row) => {
    const [name, ...cells] = [...row.children];
    const isShown = (cell) => getComputedStyle(cell).opacity !== "0";
    const texts = cells.filter(isShown).map((cell) => {
      const range = document.createRange();
      range.selectNodeContents(cell);
      return range.getBoundingClientRect();
    });
    const edges = [name.getBoundingClientRect().right, innerWidth];
    return texts.filter(({ left, right }) => edges.some((edge) => left < edge - 1 && right > edge + 1))
      .length;
  };
  for (const left of [0, 30, 75, 120, 190, 1000]) {
    await viewer.getByRole("grid").evaluate((grid, left) => (grid.scrollLeft = left), left);
    await expect.poll(() => rowsOf(viewer).first().evaluate(partlyShown)).toBe(0);
    await expect(rowsOf(viewer).first().locator(".name")).toBeInViewport({ ratio: 1 });
  }
});

test("instructions keep their operands, and the selection its figures", async ({ page }) => {
  const profile = fileOf("mail.callgrind.gz", readFileSync(fixture("stripped/mail.callgrind.gz")));
  const viewer = await openProfile(page, [profile, fileOf("mail", built("mail"))]);
  await rowsOf(viewer).filter({ hasText: "stir" }).tap();
  await expect(viewer.locator(".selection").getByText(/Self 1,145,/)).toBeInViewport({ ratio: 1 });
  await viewer.getByRole("tab", { name: "Assembly" }).tap();
  const longest = viewer.getByText("$0xaaaaaaab,%eax,%ecx");
  await expect(longest).toBeVisible();
  const { x, width } = await longest.boundingBox();
  expect(x + width).toBeLessThanOrEqual(360);
});

test("a comparison shows its change first", async ({ page }) => {
  const viewer = await openProfile(page, ["massif/shop-after.out.gz", "examples/massif.out"].map(fixture));
  await viewer.getByRole("tab", { name: "Top" }).tap();
  await expect(viewer.getByRole("grid", { name: "All rows" }).getByRole("columnheader").nth(1)).toHaveText(
    "Change",
  );
});

test("a tap shows the tooltip, and an upright swipe scrolls without zooming", async ({ page, context }) => {
  const viewer = await openExample(page, "Massif");
  const { x, y, width, height } = await viewer.locator("canvas").boundingBox();
  const [left, top] = [x + width / 2, y + height / 2];
  await page.touchscreen.tap(left, top);
  await expect(viewer.getByRole("tooltip")).toContainText("Snapshot");

  const session = await context.newCDPSession(page);
  const touch = (type, touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", [{ x: left, y: top }]);
  for (let step = 1; step <= 10; step++)
    await touch("touchMove", [{ x: left + step * 4, y: top - step * 12 }]);
  await touch("touchEnd", []);
  await expect.poll(() => viewer.locator(".frame").evaluate((frame) => frame.scrollTop)).toBeGreaterThan(50);
  await expect(viewer.getByRole("tooltip")).toBeHidden();
  expect((await stateOf(page)).zoom).toBeUndefined();
});
