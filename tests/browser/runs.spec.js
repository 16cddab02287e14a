import { readdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { proflens } from "../node/command.js";
import { expectLoads, test as embedTest } from "./embed-support.js";
import { button, goBack, stateOf } from "./site-support.js";
import { cellsOf, expect, fixture, openProfile, rowsOf, test, viewerOf } from "./support.js";

const named = (start) =>
  readdirSync(fixture("runs"))
    .filter((name) => name.startsWith(start))
    .map((name) => fixture(`runs/${name}`));
const namesIn = (page, table) => async () =>
  (await cellsOf(rowsOf(page.locator(`[data-name=${table}]`)))).map(([name]) => name);
const RUNS = [7, 8, 9, 10, 11, 12].map((number) => `ledger-${number}`);

async function saveHtml(page) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "One HTML file, with this view").click(),
  ]);
  const file = test.info().outputPath("saved.html");
  await download.saveAs(file);
  return pathToFileURL(file).href;
}

for (const tool of ["massif", "callgrind"]) {
  test(`a forking program's ${tool} files open on the largest process`, async ({ page }) => {
    const viewer = await openProfile(page, named(tool));
    await expect(button(page, "Processes")).toHaveAttribute("aria-pressed", "true");
    await expect(viewer.locator(".command code")).toHaveText("./forks 2048");
    await viewer.getByRole("tab", { name: "Processes" }).click();
    await expect.poll(namesIn(page, "processes")).toEqual(["forks 2048", "forks 256", "forks"]);
    await rowsOf(viewer).nth(1).click();
    await expect(viewer.locator(".command code")).toHaveText("./forks 256");
  });
}

test("revisions open as a trend, whose step opens as a comparison and lasts through a reload", async ({
  page,
}) => {
  const viewer = await openProfile(page, named("ledger"));
  await expect.poll(namesIn(page, "runs")).toEqual(RUNS);
  await expect(viewer.locator(".findings li")).toHaveText([/at ledger-10 .* mostly in post_entry/]);
  const { width, height } = await viewer.locator("canvas").boundingBox();
  await viewer.locator("canvas").click({ position: { x: width * 0.6, y: height / 2 } });
  const sides = /Before\s*ledger-9.out.gz.*After\s*ledger-10.out.gz/s;
  await expect(viewer.locator(".sides")).toHaveText(sides);
  await page.reload();
  await expect(viewer.locator(".sides")).toHaveText(sides);
  await expect(viewer.locator(".findings li").first()).toContainText("post_entry");
  await button(page, "Back to the trend").click();
  await button(page, "Compare").click();
  await expect(viewer.locator(".sides")).toHaveText(sides);
  await goBack(page);
  await expect.poll(namesIn(page, "runs")).toEqual(RUNS);
});

test("a trend's runs can be reordered, filtered, and read as one profile", async ({ page }) => {
  const viewer = await openProfile(page, named("ledger"));
  await rowsOf(viewer.locator("[data-name=runs]")).nth(1).click();
  await button(page, "Earlier").click();
  await expect.poll(namesIn(page, "runs")).toEqual([RUNS[1], RUNS[0], ...RUNS.slice(2)]);
  await viewer.getByLabel("My code").check();
  await rowsOf(viewer.locator("[data-name=trendRows]")).filter({ hasText: "post_entry" }).click();
  await button(page, "Hide").click();
  await expect(viewer.locator(".findings li")).toHaveText([/Nothing stands out/]);
  await button(page, "One profile").click();
  await expect(viewer.getByRole("tab", { name: "Flame graph" })).toBeVisible();
  expect((await stateOf(page)).runs).toBeUndefined();
});

test("the HTML file holds a trend, a title and a note", async ({ page }) => {
  await openProfile(page, named("ledger"));
  await button(page, "Save the profile").click();
  await page.getByLabel("Title").fill("<b>Slower</b>");
  await page.getByLabel("Note").fill("Since the fourth.\n<script>alert(1)</script>");
  await page.goto(await saveHtml(page));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<b>Slower</b>");
  await expect(page.locator("main > header p")).toContainText("<script>alert(1)</script>");
  await button(page, "Compare").click();
  await expect(viewerOf(page).locator(".sides")).toContainText("ledger-10");
});

test("the HTML file holds the source only if the user ticks it, and the menu says so", async ({
  page,
  context,
}) => {
  const viewer = await openProfile(page, fixture("runs/ledger-10.out.gz"));
  await expect(viewer.locator(".command")).toHaveText(/\.\/ledger\s+ledger-10.out.gz/);
  await button(page, "Show in Source").first().click();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Add files").click()]);
  await chooser.setFiles(fixture("programs/ledger.c"));
  for (const [isTicked, promise, shown] of [
    [false, "no source code", "Add files"],
    [true, /the whole text of 1 source file:\s*\/src\/ledger.c/, "amount * 31 % 1000003"],
  ]) {
    await button(page, "Save the profile").click();
    await page.getByLabel("Include the source").setChecked(isTicked);
    await expect(viewer.locator("#save")).toContainText(promise);
    const reader = await context.newPage();
    await reader.goto(await saveHtml(page));
    await expect(viewerOf(reader).locator(".listing")).toContainText(shown);
  }
});

test("the command writes a trend, and a write-up with its source", async ({ page }) => {
  const file = test.info().outputPath("report.html");
  const show = (...args) => {
    expect(proflens(["html", ...args, "-o", file]).status).toBe(0);
    return page.goto(pathToFileURL(file).href);
  };
  await show(...named("ledger"), "--view", "trend");
  await expect.poll(namesIn(page, "runs")).toEqual(RUNS);
  await show(named("ledger")[0], "--view", "lines", "--source", fixture("programs"), "--title", "Audit");
  await expect(page).toHaveTitle("Audit · proflens");
  await expect(viewerOf(page).locator(".listing")).toContainText("amount * 31 % 1000003");
  expect(readFileSync(file, "utf8")).not.toContain(fixture("programs"));
});

embedTest("an embed shows a trend, with a gap for a run that is missing", async ({ show }) => {
  const runs = [...RUNS, "missing"].map((name) => `runs/${name}.out.gz`).join(" ");
  const viewer = await show(`<proflens-viewer trend="${runs}"></proflens-viewer>`);
  await expectLoads(viewer);
  await expect(viewer.locator("canvas")).toHaveAttribute("aria-label", /at ledger-10/);
  await expect(viewer).toContainText("missing.out.gz is left out. There is no file at");
});

test("sizes are offered, never assumed, and a row then leads to its source", async ({ page }) => {
  const viewer = await openProfile(
    page,
    [100, 200, 400].map((size) => fixture(`examples/contacts-${size}.out`)),
  );
  const [findings, sizes] = [viewer.locator(".findings li"), viewer.getByLabel("Input sizes")];
  await expect(findings.first()).not.toContainText("n²");
  await button(page, "Use 100, 200, 400").click();
  await expect(findings).toHaveText([/is_known.* grows as n²/]);
  await sizes.fill("1,2");
  await sizes.press("Enter");
  await expect.poll(() => sizes.evaluate((input) => input.validationMessage)).toContain("2 sizes for 3 runs");
  await page.reload();
  await expect(sizes).toHaveValue("100,200,400");
  await rowsOf(viewer).filter({ hasText: "is_known" }).getByText("is_known").click();
  await expect(viewer.getByRole("grid", { name: /contacts\.cc/ })).toBeVisible();
  await button(page, "Back to the trend").click();
  await expect(findings).toHaveText([/is_known.* grows as n²/]);
});

test("the start screen has an example with sizes", async ({ page }) => {
  await page.goto("./");
  await button(page, "Open example: Scaling").click();
  await expect(viewerOf(page).locator(".findings li")).toHaveText([/half at about 1,800/]);
});
