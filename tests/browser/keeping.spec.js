// The ways in which a profile could be lost.
import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { button, expectOpen, goBack, TINY } from "./site-support.js";
import {
  chooseFiles,
  expect,
  fileOf,
  fixtureText,
  openProfile,
  outcomeOf,
  rowsOf,
  test,
  viewerOf,
} from "./support.js";

const entries = (page) => page.locator("#recent-list .recent-name");
const home = (page) => button(page, "proflens").click();

function record(file, text, second) {
  writeFileSync(file, text);
  utimesSync(file, 1e9 + second, 1e9 + second);
  return file;
}

for (const [size, padding] of [
  ["small", 0],
  ["large", 9 << 20],
]) {
  test(`a ${size} profile outlives its overwritten file, and is offered for comparing`, async ({
    page,
  }, info) => {
    const [file, comment] = [info.outputPath("callgrind.out"), "# padding\n".repeat(padding / 10)];
    const viewer = await openProfile(page, record(file, TINY + comment, 0));
    await home(page);
    await expect(entries(page)).toHaveCount(1);
    await page.locator("#resume").click();
    record(file, TINY.replace("70", "700") + comment, 60);

    await viewer.getByRole("button", { name: "Save the profile" }).click();
    const saving = page.waitForEvent("download");
    await button(page, "One HTML file, with this view").click();
    expect(readFileSync(await (await saving).path()).length).toBeGreaterThan(100_000);
    await button(page, "Copy link").click();
    await expect(page.getByRole("dialog")).toContainText(/travel/);
    await button(page, "Close").click();

    await openProfile(page, file);
    await expect(rowsOf(viewer).first()).toContainText("700");
    await button(page, "Compare with it").click();
    await expect(rowsOf(viewer).first()).toContainText("+630");
    await outcomeOf(page, () => goBack(page));
    expect(await outcomeOf(page, () => goBack(page))).toEqual({ loaded: true });
    await expect(viewer.locator(".facts")).toContainText("100 instructions");
  });
}

test("removing a recent profile removes one, and can be undone", async ({ page }) => {
  for (const name of ["a", "b", "c", "d"]) await openProfile(page, fileOf(name, `${TINY}fn=${name}\n1 1\n`));
  await home(page);
  await button(page, "Remove d").dblclick({ delay: 60 });
  await expect(entries(page)).toHaveText(["c", "b", "a"]);
  await button(page, "Remove c").press("Enter");
  await expect(entries(page)).toHaveText(["b", "a"]);
  await expect(page.locator(".recent-open").first()).toBeFocused();
  await button(page, "Undo").click();
  await expect(entries(page)).toHaveText(["c", "b", "a"]);
  await button(page, "Remove all and turn off").click();
  await expect(entries(page)).toHaveCount(0);
  await button(page, "Undo").click();
  await expect(entries(page)).toHaveText(["c", "b", "a"]);
  await page.keyboard.press("Control+z");
  await expect(entries(page)).toHaveText(["d", "c", "b", "a"]);
  await page.reload();
  await entries(page).nth(1).click();
  await expectOpen(page, "c");
});

test("the same bytes are listed once, from another tab or pasted again", async ({ page, context }, info) => {
  const other = await context.newPage();
  await other.goto(page.url());
  await openProfile(page, record(info.outputPath("a.out"), TINY, 0));
  await home(page);
  await expect(entries(page)).toHaveCount(1);
  await openProfile(other, record(info.outputPath("a.out"), TINY, 60));
  for (let times = 0; times < 2; times++) {
    await home(other);
    await other.locator("#paste").click();
    await other.getByLabel("Profile text").fill(TINY);
    await outcomeOf(other, () => other.locator("#paste-form .primary").click());
  }
  await home(other);
  await expect(entries(other)).toHaveText(["Pasted text", "a.out"]);
});

test("a link that was cut short says so, wherever the cut is", async ({ page }) => {
  const data = gzipSync(fixtureText("examples/massif.out")).toString("base64url");
  const cuts = [9, 10, 3001, data.length - 4].map((length) => data.slice(0, length));
  for (const rest of [...cuts, `${data}&selected={"name":"loa`]) {
    await page.goto("about:blank");
    await page.goto(`./#v=1&data=m.out:${rest}`);
    await expect(page.getByText("This link was cut short")).toBeVisible();
  }
});

test("a slow link covers the last profile, and says what it waits for", async ({ page }) => {
  await openProfile(page, fileOf("a.out", TINY));
  let answer;
  await page.context().route("**/slow.out", (route) => (answer = () => route.fulfill({ body: TINY })));
  await page.evaluate(() => (location.hash = "#src=slow.out"));
  await expect(page.getByText("Downloading slow.out…")).toBeVisible();
  await expect.poll(() => answer).toBeDefined();
  await answer();
  await expectOpen(page, "slow.out");
  await expect(page.locator("#waiting")).toBeHidden();
});

test("an error goes when the user moves on", async ({ page }) => {
  await openProfile(page, fileOf("a.out", TINY));
  await chooseFiles(page, fileOf("diary.txt", "Dear diary,"));
  await expect(viewerOf(page).getByRole("alert")).toContainText("diary.txt");
  await home(page);
  await page.locator("#resume").click();
  await expectOpen(page, "a.out");
  await expect(viewerOf(page).getByRole("alert")).toHaveCount(0);
});
