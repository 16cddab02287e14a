// Record, read, edit and record again.
import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { proflens, serving } from "../node/command.js";
import { build, EDITED, lacksValgrind } from "../node/recording.js";
import { button } from "./site-support.js";
import { chooseFiles, expect, fileOf, openProfile, outcomeOf, rowsOf, test, viewerOf } from "./support.js";

const profileOf = (lines, folder = "/src") =>
  `version: 1\ncmd: ./app\nevents: Ir\nfl=${folder}/a.c\nfn=work\n${lines}\n`;
const listing = (page) => rowsOf(viewerOf(page).getByRole("grid", { name: /\.c$/ }));
const showSource = (page) => viewerOf(page).getByRole("tab", { name: "Source", exact: true }).click();

/** Each file is `[name, text, days ago]`. */
function written(...files) {
  return files.map(([name, text, days = 0]) => {
    const [file, date] = [test.info().outputPath(name), new Date(Date.now() - days * 86_400_000)];
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
    utimesSync(file, date, date);
    return file;
  });
}

test("the open page follows a second run, keeps its view, and shows the edit", async ({ page }) => {
  test.skip(lacksValgrind);
  const cwd = path.dirname(written(["app.c", ""])[0]);
  build(cwd);
  const { url, stop } = await serving(["run", "--open", "--no-open", "--port=0", "./app"], { cwd });
  try {
    await page.goto(url.href);
    await showSource(page);
    await expect(listing(page).filter({ hasText: "add_up(300000)" })).toContainText("16");
    build(cwd, EDITED);
    expect(proflens(["run", "./app"], { cwd }).status).toBe(0);
    await expect(listing(page).filter({ hasText: "add_up(300000)" })).toContainText("17");
    await button(page, "Compare with it").click();
    await expect(listing(page).filter({ hasText: "add_up(900000)" })).toContainText(/\+18.*\+5\.4M/s);
    await expect(viewerOf(page).locator(".warning")).toHaveCount(0);
  } finally {
    await stop();
  }
});

test("a served file that is written again is offered for comparison, once it is whole", async ({ page }) => {
  const whole = (cost) =>
    `# callgrind format\ncreator: callgrind-3.19.0\n${profileOf(`1 ${cost}`)}totals: ${cost}\n`;
  const [file] = written(["callgrind.out", whole(100), 1]);
  const { url, stop } = await serving([file, "--no-open", "--port=0"]);
  try {
    await page.goto(url.href);
    await page.waitForResponse(/next\.json/);
    writeFileSync(file, whole(150).slice(0, -14));
    await page.waitForResponse(/next\.json/);
    writeFileSync(file, whole(150));
    await button(page, "Compare with it").click();
    await expect(viewerOf(page)).toContainText("+50, +50.0%");
    await expect(viewerOf(page).locator(".side .role")).toHaveCount(4);
  } finally {
    await stop();
  }
});

test("files that arrive together are sorted out, and an edit on disk loses nothing", async ({ page }) => {
  const [first, source] = written(
    ["1/callgrind.out", profileOf("1 50\n2 40"), 2],
    ["a.c", "first\nlast\n", 3],
  );
  await openProfile(page, [first, source, ...written(["Makefile", "all:\n"])]);
  await showSource(page);
  await expect(listing(page)).toHaveText([/first/, /last/]);
  written(["a.c", "new\nfirst\nlast\n", 1]);
  await button(page, "Save the profile").click();
  await page.getByLabel("Include the source").check();
  await Promise.all([page.waitForEvent("download"), button(page, "One HTML file, with this view").click()]);

  await chooseFiles(page, written(["2/callgrind.out", profileOf("1 7\n2 50\n3 45")]));
  await button(page, "Compare with it").click();
  await expect(viewerOf(page).locator(".sides")).toBeVisible();
  await showSource(page);
  await expect(viewerOf(page).getByRole("note")).toContainText("may have been edited");
  await page.locator("input[type=file]").setInputFiles(source);
  await expect(listing(page)).toHaveText([/\+1\s*new.*\+7/s, /2\s*first\s+50\s+50\s+0/, /3\s*last.*\+5/s]);
});

test("a profile that is dropped on the Source view opens, and another project's is not offered", async ({
  page,
}) => {
  await openProfile(page, fileOf("callgrind.out", profileOf("1 50", "/other")));
  await showSource(page);
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "callgrind.out"));
    return transfer;
  }, profileOf("1 777"));
  await outcomeOf(page, () => viewerOf(page).locator(".view").dispatchEvent("drop", { dataTransfer }));
  await expect(viewerOf(page)).toContainText("777");
  await chooseFiles(page, fileOf("callgrind.out", profileOf("1 51", "/other")));
  await button(page, "Compare with it").click();
  await expect(viewerOf(page)).toContainText("+1, +2.0%");
});

test("runs that are named by their commits go by their dates, and unproven processes are asked about", async ({
  page,
}) => {
  const names = ["f3a9c1e", "0b77d2a", "9e410cc"];
  await openProfile(page, written(...names.map((name, at) => [`${name}.out`, profileOf("1 50"), 9 - at])));
  await expect(rowsOf(page.locator("[data-name=runs]"))).toHaveText(names.map((name) => new RegExp(name)));
  await chooseFiles(
    page,
    written(
      ...[7, 8, 9].map((id) => [`callgrind.out.${id}0${id}`, `pid: ${id}0${id}\n${profileOf("1 50")}`]),
    ),
  );
  await button(page, "Show as processes").click();
  await expect(button(page, "Processes")).toHaveAttribute("aria-pressed", "true");
});
