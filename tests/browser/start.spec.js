import { copyFileSync } from "node:fs";
import { button } from "./site-support.js";
import {
  chooseFiles,
  expect,
  fileOf,
  fixture,
  fixtureText,
  openExample,
  openProfile,
  outcomeOf,
  test,
  viewerOf,
} from "./support.js";

const MASSIF = "examples/massif.out";
const LIGHT = "rgb(255, 255, 255)";
const DARK = "rgb(20, 23, 28)";

const headline = (page) => page.getByRole("heading", { name: "See where the time and memory go" });

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+V");
}

/** Drags paths over the page as a file manager would, and returns the steps that can follow. */
async function dragIn(page, files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  const send = (type, x = 20) => session.send("Input.dispatchDragEvent", { type, x, y: 400, data });
  await send("dragEnter");
  await send("dragOver");
  return { drop: () => send("drop"), leave: () => send("dragOver", -20) };
}

for (const [format, file] of Object.entries({
  Massif: "massif.out",
  Callgrind: "callgrind.out",
  DTrace: "dtrace.txt",
})) {
  test(`the ${format} example opens with one click`, async ({ page }) => {
    await expect(await openExample(page, format)).toBeVisible();
    await expect(headline(page)).toBeHidden();
    await expect(page).toHaveTitle(`${file} (example) · proflens`);
  });
}

test("an example that cannot be downloaded says so", async ({ page }) => {
  await page.route("**/*.out", (route) => route.fulfill({ status: 404 }));
  await button(page, "Open example: Massif").click();
  await expect(page.getByRole("alert")).toContainText("massif.out could not be downloaded");
});

test("a chosen file fills the window under the bar, and nothing is uploaded", async ({ page, baseURL }) => {
  await expect(page.getByText("Nothing is uploaded.")).toBeVisible();
  const requests = [];
  page.context().on("request", (request) => requests.push(`${request.method()} ${request.url()}`));

  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    button(page, "Choose files").click(),
  ]);
  expect(chooser.isMultiple()).toBe(true);
  expect(await outcomeOf(page, () => chooser.setFiles(fixture(MASSIF)))).toEqual({ loaded: true });

  const bar = await page.locator("body > header").boundingBox();
  expect(await viewerOf(page).boundingBox()).toEqual({
    x: 0,
    y: bar.height,
    width: 1280,
    height: 800 - bar.height,
  });
  expect(
    requests.filter(
      (request) => !request.startsWith(`GET ${baseURL}assets/`) && !request.startsWith("GET blob:"),
    ),
  ).toEqual([]);
});

test("files dropped anywhere open together", async ({ page }, testInfo) => {
  const threads = ["callgrind.out-02", "callgrind.out-01"].map((name) => testInfo.outputPath(name));
  for (const thread of threads) copyFileSync(fixture("examples/callgrind.out"), thread);
  const drag = await dragIn(page, threads);
  await expect(page.getByText("Drop to open")).toBeVisible();
  expect(await outcomeOf(page, drag.drop)).toEqual({ loaded: true });
  await expect(page.getByText("Drop to open")).toBeHidden();
  await expect(page).toHaveTitle("callgrind.out-01 and 1 more · proflens");
});

test("a drag that leaves the window uncovers the page", async ({ page }) => {
  const drag = await dragIn(page, [fixture(MASSIF)]);
  await expect(page.getByText("Drop to open")).toBeVisible();
  await drag.leave();
  await expect(page.getByText("Drop to open")).toBeHidden();
});

test("an element that takes drops itself is neither covered nor overruled", async ({ page }) => {
  await page.evaluate(() => {
    const target = document.createElement("div");
    target.toggleAttribute("data-accepts-drops");
    target.style.cssText = "position: fixed; inset: 0";
    target.addEventListener("drop", (event) => {
      event.preventDefault();
      window.dropped = event.dataTransfer.files[0].name;
    });
    const host = document.body.appendChild(document.createElement("div"));
    host.attachShadow({ mode: "open" }).append(target);
  });
  const drag = await dragIn(page, [fixture(MASSIF)]);
  await expect(page.getByText("Drop to open")).toBeHidden();
  await drag.drop();
  await expect.poll(() => page.evaluate(() => window.dropped)).toBe("massif.out");
  await expect(headline(page)).toBeVisible();
});

test("a dropped folder gives its profiles, or says that it has none", async ({ page }) => {
  await (await dragIn(page, [fixture("programs")])).drop();
  await expect(page.getByRole("alert")).toContainText("None of these files is a profile");
  await (await dragIn(page, [fixture("runs")])).drop();
  await expect(page.getByRole("group", { name: "12 files, read as" })).toBeVisible();
});

test("Ctrl+V opens the clipboard's text", async ({ page }) => {
  expect(await outcomeOf(page, () => paste(page, fixtureText(MASSIF)))).toEqual({ loaded: true });
  await expect(page).toHaveTitle("Pasted text · proflens");
});

test("the paste box holds its text until it is submitted", async ({ page }) => {
  const text = fixtureText("examples/dtrace.txt");
  await button(page, "Paste text").click();
  await paste(page, text);
  await expect(page.getByRole("textbox", { name: "Profile text" })).toHaveValue(text);
  await expect(viewerOf(page)).toBeHidden();
  expect(await outcomeOf(page, () => button(page, "Open text").click())).toEqual({ loaded: true });
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("a first file that fails shows its error on the start screen", async ({ page }) => {
  const { error } = await chooseFiles(page, fileOf("empty.out", ""));
  expect(error).toMatch(/empty/i);
  await expect(headline(page)).toBeVisible();
  await expect(page.getByRole("alert")).toHaveText(error);

  await openProfile(page, fixture(MASSIF));
  await button(page, "proflens").click();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("an open profile outlasts a failed file and a visit to the start screen", async ({ page }) => {
  const viewer = await openProfile(page, fixture(MASSIF));
  expect(await chooseFiles(page, fileOf("empty.out", ""))).toHaveProperty("error");
  await expect(viewer).toBeVisible();

  await button(page, "proflens").click();
  await expect(viewer).toBeHidden();
  await button(page, "Back to massif.out").click();
  await expect(viewer).toBeVisible();
  await expect(page).toHaveTitle("massif.out · proflens");
});

test("each recording command is copied as one line", async ({ page }) => {
  const commands = {
    Massif: "valgrind --tool=massif ./app",
    Callgrind: "valgrind --tool=callgrind ./app",
    DTrace: "sudo dtrace -o dtrace.txt -c ./app -n 'profile-997 /pid == $target/ { @[ustack()] = count(); }'",
  };
  for (const [format, command] of Object.entries(commands)) {
    await button(page, `Copy the ${format} command`).click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(command);
  }
});

test("the theme follows the system until it is switched, and the switch is remembered", async ({ page }) => {
  const body = page.locator("body");
  await expect(body).toHaveCSS("background-color", LIGHT);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(body).toHaveCSS("background-color", DARK);

  await button(page, "Switch to the light theme").click();
  await page.reload();
  await expect(body).toHaveCSS("background-color", LIGHT);
  await expect(viewerOf(page)).toHaveAttribute("theme", "light");

  await button(page, "Switch to the dark theme").click();
  await expect(viewerOf(page)).toHaveAttribute("theme", "auto");
});

test("a theme stored as version 1 is still read", async ({ page }) => {
  await page.evaluate(() => localStorage.setItem("proflens.theme.v1", "dark"));
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", DARK);
});

test("nothing scrolls sideways at 360 px", async ({ page }) => {
  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  await page.setViewportSize({ width: 360, height: 640 });
  expect(await width()).toBe(360);
  await openProfile(page, fileOf(`${"a-long-name-".repeat(10)}.out`, fixtureText(MASSIF)));
  expect(await width()).toBe(360);
  await button(page, "proflens").click();
  expect(await width()).toBe(360);
});

test("the page has no inline script or style", async ({ request }) => {
  const html = await (await request.get("./")).text();
  expect(html).toContain("<proflens-viewer");
  expect(html).not.toMatch(/<style|\sstyle=|\son[a-z]+=|<script(?![^>]*\ssrc=)|["']data:/);
});
