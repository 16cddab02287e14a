import { randomBytes } from "node:crypto";
import { button, expectOpen, goBack, goForward, serveFolder, stateOf, TINY } from "./site-support.js";
import { expect, fileOf, fixture, openExample, openProfile, test, viewerOf } from "./support.js";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const clipboardOf = (page) => page.evaluate(() => navigator.clipboard.readText());
const entriesOf = (page) => page.evaluate(() => history.length);
const searchOf = (page) => viewerOf(page).getByRole("searchbox").first();

/** Loads the page anew, as following a link from elsewhere does. */
async function visit(page, address) {
  await page.goto("about:blank");
  await page.goto(address);
}

// Frozen: links like these are in other people's hands. Add to them, and never edit one.
const PACKED = "H4sIAAAAAAACA0stS80rKbZS8CziSsuxTdRL5krLs81NzMzjMlQwNgBxyvOLsrmMFMwNuADRsHzrLAAAAA";
const VERSION_1 = [
  {
    link: `#v=1&data=tiny%20run.out:${PACKED}&view=top&metric=Ir&search=wo&selected=%7B%22name%22:%22work%22%7D`,
    name: "tiny run.out",
    state: { view: "top", metric: "Ir", search: "wo", selected: { name: "work" } },
  },
  {
    link: "#v=1&example=massif&view=heap&snapshot=3&zoom=%5B0,5000000%5D",
    name: "massif.out (example)",
    state: { view: "heap", snapshot: 3, zoom: [0, 5000000] },
  },
  {
    link: "#v=1&src=runs/a.out&src=runs/b.out&view=top&by=file&top=5&sort=name&ascending=true",
    name: "a.out and 1 more",
    state: { view: "top", by: "file", top: 5, sort: "name", ascending: true },
  },
  {
    link: "#v=1&src=runs/b.out&baseline=runs/a.out&against=0&swapped=true&shares=true&quantity=calls",
    name: "b.out vs a.out",
    state: { against: 0, swapped: true, shares: true, quantity: "calls" },
  },
  { link: "#src=runs/g++.out", name: "g++.out", state: {} },
];

for (const { link, name, state } of VERSION_1) {
  test(`a version 1 link opens ${name}`, async ({ page }) => {
    await page.route("**/runs/*.out", (route) => route.fulfill({ body: TINY }));
    await visit(page, `./${link}`);
    await expectOpen(page, name);
    expect(await stateOf(page)).toMatchObject(state);
  });
}

test("a link that cannot be opened says why, and stays in the address", async ({ page }) => {
  await page.route("**/page.out", (route) => route.fulfill({ body: "<!doctype html><p>Sign in" }));
  const problems = {
    "#v=2&src=a.out": /newer proflens/,
    "#v=one&src=a.out": /damaged/,
    "#src=missing.out": /404/,
    "#src=page.out": /HTML page/,
    "#src=": /empty src/,
    "#src=data:text/plain,a": /only http and https/,
    "#v=1&data=a.out:A": /cut short/,
    "#v=1&example=none": /no example/,
    "#v=1&recent=0123456789abcdef": /not kept in this browser/,
  };
  for (const [link, message] of Object.entries(problems)) {
    await page.goto(`./${link}`);
    await expect(page.getByRole("alert")).toContainText(message);
    expect(new URL(page.url()).hash).toBe(link);
  }
});

test("a profile on another origin opens if its host allows it, and its link is its address", async ({
  page,
}) => {
  const closed = await serveFolder(fixture("examples"));
  const open = await serveFolder(fixture("examples"), { "access-control-allow-origin": "*" });
  try {
    await page.goto(`./#src=${closed.url}massif.out`);
    await expect(page.getByRole("alert")).toContainText("CORS");
    await page.goto(`./#src=${open.url}massif.out`);
    await expectOpen(page, "massif.out");
    await button(page, "Copy link").click();
    await expect(page.getByRole("dialog")).toContainText("Copied");
    expect(await clipboardOf(page)).toContain(`#v=1&src=${open.url}massif.out`);
    expect(await clipboardOf(page)).toBe(page.url());
  } finally {
    closed.close();
    open.close();
  }
});

test("a slow download can be cancelled", async ({ page }) => {
  await page.route("**/slow.out", () => undefined);
  await page.goto("./#src=slow.out");
  await button(page, "Cancel").click();
  await expect(button(page, "Choose files")).toBeVisible();
  await expect(page.getByText("Downloading")).toHaveCount(0);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a click adds a history entry and so does a typed word; Back and reload restore each", async ({
  page,
}) => {
  const viewer = await openExample(page, "Massif");
  const before = await entriesOf(page);
  await viewer.getByRole("tab").nth(1).click();
  const { view } = await stateOf(page);
  await searchOf(page).pressSequentially("a b&c+");
  await expect(page).toHaveURL(/search=a%20b%26c%2B/);
  expect(await entriesOf(page)).toBe(before + 2);

  await page.reload();
  await expect(searchOf(page)).toHaveValue("a b&c+");
  await goBack(page);
  await expect(searchOf(page)).toHaveValue("");
  expect(await stateOf(page)).toMatchObject({ view });
  await goBack(page);
  await expect(viewer.getByRole("tab").first()).toHaveAttribute("aria-selected", "true");
  await goBack(page);
  await expect(button(page, "Choose files")).toBeVisible();
  await goForward(page);
  await expectOpen(page, "massif.out (example)");
});

test("small local files travel inside the link, once the user has been told", async ({ page, browser }) => {
  await page.evaluate(() => navigator.clipboard.writeText("untouched"));
  await openProfile(page, [fixture("callgrind/instructions.out.gz")]);
  await searchOf(page).fill("main");
  await button(page, "Copy link").click();
  await expect(page.getByRole("dialog")).toContainText("travels inside this link, compressed");
  expect(await clipboardOf(page)).toBe("untouched");
  await button(page, "Close").click();

  await openProfile(page, [fileOf("t:a.out-01", TINY), fileOf("t:a.out-02", TINY)]);
  await searchOf(page).fill("work");
  await button(page, "Copy link").click();
  await button(page, "Copy").click();
  await expect(page.getByRole("dialog")).toContainText("Copied");
  const elsewhere = await browser.newPage();
  await elsewhere.goto(await clipboardOf(page));
  await expectOpen(elsewhere, "t:a.out-01 and 1 more");
  await expect(searchOf(elsewhere)).toHaveValue("work");
  await expect(viewerOf(elsewhere).getByRole("row", { name: /work/ }).first()).toContainText("140");
  await elsewhere.close();
});

test("a large local file gets no link, but the way to share it", async ({ page }) => {
  const noise = randomBytes(80_000).toString("hex").replace(/.{80}/g, "# $&\n");
  await openProfile(page, fileOf("large.out", TINY + noise));
  await button(page, "Copy link").click();
  await expect(page.getByRole("dialog")).toContainText("too large to travel inside a link");
  await expect(button(page, "Copy")).toBeHidden();
  await button(page, "Save as HTML").click();
  await expect(viewerOf(page).locator("#save").getByRole("listitem")).toHaveText(["large.out"]);
  const save = button(page, "One HTML file, with this view");
  const [file] = await Promise.all([page.waitForEvent("download"), save.click()]);
  expect(file.suggestedFilename()).toBe("large.out.html");
});

test("a link opens with the punctuation that follows it in a sentence", async ({ page }) => {
  await page.goto("./#v=1&view=tree&example=callgrind).");
  await expect(page.getByRole("tab", { name: "Call tree" })).toHaveAttribute("aria-selected", "true");
});
