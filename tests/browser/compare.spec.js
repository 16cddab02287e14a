import { pathToFileURL } from "node:url";
import { button, expectOpen, goBack, stateOf, TINY } from "./site-support.js";
import { chooseFiles, expect, fileOf, fixture, openProfile, rowsOf, test, viewerOf } from "./support.js";

const [BEFORE, AFTER] = ["examples/callgrind.out", "callgrind/shop-after.out.gz"].map(fixture);
const SLOWER = TINY.replace("2 70", "2 95");

const side = (page, name) => page.getByRole("group", { name, exact: true });
const row = (page, text) => rowsOf(viewerOf(page)).filter({ hasText: text }).first();

async function addBaseline(page, files) {
  const choosing = page.waitForEvent("filechooser");
  await button(page, "Compare").click();
  await (await choosing).setFiles(files);
}

test("two builds show the regression, though lines and addresses moved", async ({ page }) => {
  await openProfile(page, [AFTER, BEFORE]);
  await expect(side(page, "Before")).toContainText("callgrind.out");
  await expect(side(page, "After")).toContainText("shop-after.out.gz");
  await expect(page.locator(".findings")).toContainText("find_coupon");
  await page.getByLabel("Change in").selectOption("inclusive");
  await expect(row(page, "find_coupon")).toContainText(/\+6,095,508\s+\S+%\s+298,189\s+6,393,697/);
  await expect(row(page, "audit_order")).toContainText(/\+3,881,143\s+new/);
  await expect(page.getByRole("tab")).toHaveText(["Top", "Flame graph", "Callers", "Source"]);

  await button(page, "Swap").click();
  await expect(row(page, "audit_order")).toContainText("gone");
  await page.reload();
  await expect(side(page, "Before")).toContainText("shop-after.out.gz");
  await expect(row(page, "find_coupon")).toContainText(/6,393,697\s+298,189/);
});

test("a baseline is added and removed, and Back follows", async ({ page }) => {
  await openProfile(page, fileOf("b.out", SLOWER));
  await addBaseline(page, fileOf("a.out", TINY));
  await expectOpen(page, "b.out vs a.out");
  await expect(row(page, "work")).toContainText("+25");
  await button(page, "Stop comparing").click();
  await expectOpen(page, "b.out");
  await expect(side(page, "Before")).toBeHidden();
  await goBack(page);
  await expect(row(page, "work")).toContainText("+25");
});

test("a baseline that does not fit leaves the profile open and says why", async ({ page }) => {
  await openProfile(page, fileOf("b.out", SLOWER));
  await addBaseline(page, fixture("examples/massif.out"));
  await expect(page.getByRole("alert")).toContainText(/b\.out is shown alone.*metric/);
  await addBaseline(page, fileOf("junk", "not a profile\n"));
  await expect(page.getByRole("alert")).toContainText("The baseline junk could not be opened");
  await expectOpen(page, "b.out");
  await expect(row(page, "work")).toContainText("95");
  await addBaseline(page, fileOf("a.out", TINY));
  await expect(row(page, "work")).toContainText("+25");
  await expect(page.getByRole("alert")).toBeHidden();
});

test("threads are merged and runs compared, with the other reading a click away", async ({ page }) => {
  const run = (name, header) => fileOf(name, `${header}\n${TINY}`);
  await openProfile(page, [run("x", "pid: 7\nthread: 1"), run("y", "pid: 7\nthread: 2")]);
  await expect(page.getByText("2 files merged as one run")).toBeVisible();
  await expect(row(page, "work")).toContainText("140");
  await button(page, "Compare instead").click();
  await expectOpen(page, "y vs x");
  await button(page, "Merge instead").click();
  await expectOpen(page, "x and 1 more");

  await openProfile(page, [run("callgrind.out.8", "pid: 8"), run("callgrind.out.9", "pid: 9")]);
  await expectOpen(page, "callgrind.out.9 vs callgrind.out.8");
  await openProfile(page, [run("after.out", "pid: 1"), run("before.out", "pid: 1")]);
  await expectOpen(page, "after.out vs before.out");
});

test("two sections of one file are compared", async ({ page }) => {
  const interval = (reads) => `\n  write      10\n  read       ${reads}\n`;
  await openProfile(
    page,
    fileOf(
      "calls.txt",
      `CPU     ID                    FUNCTION:NAME\n${[20, 50].map((reads) => `  0  64091                        :tick-1s ${interval(reads)}\n`).join("")}`,
    ),
  );
  await button(page, "Compare").click();
  await button(page, "With another section of this one").click();
  await expect(row(page, "read")).toContainText(/\+30\s+\+150.0%\s+20\s+50/);
  await button(page, "Stop comparing").click();
  expect((await stateOf(page)).against).toBeUndefined();
});

test("a link and an HTML file carry the comparison", async ({ page }, testInfo) => {
  await openProfile(page, [fileOf("a.out", TINY), fileOf("b.out", SLOWER)]);
  await button(page, "Copy link").click();
  await expect(page.getByRole("dialog")).toContainText("Both profiles travel");
  const link = await page.locator("#link-address").inputValue();
  expect(link).toMatch(/data=b\.out:.*&baseline=a\.out:/);
  await page.goto("about:blank");
  await page.goto(link);
  await expect(row(page, "work")).toContainText("+25");

  const downloading = page.waitForEvent("download");
  await button(page, "Save the profile").click();
  await button(page, "One HTML file, with this view").click();
  const file = testInfo.outputPath("report.html");
  await (await downloading).saveAs(file);
  await page.goto(pathToFileURL(file).href);
  await expect(side(page, "Before")).toContainText("a.out");
  await expect(row(page, "work")).toContainText("+25");
});

test("a refused file can be tried as another format, from either screen", async ({ page }) => {
  const padded = (name) => fileOf(name, "a\nb\nc\nd\nmain 30\n");
  expect(await chooseFiles(page, padded("first"))).toHaveProperty("error");
  await page.getByLabel("Know its format?").selectOption("folded");
  await button(page, "Try again").click();
  await expectOpen(page, "first");

  expect(await chooseFiles(page, padded("second"))).toHaveProperty("error");
  await page.getByLabel("Try as").selectOption("folded");
  await expectOpen(page, "second");
  expect(page.url()).toContain("format=folded");
});
