import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { button, goBack, stateOf, TINY } from "./site-support.js";
import { expect, fileOf, openProfile, outcomeOf, test as base, viewerOf } from "./support.js";

/** Notes in `window.calls` what the page asks of its workers. */
const test = base.extend({
  context: async ({ context }, use) => {
    await context.addInitScript(() => {
      const { postMessage } = Worker.prototype;
      window.calls = [];
      window.loads = 0;
      addEventListener("proflens-load", () => window.loads++);
      Worker.prototype.postMessage = function (call, transfer) {
        // The start screen rehearses on the examples.
        if (!call.args[0]?.name?.endsWith("(example)")) window.calls.push(call.method);
        postMessage.call(this, call, transfer);
      };
    });
    await use(context);
  },
});

/** Writes a trace of 9 MB, always with the same date. Its longest call is in the middle of the file. */
function writeTrace(name, longest = "slow_call") {
  const events = Array.from({ length: 140_000 }, (_, at) => {
    const [name, tid, dur] =
      at === 70_000 ? [longest, 9, 2e6] : [`function_${at % 50}`, at % 4, 1 + (at % 7)];
    return JSON.stringify({ ph: "X", pid: 1, tid, ts: at * 10, dur, name });
  });
  const file = test.info().outputPath(longest, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `{"traceEvents":[${events.join(",\n")}]}`);
  utimesSync(file, 1e9, 1e9);
  return file;
}

/** How the profiles since the last time were read: "parsed" or "restored" for each attempt. */
const readingsOf = (page) =>
  page.evaluate(() =>
    window.calls.splice(0).flatMap((call) => ({ pushBlob: "parsed", restoreIndex: "restored" })[call] ?? []),
  );

/** The stored blobs' keys, without the ids. */
const storedIn = (page) =>
  page.evaluate(
    () =>
      new Promise((resolve) => {
        indexedDB.open("proflens").onsuccess = ({ target: { result: database } }) => {
          const keys = database.transaction("blobs").objectStore("blobs").getAllKeys();
          keys.onsuccess = () => resolve(keys.result.map((key) => key.slice(1).join(" ")).sort());
          database.close();
        };
      }),
  );

/** The first line and the digest of the open profile's index. `damage` first spoils the stored copy. */
const indexIn = (page, damage) =>
  page.evaluate(async (damage) => {
    const resultOf = (request) =>
      new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await resultOf(indexedDB.open("proflens"));
    const blobs = () => database.transaction("blobs", "readwrite").objectStore("blobs");
    const key = [new URLSearchParams(location.hash.slice(1)).get("recent"), "index", "profile"];
    let bytes = new Uint8Array((await (await resultOf(blobs().get(key)))?.arrayBuffer()) ?? 0);
    if (damage === "another build") bytes[5] ^= 1;
    if (damage === "a changed byte") bytes[bytes.length - 1000] ^= 1;
    if (damage === "a missing end") bytes = bytes.subarray(0, -1000);
    if (damage) await resultOf(blobs().put(damage === "no blob" ? 7 : new Blob([bytes]), key));
    database.close();
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).join();
    return { stamp: new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(10))), digest };
  }, damage);

const INDEXED = ["index profile", "profile 0"];

async function openAndIndex(page, file) {
  await openProfile(page, file);
  expect(await readingsOf(page)).toEqual(["parsed"]);
  await expect.poll(() => storedIn(page)).toEqual(INDEXED);
}

async function reload(page) {
  await page.reload();
  await page.waitForFunction(() => window.loads > 0);
}

/** The text of the table of functions. */
async function resultsOf(page) {
  await viewerOf(page).evaluate((viewer) => (viewer.state = { ...viewer.state, view: "top" }));
  const panel = viewerOf(page).locator(".view-top");
  await expect(panel).toContainText(/function_|_call/);
  return panel
    .getByRole("row")
    .filter({ hasText: /_/ })
    .allInnerTexts()
    .then((rows) => rows.slice(0, 10));
}

test("a large profile is parsed once, however it is opened again", async ({ page }) => {
  const file = writeTrace("big.json");
  await openAndIndex(page, file);
  const results = await resultsOf(page);
  expect(results[0]).toContain("slow_call");
  const expectRestored = async () => {
    expect(await readingsOf(page)).toEqual(["restored"]);
    expect(await resultsOf(page)).toEqual(results);
  };

  await openProfile(page, fileOf("small.out", TINY));
  await readingsOf(page);
  await outcomeOf(page, () => goBack(page));
  await expectRestored();
  await reload(page);
  await expectRestored();
  await page.goto("./");
  await outcomeOf(page, () => page.getByRole("button", { name: /^big\.json/ }).click());
  await expectRestored();
  await openProfile(page, file);
  await expectRestored();
  // The small one has no index, and the large one's was not made again.
  expect(await storedIn(page)).toEqual([...INDEXED, "profile 0"]);
  expect(await page.evaluate(() => window.calls)).not.toContain("saveIndex");
});

test("a stale or damaged index is silently rebuilt", async ({ page }) => {
  await openAndIndex(page, writeTrace("big.json"));
  const [results, index] = [await resultsOf(page), await indexIn(page)];
  for (const [damage, readings] of Object.entries({
    "another build": ["parsed"],
    "a changed byte": ["restored", "parsed"],
    "a missing end": ["restored", "parsed"],
    "no blob": ["parsed"],
  })) {
    await indexIn(page, damage);
    await reload(page);
    expect(await readingsOf(page), damage).toEqual(readings);
    expect(await resultsOf(page)).toEqual(results);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await expect.poll(() => indexIn(page).catch(() => "not a blob yet")).toEqual(index);
  }
});

test("a file with the same name, size, date and ends gets neither the other's index nor its bytes", async ({
  page,
}) => {
  await openAndIndex(page, writeTrace("big.json"));
  const [{ hash }, index] = [new URL(page.url()), await indexIn(page)];
  await openProfile(page, writeTrace("big.json", "late_call"));
  expect(await readingsOf(page)).toEqual(["parsed"]);
  await expect
    .poll(() => indexIn(page))
    .toEqual({ ...index, digest: expect.not.stringMatching(index.digest) });
  expect(new URL(page.url()).hash).toBe(hash);
  expect((await resultsOf(page))[0]).toContain("late_call");
  for (const damage of [undefined, "another build"]) {
    await indexIn(page, damage);
    await reload(page);
    expect((await resultsOf(page))[0]).toContain("late_call");
  }
});

test("an index serves only the format that it was read as", async ({ page }) => {
  await openAndIndex(page, writeTrace("big.json"));
  await viewerOf(page).evaluate((viewer) => (viewer.state = { format: "trace-event" }));
  await expect.poll(async () => (await indexIn(page)).stamp).toContain("trace-event");
  expect(await readingsOf(page)).toEqual(["parsed"]);
  await reload(page);
  expect(await readingsOf(page)).toEqual(["restored"]);
  expect(await stateOf(page)).toMatchObject({ format: "trace-event" });
});

test("both sides of a comparison get an index", async ({ page }) => {
  await openProfile(page, [writeTrace("before.json"), writeTrace("after.json", "late_call")]);
  await expect.poll(() => storedIn(page)).toEqual(["baseline 0", "index baseline", ...INDEXED]);
  const results = await resultsOf(page);
  await reload(page);
  expect(await readingsOf(page)).toEqual(["restored", "restored"]);
  expect(await resultsOf(page)).toEqual(results);
});

test("an index goes with its entry", async ({ page }) => {
  await openAndIndex(page, writeTrace("big.json"));
  await button(page, "proflens").click();
  await button(page, "Remove big.json").click();
  await expect.poll(() => storedIn(page)).toEqual([]);
});

/** From now on the store is full for the blobs that `isRefused(key, removedKeys)` picks. */
const refuse = (page, isRefused) =>
  page.evaluate(`{
    const { put, delete: remove } = IDBObjectStore.prototype;
    const removed = [];
    window.refusals = 0;
    IDBObjectStore.prototype.delete = function (key) {
      removed.push(String(key));
      return remove.call(this, key);
    };
    IDBObjectStore.prototype.put = function (value, key) {
      if (!key || !(${isRefused})(key, removed)) return put.call(this, value, key);
      window.refusals++;
      throw new DOMException("", "QuotaExceededError");
    };
  }`);

test("an index that does not fit costs nothing", async ({ page }) => {
  await refuse(page, (key) => key.includes("index"));
  await openProfile(page, writeTrace("big.json"));
  await page.waitForFunction(() => window.refusals > 0);
  expect(await storedIn(page)).toEqual(["profile 0"]);
  await expect(page.locator("#notices")).toHaveText("");
});

test("indexes make room for an original", async ({ page }) => {
  await openAndIndex(page, writeTrace("big.json"));
  await refuse(page, (_, removed) => !removed.some((key) => key.includes("index")));
  await openProfile(page, fileOf("small.out", TINY));
  await expect.poll(() => storedIn(page)).toEqual(["profile 0", "profile 0"]);
  await expect(page.locator("#notices")).toHaveText("");
});
