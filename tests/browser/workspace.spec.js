// One function's source, callers and instructions, also for a stripped program.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { built, serving } from "../node/command.js";
import { button, TINY } from "./site-support.js";
import {
  expect,
  fileOf,
  fixture,
  fixtureText,
  openExample,
  openProfile,
  rowsOf,
  test,
  viewerOf,
} from "./support.js";

const STRIPPED = fixture("stripped/mail.callgrind.gz");
const MAIL = fileOf("mail", built("mail"));

const tab = (viewer, name) => viewer.getByRole("tab", { name, exact: true }).click();
const panel = (viewer, name) => viewer.locator(`[data-name=${name}]`);
const chosenLine = (viewer) => panel(viewer, "source").locator("[aria-selected=true]");

async function add(page, name, files) {
  const choosing = page.waitForEvent("filechooser");
  await button(page, name).first().click();
  await (await choosing).setFiles(files);
}

/** Drops a folder, given its files' texts by their paths. A page cannot make the browser's own entries. */
const dropFolder = (target, files) =>
  target.evaluate((element, files) => {
    const leaves = Object.entries(files).map(([path, text]) => ({
      isFile: true,
      fullPath: `/${path}`,
      file: (take) => take(new File([text], path)),
    }));
    const folder = {
      isDirectory: true,
      createReader: () => ({ readEntries: (take) => take(leaves.splice(0)) }),
    };
    const dataTransfer = { types: ["Files"], files: [], items: [{ webkitGetAsEntry: () => folder }] };
    const event = new Event("drop", { bubbles: true, composed: true, cancelable: true });
    element.dispatchEvent(Object.assign(event, { dataTransfer }));
  }, files);

test("a stripped program's profile leads to its hot line, which lasts through a reload", async ({ page }) => {
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  const viewer = await openProfile(page, STRIPPED);
  await expect(viewer.locator(".findings li").first()).toContainText("Unnamed code in mail");
  expect(fetched.filter((url) => url.includes("proflens-binary"))).toEqual([]);
  await add(page, "Add binary", MAIL);
  await viewer
    .locator(".findings li", { hasText: /^\s*stir takes/ })
    .getByRole("button", { name: "Show in" })
    .click();
  await add(page, "Add files", fixture("programs/mail.c"));
  const expectHotLine = () => expect(chosenLine(viewer)).toContainText(/30\s*if \(code % 3 == 0\)/);
  await expectHotLine();
  await expect(chosenLine(viewer).locator(".hljs-keyword")).toHaveText("if");
  await expect(page).toHaveTitle(/mail\.callgrind\.gz with mail/);
  await expect(async () => {
    await page.reload();
    await expect(chosenLine(viewer)).toContainText("code % 3", { timeout: 3000 });
  }).toPass();

  await button(viewer, "Assembly").click();
  const jump = rowsOf(panel(viewer, "assembly")).filter({ hasText: "jumps 47,009 of 150,000 times" });
  await expect(jump.locator(".lanes")).toBeVisible();
  await expect(panel(viewer, "assembly")).toContainText("code = code * 5 + 1;");
  await rowsOf(panel(viewer, "callers"))
    .filter({ hasText: /postcode\s*mail\.c:40/ })
    .click();
  await button(viewer, "Source").click();
  await expect(chosenLine(viewer)).toContainText(/return stir.*→ stir ×300/s);
});

test("a binary can come with its profile, and its names go into the HTML file", async ({ page }, info) => {
  const profile = fileOf("massif.out", readFileSync(fixture("stripped/mail.massif.gz")));
  const viewer = await openProfile(page, [MAIL, profile]);
  await expect(viewer.locator(".legend")).toContainText("claim");
  const saving = page.waitForEvent("download");
  await button(viewer, "Save the profile").click();
  await viewer.getByRole("button", { name: /One HTML file/ }).click();
  await (await saving).saveAs(info.outputPath("report.html"));
  await page.goto(pathToFileURL(info.outputPath("report.html")).href);
  await expect(viewerOf(page).locator(".legend")).toContainText("claim");
});

test("a damaged binary is named, and the profile stays open", async ({ page }) => {
  const cut = fileOf("mail", built("mail").subarray(0, 5000));
  const viewer = await openProfile(page, STRIPPED);
  await page.locator("#files").setInputFiles(cut);
  await expect(viewer.getByRole("alert")).toContainText("mail is damaged or cut off");
  await page
    .locator("#files")
    .setInputFiles([cut, fileOf("massif.out", readFileSync(fixture("stripped/mail.massif.gz")))]);
  await expect(viewer.locator(".legend")).toContainText(/mail 0x/);
  await expect(viewer.getByRole("alert")).toContainText("mail is damaged or cut off");
});

test("the command brings the binary and the source by itself", async ({ page }, info) => {
  writeFileSync(info.outputPath("mail"), built("mail"));
  writeFileSync(info.outputPath("mail.c"), fixtureText("programs/mail.c"));
  const server = await serving([STRIPPED, "--no-open", "--port", "0"], { cwd: info.outputPath() });
  try {
    await page.goto(`${server.url}&view=lines`);
    await expect(chosenLine(viewerOf(page))).toContainText("code % 3");
  } finally {
    await server.stop();
  }
});

test("a laptop shows thirty whole lines, shades the hot ones and steps through them", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  const viewer = await openExample(page, "Callgrind");
  await viewer.getByRole("button", { name: "Show in Source" }).first().click();
  await dropFolder(panel(viewer, "hotLines"), { "shop/src/shop.cc": fixtureText("programs/shop.cc") });
  await expect(chosenLine(viewer)).toContainText("stock");
  const stage = panel(viewer, "source").locator(".stage");
  const wholeLines = (element) => {
    const [{ bottom }, heads, ...rows] = [element, ...element.querySelectorAll(".heads, .body .row")].map(
      (it) => it.getBoundingClientRect(),
    );
    return rows.filter((row) => row.top >= heads.bottom && row.bottom <= bottom).length;
  };
  await expect.poll(() => stage.evaluate(wholeLines)).toBeGreaterThanOrEqual(30);
  const shade = (row) => row.evaluate((it) => getComputedStyle(it).backgroundColor);
  const rowOf = (line) =>
    rowsOf(stage).filter({ has: page.locator(".gutter", { hasText: new RegExp(`^${line}$`) }) });
  expect(await shade(rowOf(143))).not.toBe(await shade(rowOf(138)));

  const cursor = () => stage.locator(".cursor .gutter");
  const first = await cursor().textContent();
  await stage.press("n");
  await expect.poll(async () => Number(await cursor().textContent())).toBeGreaterThan(Number(first));
  await stage.press("N");
  await expect(cursor()).toHaveText(first);
  expect(await viewer.locator(".marks i").count()).toBeGreaterThan(3);
});

test("a file that only has the same name is offered, and not shown", async ({ page }) => {
  const costs = [
    ["/build/net/util.c", "send", 50],
    ["/build/db/util.c", "query", 40],
    ["/rustc/1f/library/core/src/ptr/mod.rs", "read", 30],
  ].map(([file, name, cost]) => `fl=${file}\nfn=${name}\n1 ${cost}\n`);
  const viewer = await openProfile(page, fileOf("callgrind.out", `events: Ir\n${costs.join("")}`));
  // Also over another view, a folder does not close the profile.
  await dropFolder(viewer.getByRole("tabpanel"), {
    "app/db/util.c": "of_the_database",
    "store/mod.rs": "of_the_store",
  });
  await tab(viewer, "Source");
  const [source, pick] = [
    panel(viewer, "source"),
    (name) => rowsOf(panel(viewer, "hotLines")).filter({ hasText: name }).click(),
  ];
  await expect(button(viewer, "Show app/db/util.c")).toBeVisible();
  await expect(source).not.toContainText("of_the_database");
  await pick("query");
  await expect(source).toContainText("of_the_database");
  await pick("read");
  await expect(button(viewer, "Show store/mod.rs")).toBeVisible();
  await expect(source).not.toContainText("of_the_store");
  await button(viewer, "Show store/mod.rs").click();
  await expect(source).toContainText("of_the_store");
});

test("of two files of one name, a Massif profile shows either with its own lines", async ({ page }) => {
  const tree = "n2: 30 (heap)\n n0: 20 0x1: query (util.c:2)\n n0: 10 0x2: send (util.c:2)\n";
  const head = "desc: (none)\ncmd: a\ntime_unit: i\nsnapshot=0\ntime=1\nmem_heap_B=30\nmem_heap_extra_B=0\n";
  const viewer = await openProfile(
    page,
    fileOf("massif.out", `${head}mem_stacks_B=0\nheap_tree=peak\n${tree}`),
  );
  await dropFolder(viewer.getByRole("tabpanel"), {
    "app/db/util.c": "query() {\nof_the_database",
    "app/net/util.c": "send() {\nof_the_network",
  });
  await tab(viewer, "Source");
  const rows = rowsOf(panel(viewer, "source"));
  await viewer.getByLabel("Source file", { exact: true }).selectOption("app/db/util.c");
  await expect(rows.nth(1)).toContainText(/of_the_database/);
  await expect(rows.nth(1)).toContainText("20 B");
  await viewer.getByLabel("Source file", { exact: true }).selectOption("app/net/util.c");
  await expect(rows.nth(1)).toContainText(/of_the_network/);
  await expect(rows.nth(1)).toContainText("10 B");
});

test("source files that version 1 of their store holds are shown", async ({ page }) => {
  await page.evaluate(async () => {
    const opening = indexedDB.open("proflens-sources", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("sources").createIndex("saved", "saved");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const kept = {
      id: "1c2c1c9952a15796",
      saved: 1,
      files: [{ path: "src/a.c", blob: new Blob(["one\nkept_line\n"]) }],
    };
    opening.result.transaction("sources", "readwrite").objectStore("sources").put(kept, '[["tiny.out",44]]');
    opening.result.close();
  });
  const viewer = await openProfile(page, fileOf("tiny.out", TINY));
  await tab(viewer, "Source");
  await expect(chosenLine(viewer)).toContainText("kept_line");
});

test("a comparison's source has each line's change", async ({ page }) => {
  const run = (name, cost) => fileOf(name, `events: Ir\nfl=a.c\nfn=main\n1 30\nfn=work\n2 70\n3 ${cost}\n`);
  const viewer = await openProfile(page, [run("before.out", 10), run("after.out", 90)]);
  await tab(viewer, "Source");
  await add(page, "Add files", fileOf("a.c", "one\ntwo\nthree\n"));
  await expect(rowsOf(panel(viewer, "source")).nth(2)).toContainText(/three\s*10\s*90\s*\+80/);
});
