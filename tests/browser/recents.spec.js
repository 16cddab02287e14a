import { rmSync, writeFileSync } from "node:fs";
import { button, expectOpen, goBack, stateOf, TINY } from "./site-support.js";
import { expect, fileOf, openProfile, test, viewerOf } from "./support.js";

const sectionOf = (page) => page.getByRole("region", { name: "Recent profiles" });
const namesOf = (page) => sectionOf(page).locator(".recent-name");
const searchOf = (page) => viewerOf(page).getByRole("searchbox").first();
const goHome = (page) => button(page, "proflens").click();

// Frozen: users' browsers hold this. Add a sample for each new version, and never edit one.
const VERSION_1 = {
  entries: [
    {
      version: 1,
      id: "00000000000000a1",
      name: "kept.out",
      opened: 1767225600000,
      files: [{ role: "profile", name: "kept.out", size: 26 }],
      state: { view: "top", search: "old" },
    },
  ],
  blobs: [[["00000000000000a1", "profile", 0], "events: Ir\nfn=old_fn\n1 42\n"]],
};

/** Replaces the database, with none of the site's code. */
async function plant(page, { entries, blobs }, version = 1) {
  await expect(page.locator("#recent-note")).not.toBeEmpty();
  await page.evaluate(
    ([entries, blobs, version]) =>
      new Promise((resolve) => {
        indexedDB.deleteDatabase("proflens");
        const request = indexedDB.open("proflens", version);
        request.onupgradeneeded = () => {
          const entryStore = request.result.createObjectStore("entries", { keyPath: "id" });
          const blobStore = request.result.createObjectStore("blobs");
          for (const entry of entries) entryStore.put(entry);
          for (const [key, text] of blobs) blobStore.put(new Blob([text]), key);
        };
        request.onsuccess = () => resolve(request.result.close());
      }),
    [entries, blobs, version],
  );
  await page.reload();
}

/** The entries, and the keys of the blobs. */
const storedIn = (page) =>
  page.evaluate(
    () =>
      new Promise((resolve) => {
        indexedDB.open("proflens").onsuccess = ({ target: { result: database } }) => {
          const transaction = database.transaction(["entries", "blobs"]);
          const entries = transaction.objectStore("entries").getAll();
          const keys = transaction.objectStore("blobs").getAllKeys();
          transaction.oncomplete = () => resolve({ entries: entries.result, keys: keys.result });
          database.close();
        };
      }),
  );

test("a local file and its view survive reload, Back and the file's deletion", async ({ page }, testInfo) => {
  const file = testInfo.outputPath("first.out");
  writeFileSync(file, TINY);
  await openProfile(page, file);
  await openProfile(page, file);
  await searchOf(page).fill("work");
  await expect
    .poll(async () => (await storedIn(page)).entries)
    .toMatchObject([{ state: { search: "work" } }]);
  rmSync(file);

  await page.reload();
  await expectOpen(page, "first.out");
  await expect(searchOf(page)).toHaveValue("work");
  await openProfile(page, fileOf("second.out", TINY));
  await expect(searchOf(page)).toHaveValue("");
  await goBack(page);
  await expectOpen(page, "first.out");
  await expect(searchOf(page)).toHaveValue("work");
  await goHome(page);
  await expect(namesOf(page)).toHaveText(["first.out", "second.out"]);
});

test("a version 1 store is read", async ({ page }) => {
  await plant(page, VERSION_1);
  await page.getByRole("button", { name: /^kept\.out/ }).click();
  await expectOpen(page, "kept.out");
  expect(await stateOf(page)).toMatchObject({ view: "top", search: "old" });
  await expect(viewerOf(page).getByRole("row", { name: /old_fn/ })).toContainText("42");

  await page.evaluate(() => localStorage.setItem("proflens.recents.v1", "off"));
  await goHome(page);
  await expect(sectionOf(page)).toContainText("are not kept");
});

test("a later version of the database is reported and left alone", async ({ page }) => {
  await plant(page, VERSION_1, 2);
  await expect(sectionOf(page)).toContainText("A newer proflens");
  await openProfile(page, fileOf("new.out", TINY));
  await expect(page.locator("#notices")).toContainText(/new\.out was not kept.*newer proflens/);
  expect((await storedIn(page)).entries).toEqual(VERSION_1.entries);
});

test("the oldest entries make room, by count and by bytes, but never one of a later version", async ({
  page,
}) => {
  const later = { version: 2, id: "later", name: "later.out", opened: 0 };
  const entry = (index, size) => ({
    ...VERSION_1.entries[0],
    id: `e${index}`,
    name: `e${index}`,
    opened: 100 - index,
    files: [{ role: "profile", name: "e", size }],
  });
  for (const [size, kept] of [
    [1, 9],
    [200 << 20, 2],
  ]) {
    const entries = Array.from({ length: 10 }, (_, index) => entry(index, size));
    await plant(page, { entries: [...entries, later], blobs: [[["e9", "unknown role", 0], "x"]] });
    await openProfile(page, fileOf("new.out", TINY));
    await goHome(page);
    const names = entries.slice(0, kept).map(({ name }) => name);
    await expect(namesOf(page)).toHaveText(["new.out", ...names, "later.out"]);
    await expect(page.getByRole("button", { name: /later\.out Needs a newer proflens/ })).toBeDisabled();
    expect((await storedIn(page)).keys).toHaveLength(1);
  }
});

test("of the outsize entries only the latest stays, and it crowds out no other", async ({ page }) => {
  const entries = [900, 200, 300, 200].map((mebibytes, index) => ({
    ...VERSION_1.entries[0],
    id: `e${index}`,
    name: `e${index}`,
    opened: 100 - index,
    files: [{ role: "profile", name: "e", size: mebibytes << 20 }],
  }));
  await plant(page, { entries, blobs: [] });
  await openProfile(page, fileOf("new.out", TINY));
  await goHome(page);
  await expect(namesOf(page)).toHaveText(["new.out", "e0", "e1", "e3"]);
});

test("entries can be removed, and the list switched off", async ({ page }) => {
  const hostile = "<img src=x onerror=alert(1)>";
  await openProfile(page, fileOf("a.out", TINY));
  await openProfile(page, fileOf(hostile, TINY));
  await goHome(page);
  await expect(namesOf(page)).toHaveText([hostile, "a.out"]);
  await button(page, "Remove a.out").click();
  await expect(namesOf(page)).toHaveText([hostile]);
  expect((await storedIn(page)).keys).toHaveLength(1);

  await button(page, "Remove all and turn off").click();
  await expect(button(page, "Turn on")).toBeVisible();
  await page.reload();
  await openProfile(page, fileOf("b.out", TINY));
  await openProfile(page, fileOf("c.out", TINY));
  await goBack(page);
  await expectOpen(page, "b.out");
  expect(await storedIn(page)).toEqual({ entries: [], keys: [] });
});

test("a profile has its history entry once it is shown, however slow its id is to read", async ({ page }) => {
  await page.evaluate(() => {
    const { arrayBuffer } = Blob.prototype;
    Blob.prototype.arrayBuffer = function () {
      return new Promise((resolve) => setTimeout(resolve, 2000)).then(() => arrayBuffer.call(this));
    };
  });
  await openProfile(page, fileOf("a.out", TINY));
  await openProfile(page, fileOf("b.out", TINY));
  await goBack(page);
  await expectOpen(page, "a.out");
});

test("a full store costs a notice, not the profile", async ({ page, baseURL }) => {
  const session = await page.context().newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(baseURL).origin, quotaSize: 1 });
  await page.reload();
  await openProfile(page, fileOf("a.out", TINY + "# padding\n".repeat(100_000)));
  await expect(page.locator("#notices")).toContainText(/a\.out was not kept.*storage is full/);
  await expectOpen(page, "a.out");
  expect(await storedIn(page)).toEqual({ entries: [], keys: [] });
});

test("a forbidden store costs a notice, not the profile", async ({ page }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied.", "SecurityError");
    };
    for (const name of ["indexedDB", "localStorage"]) Object.defineProperty(window, name, { get });
  });
  await page.reload();
  await openProfile(page, fileOf("a.out", TINY));
  await expect(page.locator("#notices")).toContainText(/a\.out was not kept.*does not let this site store/);
  await expectOpen(page, "a.out");
});
