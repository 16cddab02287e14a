// Times a link in a tab that no debugger watches. Playwright pauses each new worker and copies each download, which adds a tenth.
/** @import { Readable, Writable } from "node:stream" */
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import path from "node:path";
import { chromium } from "@playwright/test";
import { untilIdle } from "./browser.js";
import { FOLDER } from "./workloads.js";

const FLAGS = [
  ...["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--remote-debugging-pipe"],
  ...["--disable-background-networking", "--disable-component-update", "--disable-sync"],
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];
const VIEWPORT = { width: 1280, height: 800, deviceScaleFactor: 1, mobile: false };
const WATCH = `globalThis.outcome = new Promise((resolve) => {
  addEventListener("proflens-load", () => resolve(performance.now()));
  addEventListener("proflens-error", ({ detail }) => resolve(detail.message));
})`;

/**
 * Speaks the DevTools protocol, whose messages end with a zero byte.
 * @type {(input: Writable, output: Readable) => (method: string, params?: object, sessionId?: string) => Promise<any>}
 */
function connect(input, output) {
  const replies = new EventEmitter();
  let [lastId, unread] = [0, ""];
  output.setEncoding("utf8").on("data", (text) => {
    const messages = `${unread}${text}`.split("\0");
    unread = messages.pop() ?? "";
    for (const reply of messages.map((message) => JSON.parse(message))) replies.emit(`${reply.id}`, reply);
  });
  output.on(
    "close",
    () => replies.listenerCount("error") && replies.emit("error", new Error("Chromium ended")),
  );
  return async (method, params, sessionId) => {
    input.write(`${JSON.stringify({ id: ++lastId, method, params, sessionId })}\0`);
    const [{ result, error }] = await once(replies, `${lastId}`);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  };
}

/**
 * The milliseconds from an empty tab of a new browser profile to the page's `proflens-load`, by the page's own clock.
 * @param {string} url
 */
export async function timeLink(url) {
  const profile = await mkdtemp(path.join(FOLDER, "browser-"));
  const browser = spawn(
    process.env.CHROMIUM ?? chromium.executablePath(),
    [...FLAGS, `--user-data-dir=${profile}`],
    {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    },
  );
  const ended = once(browser, "close");
  const send = connect(
    /** @type {Writable} */ (browser.stdio[3]),
    /** @type {Readable} */ (browser.stdio[4]),
  );
  try {
    const { targetId } = await send("Target.createTarget", { url: "about:blank" });
    const { sessionId: tab } = await send("Target.attachToTarget", { targetId, flatten: true });
    await send("Emulation.setDeviceMetricsOverride", VIEWPORT, tab);
    await send("Page.enable", {}, tab);
    await send("Page.addScriptToEvaluateOnNewDocument", { source: WATCH }, tab);
    await untilIdle();
    await send("Page.navigate", { url }, tab);
    const { result } = await send("Runtime.evaluate", { expression: "outcome", awaitPromise: true }, tab);
    if (result.type !== "number")
      throw new Error(`${url} did not open: ${result.value ?? result.description}`);
    return Number(result.value);
  } finally {
    // A signal would leave its other processes running into the next measurement.
    await send("Browser.close").catch(() => undefined);
    await ended;
    await rm(profile, { recursive: true, force: true, maxRetries: 5 });
  }
}
