// Watches a page from within: its workers' messages, and its long tasks.
/** @import { Page } from "@playwright/test" */

/**
 * @typedef {object} Probe
 * @property {Worker[]} workers Those that were not terminated, oldest first.
 * @property {Map<string, { method: string, chart?: string, sent: number }>} pending Calls that have no reply yet.
 * @property {{ method: string, chart?: string, sent: number, answered: number }[]} calls
 * @property {number} loaded When the latest first view was painted.
 * @property {number} progress How many reports of progress have come.
 * @property {number} longestTask In milliseconds; 0 if none took 50, below which browsers do not tell.
 */

/** Runs in each page, before its own scripts. */
export function installProbe() {
  /** @type {Probe} */
  const probe = { workers: [], pending: new Map(), calls: [], loaded: NaN, progress: 0, longestTask: 0 };
  Object.assign(globalThis, { probe });
  addEventListener("proflens-load", () => (probe.loaded = performance.now()));
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) probe.longestTask = Math.max(probe.longestTask, duration);
  }).observe({ type: "longtask" });

  let started = 0;
  globalThis.Worker = class extends Worker {
    #serial = ++started;

    /** @param {string | URL} url */
    constructor(url) {
      super(url);
      probe.workers.push(this);
      this.addEventListener("message", ({ data }) => {
        if ("bytesRead" in data) probe.progress++;
        const key = `${this.#serial} ${data.id}`;
        const call = probe.pending.get(key);
        if (call) probe.calls.push({ ...call, answered: performance.now() });
        probe.pending.delete(key);
      });
    }

    /**
     * @override
     * @param {{ id: number, method: string, args?: any[] }} call
     * @param {any} [transfer]
     */
    postMessage(call, transfer) {
      probe.pending.set(`${this.#serial} ${call.id}`, {
        method: call.method,
        chart: call.method === "draw" ? call.args?.[0]?.panel : undefined,
        sent: performance.now(),
      });
      super.postMessage(call, transfer);
    }

    /** @override */
    terminate() {
      probe.workers = probe.workers.filter((worker) => worker !== this);
      for (const key of probe.pending.keys())
        if (key.startsWith(`${this.#serial} `)) probe.pending.delete(key);
      super.terminate();
    }
  };
}

/** @param {Page} page */
export const probeOf = (page) =>
  page.evaluateHandle(() => /** @type {Probe} */ (Reflect.get(globalThis, "probe")));

/**
 * Waits until no worker has anything left to answer.
 * @param {Page} page
 */
export async function untilQuiet(page) {
  await (
    await probeOf(page)
  ).evaluate(async ({ pending }) => {
    for (let quiet = 0; quiet < 3; quiet = pending.size === 0 ? quiet + 1 : 0)
      await new Promise(requestAnimationFrame);
  });
}

/**
 * The milliseconds from the latest first view to the engine's findings.
 * @param {Page} page
 */
export async function timeToFindings(page) {
  await untilQuiet(page);
  return (await probeOf(page)).evaluate(({ calls, loaded }) =>
    Math.max(0, (calls.findLast(({ method }) => method === "findings")?.answered ?? NaN) - loaded),
  );
}

/**
 * The bytes of the largest wasm memory. Such a memory never shrinks, so this is its peak.
 * @param {Page} page
 */
export async function wasmMemory(page) {
  return (await probeOf(page)).evaluate(async ({ workers }) => {
    const sizes = workers.map(
      (worker) =>
        new Promise((resolve) => {
          worker.addEventListener("message", ({ data }) => data.id === -1 && resolve(data.value));
          worker.postMessage({ id: -1, method: "memory", args: [] });
        }),
    );
    return Math.max(...(await Promise.all(sizes)).map(Number));
  });
}

/**
 * The longest task of the main thread since the last call.
 * @param {Page} page
 */
export async function takeLongestTask(page) {
  return (await probeOf(page)).evaluate((probe) => {
    const { longestTask } = probe;
    probe.longestTask = 0;
    return longestTask;
  });
}
