import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { test } from "@playwright/test";
import { HOSTILE_NAMES, HOSTILE_PROFILE, proflens, serving } from "../node/command.js";
import { expectLoads, test as embedTest } from "./embed-support.js";
import { expect, fixture, openProfile, ORANGE, pixelsOf, viewerOf } from "./support.js";

test.use({ serviceWorkers: "allow" });

function writeReport(args, options) {
  const report = test.info().outputPath("report.html");
  const { status, stderr } = proflens(["html", ...args, "-o", report], options);
  expect(status, stderr).toBe(0);
  return report;
}

/** Opens the file, and gives a list that collects its requests, errors and dialogs. */
async function openReport(page, file) {
  const url = pathToFileURL(file).href;
  const incidents = [];
  page.on(
    "request",
    (request) =>
      /^(blob|data):/.test(request.url()) || request.url() === url || incidents.push(request.url()),
  );
  page.on("pageerror", (error) => incidents.push(error.message));
  page.on("console", (message) => message.type() === "error" && incidents.push(message.text()));
  page.on("dialog", (dialog) => (incidents.push(dialog.message()), dialog.dismiss()));
  await page.goto(url);
  return incidents;
}

test("an exported file shows every view from file://, and makes no request", async ({ page }) => {
  const incidents = await openReport(page, writeReport([fixture("examples/massif.out")]));
  const viewer = viewerOf(page);
  await expect(viewer).toContainText("open_session()");
  await expect
    .poll(async () => (await pixelsOf(viewer.locator("canvas").first(), ORANGE)).count)
    .toBeGreaterThan(1000);
  for (const tab of await viewer.getByRole("tab").all()) {
    await tab.click();
    await expect(viewer.getByRole("tabpanel").locator("canvas, [role=row]").first()).toBeVisible();
  }
  await expect(viewer.getByRole("alert")).toHaveCount(0);
  expect(incidents).toEqual([]);
});

async function saveReport(page, name) {
  const viewer = viewerOf(page);
  await viewer.getByRole("button", { name: /^Save/ }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    viewer.getByText("One HTML file").click(),
  ]);
  await download.saveAs(test.info().outputPath(name));
  return test.info().outputPath(name);
}

test("the site exports the view while offline, and the exported file exports again", async ({
  page,
  context,
}) => {
  await page.goto("./");
  await page.evaluate(async () => void (await navigator.serviceWorker.ready));
  await context.setOffline(true);
  await page.reload();
  const viewer = await openProfile(page, fixture("examples/massif.out"));
  await viewer.getByRole("tab", { name: "Top" }).click();
  for (const name of ["first.html", "second.html"]) {
    const incidents = await openReport(page, await saveReport(page, name));
    await expect(viewer.getByRole("tab", { selected: true })).toHaveText("Top");
    await expect(viewer).toContainText("open_session()");
    expect(incidents).toEqual([]);
  }
});

embedTest("an embed whose script is on another origin exports too", async ({ page, show }) => {
  await expectLoads(
    await show('<proflens-viewer src="examples/callgrind.out" layout="full"></proflens-viewer>'),
  );
  const incidents = await openReport(page, await saveReport(page, "report.html"));
  await expect(viewerOf(page)).toContainText("count_in_stock()");
  expect(incidents).toEqual([]);
});

test("its policy forbids the network", async ({ page, baseURL }) => {
  await openReport(page, writeReport([fixture("massif/default.out")]));
  const blocked = await page.evaluate((site) => {
    fetch(site, { mode: "no-cors" }).catch(() => undefined);
    return new Promise((resolve) =>
      addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective)),
    );
  }, baseURL);
  expect(blocked).toBe("connect-src");
});

test("hostile names stay text in it", async ({ page }) => {
  const profile = test.info().outputPath("<img src=x onerror=alert(3)><!--<script>.out");
  writeFileSync(profile, HOSTILE_PROFILE);
  const incidents = await openReport(
    page,
    writeReport([profile, "--view", "top", "--function", HOSTILE_NAMES[1]]),
  );
  const viewer = viewerOf(page);
  for (const name of HOSTILE_NAMES.slice(0, 3)) await expect(viewer).toContainText(name);
  expect(await viewer.evaluate(({ state }) => state.selected.name)).toBe(HOSTILE_NAMES[1]);
  await expect(page).toHaveTitle(/^<img src=x onerror=alert\(3\)>/);
  await expect(page.locator("img")).toHaveCount(0);
  expect(incidents).toEqual([]);
});

// Frozen: a change that breaks this needs a new version.
const VERSION_1 = `
<script type="application/json" id="proflens-report">{"version":1,"name":"old.out","state":{"view":"top","search":"wor"},"theme":"dark","files":[{"name":"old.out","element":"proflens-file-0"}]}</script>
<script type="application/gzip;base64" id="proflens-file-0">
H4sIAAAAAAAAA0stS80rKbZS8CziSsuzzU3MzOMyVDA2AHHK84uyuYwUzA24ABFZWCslAAAA
</script>`;

test("a payload of version 1 opens, and a damaged or later one says so", async ({ page }) => {
  const report = writeReport([fixture("massif/default.out")]);
  const html = readFileSync(report, "utf8");
  const openWith = (payload) => {
    writeFileSync(
      report,
      html.replace(/<script type="application\/json".*?(?=<script [^>]*id="proflens-worker")/s, payload),
    );
    return openReport(page, report);
  };
  await openWith(VERSION_1);
  await expect(viewerOf(page)).toContainText("1 of 2 rows, with 70.0% of the total");
  expect(await viewerOf(page).evaluate(({ theme }) => theme)).toBe("dark");
  await openWith(VERSION_1.replace("H4sI", "AAAA"));
  await expect(page.getByRole("status")).toContainText('"proflens-file-0" is damaged');
  await openWith(VERSION_1.replace('"version":1', '"version":2'));
  await expect(page.getByRole("status")).toContainText("version, 2, is not known");
});

test("`proflens FILE` opens that run's file, also on a port that an earlier run used", async ({ page }) => {
  const profile = test.info().outputPath("profile.out");
  let port = "0";
  for (const name of ["first_run", "second_run"]) {
    writeFileSync(profile, `events: Ir\nfn=${name}\n1 5\n`);
    const { url, stop } = await serving([profile, "--no-open", "--port", port]);
    port = url.port;
    try {
      await page.goto("about:blank");
      await page.goto(url.href);
      await expect(viewerOf(page)).toContainText(name);
      await page.evaluate(async () => void (await navigator.serviceWorker.ready));
    } finally {
      await stop();
    }
  }
});

test("a source can be dropped on a report that was opened from disk", async ({ page }) => {
  await openReport(page, writeReport([fixture("examples/callgrind.out"), "--view=lines"]));
  await expect(viewerOf(page).locator(".prompt")).toBeVisible();
  const { x, y } = await viewerOf(page).locator(".prompt").boundingBox();
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [fixture("programs/shop.cc")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: x + 9, y: y + 9, data });
  await expect(viewerOf(page).locator(".listing")).toContainText("for (");
});
