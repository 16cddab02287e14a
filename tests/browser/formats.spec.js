import { cellsOf, expect, fileOf, fixture, openProfile, rowsOf, test } from "./support.js";

test("a pasted, quoted ms_print report becomes a heap graph", async ({ page }) => {
  const row =
    "  n        time(i)         total(B)   useful-heap(B) extra-heap(B)    stacks(B)\n  7  2,000  4,104  4,096  8  0";
  const tree =
    "99.81% (4,096B) (heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n->99.81% (4,096B) 0x1: grow (a.c:3)";
  const mail = `Here is what I get:\n\n${`${row}\n${tree}`.replace(/^/gm, "> ")}\n\nAny idea?\n`;
  const viewer = await openProfile(page, fileOf("mail", mail));
  await expect(viewer.locator(".badge")).toHaveText("ms_print");
  expect(await cellsOf(rowsOf(viewer))).toEqual([["grow a.c:3", "4.00 KiB 100%"]]);
});

test("DHAT's stacks can be ranked, and a row shows its accesses", async ({ page }) => {
  const viewer = await openProfile(page, fixture("dhat/heap.out"));
  await expect(viewer.locator(".kind-live-at-exit")).toBeVisible();
  await expect(viewer.getByLabel("Rank by").locator("option")).toHaveCount(14);
  const first = async () => (await cellsOf(rowsOf(viewer)))[0][0];
  const largest = await first();
  await viewer.getByLabel("Rank by").selectOption("exit");
  await expect.poll(first).not.toBe(largest);
  await expect(viewer.locator("canvas")).toHaveAttribute("aria-label", /access/i);
});

test("the detected format can be overridden, and the choice outlasts a reload", async ({ page }) => {
  const viewer = await openProfile(
    page,
    fileOf("counts", "  main;read      3\n  main;write     40\n  main;open      500\n"),
  );
  const isFolded = /folded/i.test(await viewer.locator(".badge").textContent());
  const [format, title] = isFolded ? ["dtrace", /DTrace/] : ["folded", /folded/i];
  await viewer.locator("summary.command").click();
  await viewer.getByLabel("Read as").selectOption(format);
  await expect(viewer.locator(".badge")).toHaveText(title);
  await expect(page).toHaveURL(new RegExp(`recent=.*format=${format}`));
  await page.reload();
  await expect(viewer.locator(".badge")).toHaveText(title);
});

test("mangled names are shown as in the source", async ({ page }) => {
  const viewer = await openProfile(page, fileOf("stacks", "main;_ZN4shop4Cart3addEi 7\nmain 1\n"));
  await expect(rowsOf(viewer).first()).toContainText("shop::Cart::add(int)");
});
