import { expect, expectLoads, test } from "./embed-support.js";
import { TINY } from "./site-support.js";

const VALUES = {
  background: "rgb(250, 240, 230)",
  panel: "rgb(200, 220, 240)",
  text: "rgb(120, 0, 60)",
  muted: "rgb(0, 110, 90)",
  border: "rgb(170, 130, 10)",
  accent: "rgb(200, 0, 200)",
  font: "monospace",
};

test("each CSS variable reaches the controls, in both themes", async ({ page, show }) => {
  const variables = Object.entries(VALUES).map(([name, value]) => `--proflens-${name}: ${value};`);
  const viewer = await show(`<style>body { ${variables.join(" ")} }</style>
    <proflens-viewer src="massif/never-frees.out" view="top" layout="full"></proflens-viewer>`);
  await expectLoads(viewer);
  const chosen = viewer.getByRole("tab", { selected: true });
  const search = viewer.getByRole("searchbox").first();
  const heads = viewer.getByRole("row").filter({ has: page.getByRole("columnheader") });
  for (const theme of ["dark", "light"]) {
    await viewer.evaluate((element, name) => element.setAttribute("theme", name), theme);
    await expect(chosen).toHaveCSS("color-scheme", theme);
    await expect(chosen).toHaveCSS("color", VALUES.text);
    await expect(chosen).toHaveCSS("font-family", VALUES.font);
    expect(await chosen.evaluate((tab) => getComputedStyle(tab).boxShadow)).toContain(VALUES.accent);
    await expect(viewer.getByRole("tab", { selected: false }).first()).toHaveCSS("color", VALUES.muted);
    await expect(search).toHaveCSS("background-color", VALUES.background);
    await expect(search).toHaveCSS("border-top-color", VALUES.border);
    await expect(heads.first()).toHaveCSS("background-color", VALUES.panel);
  }
});

test("a chart follows the variables of its text, its accent and its font", async ({ show }) => {
  const viewer = await show("<proflens-viewer></proflens-viewer>");
  // The accent tints the selected function's row.
  const state = { view: "top", selected: { name: "work", module: "", file: "a.c" } };
  await viewer.evaluate((element, [profile, state]) => element.load(profile, { state }), [TINY, state]);
  const chart = viewer.locator("canvas").first();
  const picture = () => chart.evaluate((canvas) => canvas.toDataURL());
  // These are blended with the background, so there may be no pixel of the exact colour.
  for (const name of ["text", "muted", "accent", "font"]) {
    const before = await picture();
    await viewer.evaluate(
      ({ style }, pair) => style.setProperty(...pair),
      [`--proflens-${name}`, VALUES[name]],
    );
    await expect.poll(picture, name).not.toBe(before);
  }
});
