import { expect, expectLoads, outcomesOf, test } from "./embed-support.js";
import { fixture, rowsOf } from "./support.js";

const pair = (baseline) =>
  `<proflens-viewer layout="full" view="top" src="callgrind/shop-after.out.gz" ${baseline}></proflens-viewer>`;
const coupon = (viewer) => rowsOf(viewer).filter({ hasText: "find_coupon" });

test("the element follows its baseline, as an attribute and as a property", async ({ page, show }) => {
  const viewer = await show(pair('baseline="examples/callgrind.out"'));
  await expectLoads(viewer);
  await expect(coupon(viewer)).toContainText("+6,095,508");
  await expect.poll(() => page.workers().length).toBe(1);

  await viewer.evaluate((element) => element.removeAttribute("baseline"));
  await expectLoads(viewer, 2);
  await expect(viewer.getByRole("button", { name: "Swap" })).toBeHidden();

  await viewer.evaluate(async (element) => {
    element.baseline = await (await fetch("examples/callgrind.out")).blob();
  });
  await expectLoads(viewer, 3);
  await expect(coupon(viewer)).toContainText("+6,095,508");
});

test("a missing baseline is reported, and the profile opens alone", async ({ show }) => {
  const viewer = await show(pair('baseline="missing.out"'));
  await expect
    .poll(() => outcomesOf(viewer))
    .toEqual([expect.stringMatching(/baseline missing\.out.*404/), "load"]);
  await expect(coupon(viewer)).toContainText("6,393,697");
});

test("an embed that opened alone can compare sections, or take a baseline from its reader", async ({
  page,
  show,
}) => {
  let viewer = await show('<proflens-viewer layout="full" src="examples/dtrace.txt"></proflens-viewer>');
  await expectLoads(viewer);
  await viewer.evaluate((element) => void (element.state = { section: 0, against: 0 }));
  await expect(viewer.locator(".findings")).toContainText("Nothing changed");

  viewer = await show(pair(""));
  await expectLoads(viewer);
  const choosing = page.waitForEvent("filechooser");
  await viewer.getByRole("button", { name: "Compare" }).click();
  await (await choosing).setFiles(fixture("examples/callgrind.out"));
  await expect(coupon(viewer)).toContainText("+6,095,508");
});
