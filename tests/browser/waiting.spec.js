// What the viewer does while it waits for a slow download or a slow query.
import { once } from "node:events";
import http from "node:http";
import { beforeEachCall, expect, expectLoads, outcomesOf, test } from "./embed-support.js";
import { cellsOf, rowsOf } from "./support.js";

const element = (attributes) => `<proflens-viewer layout="full" ${attributes}></proflens-viewer>`;

const hangInFlameGraph = ({ data }) => {
  while (data.method === "draw" && data.args[0].panel === "flame");
};

const countCalls = ({ data }) => (globalThis.calls ??= []).push(data.method);

const callsOf = async (page) =>
  (await Promise.all(page.workers().map((it) => it.evaluate(() => globalThis.calls ?? [])))).flat();

/** Sends the start of a profile, and leaves the rest to the test. */
async function startDownload(show) {
  const server = http.createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const asked = once(server, "request");
  const viewer = await show(element(`view="top" src="http://127.0.0.1:${server.address().port}/a.folded"`));
  const [, response] = await asked;
  server.close();
  response.writeHead(200, { "access-control-allow-origin": "*", connection: "close" });
  response.write("main;early 1\n".repeat(10_000));
  return { viewer, response };
}

test("a slow query shows as busy, and another view does not wait for it", async ({ show, cdn }) => {
  beforeEachCall(cdn, hangInFlameGraph);
  const viewer = await show(element(`view="top" src="examples/callgrind.out"`));
  await expectLoads(viewer);
  await viewer.locator("#tab-flame").click();
  await expect(viewer.getByText("Working…")).toBeVisible();
  await expect(viewer.getByRole("tabpanel")).toHaveAttribute("aria-busy", "true");

  await viewer.locator("#tab-tree").click();
  await expect(rowsOf(viewer.locator(".view-tree")).first()).toBeVisible();
  await expect(viewer.getByText("Working…")).toHaveCount(0);
  await expect(viewer.getByRole("alert")).toHaveCount(0);
  expect(await viewer.evaluate(({ state }) => state.view)).toBe("tree");
  expect(await outcomesOf(viewer)).toEqual(["load"]);
});

test("a download is parsed as it arrives, and only once", async ({ page, show, cdn }) => {
  beforeEachCall(cdn, countCalls);
  const { viewer, response } = await startDownload(show);
  await expect.poll(() => callsOf(page)).toContain("pushDownload");
  response.end("main;late 5\n");
  await expectLoads(viewer);
  const rows = (await cellsOf(rowsOf(viewer))).map((cells) => cells.join(" "));
  expect(rows.slice(0, 2)).toEqual([
    expect.stringMatching(/early.* 10,000 /),
    expect.stringMatching(/late.* 5 /),
  ]);
  expect((await callsOf(page)).filter((method) => method === "begin")).toHaveLength(1);
});

test("a download that breaks off is an error, and its worker ends", async ({ page, show, cdn }) => {
  beforeEachCall(cdn, countCalls);
  const { viewer, response } = await startDownload(show);
  await expect.poll(() => callsOf(page)).toContain("pushDownload");
  response.destroy();
  await expect.poll(() => outcomesOf(viewer)).toEqual([expect.stringContaining("broke off")]);
  await expect.poll(() => page.workers()).toHaveLength(0);
});
