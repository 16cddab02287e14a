import { cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test as base } from "@playwright/test";
import { writeServiceWorker } from "../../www/build/offline.js";
import { inRepository } from "../../www/build/paths.js";
import { button, expectOpen, serveFolder, TINY } from "./site-support.js";
import { expect, fileOf, fixture, openExample, openProfile, viewerOf } from "./support.js";

const UPDATE = "A new version of proflens is ready.";

const test = base.extend({
  serviceWorkers: "allow",
  /** A static host of its own, which the test may stop or deploy to. */
  // eslint-disable-next-line no-empty-pattern -- Playwright requires the pattern.
  host: async ({}, use, testInfo) => {
    const root = testInfo.outputPath("host");
    const host = { root, ...(await serveFolder(root)) };
    await use(host);
    host.close();
    rmSync(root, { recursive: true, force: true });
  },
});

/** Replaces a copy of the site by a release in which every asset has a new name. */
async function deploy(folder, release) {
  rmSync(folder, { recursive: true, force: true });
  cpSync(inRepository("dist/site"), folder, { recursive: true });
  const assets = readdirSync(path.join(folder, "assets"));
  const code = assets.filter((name) => /\.(js|css)$/.test(name)).map((name) => `assets/${name}`);
  for (const file of ["index.html", ...code]) {
    let text = readFileSync(path.join(folder, file), "utf8");
    for (const name of assets) text = text.replaceAll(name, `${release}-${name}`);
    writeFileSync(path.join(folder, file), text);
  }
  for (const name of assets) {
    renameSync(path.join(folder, "assets", name), path.join(folder, "assets", `${release}-${name}`));
  }
  await writeServiceWorker(folder);
}

async function install(page, url) {
  await page.goto(url);
  await page.waitForFunction(
    (url) => navigator.serviceWorker.controller?.scriptURL === `${url}service-worker.js`,
    url,
  );
}

/** Looks for an update as a browser does from time to time. Gives the state that the new worker reaches. */
const lookForUpdate = (page) =>
  page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing ?? registration.waiting;
    while (worker?.state === "installing") await new Promise((resolve) => (worker.onstatechange = resolve));
    return worker?.state ?? "redundant";
  });

/** The releases that the page's assets have come from. */
const releasesOf = (page) =>
  page.evaluate(() => [
    ...new Set(
      performance.getEntriesByType("resource").flatMap(({ name }) => /assets\/(\w+)-/.exec(name)?.[1] ?? []),
    ),
  ]);

const cachesOf = (page) => page.evaluate(() => caches.keys());

test("after one visit, examples, files and reloads work with the server stopped", async ({ page, host }) => {
  cpSync(inRepository("dist/site"), path.join(host.root, "a/b"), { recursive: true });
  await install(page, `${host.url}a/b/`);
  await expect(page.getByText(UPDATE)).toHaveCount(0);
  host.close();

  await openExample(page, "DTrace");
  await page.reload();
  await expectOpen(page, "dtrace.txt (example)");
  await page.goto(`${host.url}a/b/index.html?from=elsewhere`);
  const viewer = await openProfile(page, fixture("examples/callgrind.out"));
  for (const tab of await viewer.getByRole("tab").all()) await tab.click();
  await expect(viewer.getByRole("alert")).toHaveCount(0);

  const files = readdirSync(inRepository("dist/site"), { recursive: true }).filter(
    (file) => file.includes(".") && file !== "service-worker.js",
  );
  const statuses = await page.evaluate(
    (files) => Promise.all(files.map(async (file) => (await fetch(file)).status)),
    files,
  );
  expect(statuses).toEqual(files.map(() => 200));
});

test("an update warns before it closes a profile that is not kept", async ({ page, host }) => {
  const site = path.join(host.root, "site");
  await deploy(site, "one");
  await install(page, `${host.url}site/`);
  await button(page, "Turn off").click();
  await openProfile(page, fileOf("a.out", TINY));
  await deploy(site, "two");
  await lookForUpdate(page);
  await button(page, "Reload").click();
  await expect(page.getByText("a.out is not kept in this browser, so reloading closes it.")).toBeVisible();
  await expectOpen(page, "a.out");
  await Promise.all([page.waitForEvent("load"), button(page, "Reload anyway").click()]);
  expect(await releasesOf(page)).toEqual(["two"]);
});

test("an update is offered, and an old tab keeps its own version", async ({ page, context, host }) => {
  const [site, url] = [path.join(host.root, "site"), `${host.url}site/`];
  await deploy(site, "one");
  await install(page, url);
  const old = await context.newPage();
  await old.goto(url);
  await old.evaluate(() => (window.wasNeverReloaded = true));
  await openExample(page, "Massif");
  await viewerOf(page).getByRole("tab").nth(1).click();

  await deploy(site, "two");
  expect(await lookForUpdate(page)).toBe("installed");
  await expect(old.getByText(UPDATE)).toBeVisible();
  await page.reload();
  await expectOpen(page, "massif.out (example)");
  expect(await releasesOf(page)).toEqual(["one"]);

  host.close();
  await Promise.all([page.waitForEvent("load"), button(page, "Reload").click()]);
  await expect(viewerOf(page).getByRole("tab").nth(1)).toHaveAttribute("aria-selected", "true");
  expect(await releasesOf(page)).toEqual(["two"]);
  await expect(page.getByText(UPDATE)).toHaveCount(0);

  await openExample(old, "Callgrind");
  await openProfile(old, fileOf("a.out", TINY));
  expect(await releasesOf(old)).toEqual(["one"]);
  expect(await old.evaluate(() => window.wasNeverReloaded)).toBe(true);
  expect(await cachesOf(page)).toHaveLength(2);

  await page.close();
  await Promise.all([old.waitForEvent("load"), button(old, "Reload").click()]);
  expect(await releasesOf(old)).toEqual(["two"]);
  await expect.poll(() => cachesOf(old)).toHaveLength(1);
});

test("a half-deployed version is not installed", async ({ page, host }) => {
  const [site, url] = [path.join(host.root, "site"), `${host.url}site/`];
  await deploy(site, "one");
  const oldPage = readFileSync(path.join(site, "index.html"));
  await install(page, url);

  await deploy(site, "two");
  writeFileSync(path.join(site, "index.html"), oldPage);
  expect(await lookForUpdate(page)).toBe("redundant");
  await deploy(site, "three");
  const wasm = readdirSync(path.join(site, "assets")).find((name) => name.endsWith(".wasm"));
  writeFileSync(path.join(site, "assets", wasm), "cut");
  expect(await lookForUpdate(page)).toBe("redundant");

  await expect(page.getByText(UPDATE)).toHaveCount(0);
  await page.reload();
  await openExample(page, "Massif");
  expect(await releasesOf(page)).toEqual(["one"]);
});

test("copies on one origin keep their own versions, even one inside another", async ({ page, host }) => {
  await deploy(host.root, "outer");
  await deploy(path.join(host.root, "next"), "inner");
  await install(page, host.url);
  await install(page, `${host.url}next/`);
  host.close();
  for (const [folder, release] of [
    ["", "outer"],
    ["next/", "inner"],
    ["", "outer"],
  ]) {
    await page.goto(host.url + folder);
    await openExample(page, "Massif");
    expect(await releasesOf(page)).toEqual([release]);
  }
  expect(await cachesOf(page)).toHaveLength(2);
});

test("the manifest is valid under a sub-path, and its icons have their sizes", async ({ page, baseURL }) => {
  await page.goto("./");
  const session = await page.context().newCDPSession(page);
  const { errors, manifest, data } = await session.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  expect(manifest).toMatchObject({ startUrl: baseURL, scope: baseURL });
  const { icons, file_handlers: handlers } = JSON.parse(data);
  expect(Object.values(handlers[0].accept).flat()).toContain(".out");
  expect(icons.length).toBeGreaterThan(1);
  for (const { src, sizes } of icons) {
    const png = await (await page.request.get(src)).body();
    expect(`${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`).toBe(sizes);
  }
});

test("files that the system hands to the app are opened", async ({ page }) => {
  await page.addInitScript((text) => {
    const files = [{ getFile: async () => new File([text], "launched.out") }];
    Object.defineProperty(window, "launchQueue", { value: { setConsumer: (consume) => consume({ files }) } });
  }, TINY);
  await page.goto("./");
  await expectOpen(page, "launched.out");
});
