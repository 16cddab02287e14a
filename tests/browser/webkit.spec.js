// Playwright drives only its own patched WebKit, so this speaks WebDriver to the stock WebKitGTK.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { pageWith, recordOutcomes, ROOT, serve, serveScript } from "./embed-support.js";
import { BLUE, fixture } from "./support.js";

const isInstalled = (program) => !spawnSync(program, ["-help"]).error;
test.skip(!["WebKitWebDriver", "Xvfb"].every(isInstalled), "needs WebKitWebDriver and Xvfb on PATH");
test.slow();

let display, driver, address;

async function send(method, route, body) {
  const response = await fetch(address + route, { method, body: body && JSON.stringify(body) });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
  return value;
}

const run = (script, ...args) =>
  send("POST", "/execute/sync", { script: `return (${script})(...arguments)`, args });
const inViewer = (read, ...args) =>
  run(`(...args) => (${read})(document.querySelector("proflens-viewer"), ...args)`, ...args);
const shownText = () => inViewer((viewer) => viewer.shadowRoot.querySelector(".frame").innerText);
const elementOf = async (selector) =>
  Object.values(await inViewer((viewer, wanted) => viewer.shadowRoot.querySelector(wanted), selector))[0];
const click = async (selector) => send("POST", `/element/${await elementOf(selector)}/click`, {});
const press = (value) =>
  send("POST", "/actions", {
    actions: [{ type: "key", id: "keys", actions: ["keyDown", "keyUp"].map((type) => ({ type, value })) }],
  });

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

test.beforeAll(async () => {
  display = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp"]);
  const DISPLAY = `:${String(await once(display.stdout, "data")).trim()}`;
  const port = await freePort();
  address = `http://127.0.0.1:${port}`;
  driver = spawn("WebKitWebDriver", [`--port=${port}`], {
    env: { ...process.env, DISPLAY },
    stdio: "ignore",
  });
  await expect(() => send("GET", "/status")).toPass();
  address += `/session/${(await send("POST", "/session", { capabilities: {} })).sessionId}`;
  await send("POST", "/window/rect", { width: 1280, height: 900 });
});

test.afterAll(async () => {
  await send("DELETE", "").finally(() => [driver, display].forEach((child) => child.kill()));
});

async function expectChart() {
  const countPixels = (viewer, color) => {
    const canvas = viewer.shadowRoot?.querySelector("canvas");
    const data = canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data ?? [];
    return data.filter((_, at) => at % 4 === 0 && color.every((it, index) => data[at + index] === it)).length;
  };
  await expect.poll(() => inViewer(countPixels, BLUE)).toBeGreaterThan(100);
}

test("WebKit opens the three main formats, and follows a finding", async () => {
  await send("POST", "/url", { url: process.env.PROFLENS_SITE });
  await run(recordOutcomes);
  const profiles = [
    ["massif.out", /Peak heap\s*11\.6 MiB/],
    ["dtrace.txt", /fold_case.*2,416/s],
    ["callgrind.out", /count_in_stock\(\).*10,017,670/s],
  ];
  for (const [index, [name, text]] of profiles.entries()) {
    const input = Object.values(await run(() => document.querySelector("#files")))[0];
    await send("POST", `/element/${input}/value`, { text: fixture(`examples/${name}`) });
    await expect.poll(() => inViewer((viewer) => viewer.outcomes)).toEqual(Array(index + 1).fill("load"));
    await expectChart();
    await expect.poll(shownText).toMatch(text);
  }
  await click(".findings button.link");
  await expect.poll(shownText).toMatch(/shop\.cc:145/);
  await press("2");
  await expect.poll(shownText).toContain("Width is the share");
  await expect.poll(() => run(() => location.hash)).toContain("view=flame");
  // A driven window is a private one, in which WebKit stores no files.
  await expect
    .poll(() => run(() => document.querySelector("#notices").innerText))
    .toContain("private windows");
});

test("WebKit shows and expands a cross-origin embed", async () => {
  const [cdn, docs] = [await serveScript(), await serve(path.join(ROOT, "fixtures"))];
  try {
    const body = pageWith(cdn.origin, '<proflens-viewer src="examples/massif.out"></proflens-viewer>');
    docs.pages.set("/index.html", { body });
    await send("POST", "/url", { url: docs.origin });
    await expectChart();
    await expect(() => click("[aria-label=Expand]")).toPass();
    await expect.poll(shownText).toContain("Allocation tree");
    await press("\uE00C");
    await expect.poll(shownText).not.toContain("Allocation tree");
  } finally {
    cdn.close();
    docs.close();
  }
});
