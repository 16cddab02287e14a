import { expect, fileOf, openProfile, rowsOf, test } from "./support.js";

const PROFILE = fileOf(
  "callgrind.out",
  `events: Ir
ob=/src/app
fl=/src/app.c
fn=main
3 10
cfn=print
calls=1 7
4 990
fn=print
7 90
cob=/usr/lib/libz.so.1
cfi=deflate.c
cfn=deflate
calls=9 1
8 900
ob=/usr/lib/libz.so.1
fl=deflate.c
fn=deflate
1 900
`,
);

async function addRule(viewer, action, text) {
  await viewer.getByRole("button", { name: "Filter", exact: true }).click();
  await viewer.getByLabel("Action").selectOption(action);
  await viewer.getByLabel("What to match").selectOption("function");
  await viewer.getByLabel("Name or regular expression").fill(text);
  await viewer.getByRole("button", { name: "Add", exact: true }).click();
}

test("the first finding leads to the user's line, with My code on", async ({ page }) => {
  const viewer = await openProfile(page, PROFILE);
  const finding = viewer.locator(".findings li").first();
  await expect(finding).toContainText("print takes 99%, nearly all in deflate, from app.c:8.");
  await expect(finding.locator("code")).toHaveText(["print", "deflate", "main"]);
  await expect(finding.getByTitle("990 instructions of 1,000 instructions")).toHaveText("99%");
  await finding.getByRole("button", { name: "Show in" }).click();
  await expect(viewer.getByLabel("My code")).toBeChecked();
  await expect(rowsOf(viewer.getByRole("grid", { name: "Hot lines" })).first()).toContainText(
    /app\.c:8.*900/s,
  );
});

test("a library can be marked as the user's", async ({ page }) => {
  const viewer = await openProfile(page, PROFILE);
  await viewer.getByLabel("My code").check();
  await expect(rowsOf(viewer).first()).toContainText(/print.*990/s);
  await viewer.getByRole("button", { name: "Filter", exact: true }).click();
  await viewer.getByLabel("Mark as mine").selectOption("libz.so.1");
  await expect(rowsOf(viewer).first()).toContainText(/deflate.*900/s);
  await expect(viewer.locator(".findings li").first()).toContainText("deflate takes 90%");
  await expect(page).toHaveURL(/foldLibraries=true.*mine=/);
});

test("cleared filters are announced, and can be brought back", async ({ page }) => {
  const viewer = await openProfile(page, PROFILE);
  const bar = viewer.getByRole("group", { name: "Filters" });
  await addRule(viewer, "hide", "defalte");
  await expect(bar).toContainText("Hide defalte (matches nothing)");
  for (const clear of [
    bar.getByRole("button", { name: "Clear all" }),
    viewer.getByRole("button", { name: "Show in" }).first(),
  ]) {
    await clear.click();
    await expect(bar).toContainText("were cleared");
    await bar.getByRole("button", { name: "Undo" }).click();
    await expect(bar).toContainText("Hide defalte");
  }
});

test("histograms say that no filter applies to them", async ({ page }) => {
  const viewer = await openProfile(page, fileOf("trace.txt", "@usecs:\n[1]   3 |@@@|\n[2, 4)   1 |@|\n"));
  await addRule(viewer, "hide", "read");
  await expect(viewer.getByRole("group", { name: "Filters" })).toContainText("the filters do not apply here");
});

test("a row says whose code it is, and one click marks its module", async ({ page }) => {
  const viewer = await openProfile(page, PROFILE);
  const row = viewer.getByRole("row").filter({ hasText: "deflate" }).first();
  await expect(row.locator(".name")).toHaveAttribute(
    "title",
    /This is a library, because its module is an installed/,
  );
  await row.hover();
  await row.getByTitle("Mark libz.so.1 as mine").click();
  await expect(viewer.locator(".chip")).toContainText("Mine: libz.so.1");
  await expect(row.locator(".name")).toHaveAttribute(
    "title",
    /This is your code, because you marked libz.so.1/,
  );
  await row.hover();
  await row.getByTitle("Mark libz.so.1 as not mine").click();
  await expect(viewer.locator(".chip")).toHaveCount(0);
});

test("the filter form completes modules and functions", async ({ page }) => {
  const viewer = await openProfile(page, PROFILE);
  const suggested = () => viewer.locator("datalist option").evaluateAll((all) => all.map((it) => it.value));
  await viewer.getByRole("button", { name: "Filter", exact: true }).click();
  await viewer.getByLabel("Name or regular expression").focus();
  await expect.poll(suggested).toEqual(["libz.so.1", "app"]);
  await viewer.getByLabel("What to match").selectOption("function");
  await viewer.getByLabel("Name or regular expression").fill("IN");
  await expect.poll(suggested).toEqual(["print", "main"]);
});

test("a finding opens into its route, whose rows have their source and lead to it", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 640 });
  const viewer = await openProfile(page, PROFILE);
  await expect(viewer.locator(".route")).toHaveCount(0);
  await viewer.getByRole("button", { name: "Route" }).click();
  await expect(viewer.locator(".route .function")).toHaveText(["print", "main"]);
  await viewer.getByRole("button", { name: "app.c:4" }).click();
  await expect(page).toHaveURL(/view=lines/);
  const chooser = page.waitForEvent("filechooser");
  await viewer.getByRole("button", { name: "Add files" }).click();
  await (await chooser).setFiles(fileOf("app.c", "\n\n\n  print(<b>all</b>);\n"));
  await viewer.locator(".findings summary").click();
  await expect(viewer.locator(".route .source").last()).toHaveText("print(<b>all</b>);");
});

test("My code lets go of a selected library function", async ({ page }) => {
  await page.goto("./#example=callgrind&search=_int_malloc");
  const viewer = page.locator("proflens-viewer");
  await viewer.getByRole("grid").getByText("_int_malloc").first().click();
  await expect(viewer.locator(".selection")).toBeVisible();
  await viewer.getByLabel("My code").check();
  await expect(viewer.locator(".selection")).toHaveCount(0);
});
