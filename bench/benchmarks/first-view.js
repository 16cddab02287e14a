// From choosing a large file to its first view, beside the desktop program for its format.
/** @import { Page } from "@playwright/test" */
/** @import { Row, Table } from "../report.js" */
import { statSync } from "node:fs";
import { choose, onSite, timeToLoad } from "../browser.js";
import { peerOf } from "../peers.js";
import { takeLongestTask, timeToFindings, untilQuiet, wasmMemory } from "../probe.js";
import { recordings } from "../recordings.js";
import { longTaskRow, median, megabytes, RUNS, say, speedupRow, timeRow } from "../report.js";

const MOST_FINDINGS_MS = 100;
/** A smaller file takes more memory than its text, and has no target. */
const SMALL_BYTES = 10e6;

/**
 * The limit of any page: a worker that streams the file and does nothing with it.
 * @type {(page: Page, file: string) => Promise<number>}
 */
async function timeToRead(page, file) {
  await page.goto("about:blank");
  await page.setContent("<input type=file>");
  await page.locator("input").setInputFiles(file);
  return page.locator("input").evaluate(async (/** @type {HTMLInputElement} */ input) => {
    const script = `onmessage = async ({ data }) => {
      for (const reader = data.stream().getReader(); !(await reader.read()).done; );
      postMessage(0);
    };`;
    const worker = new Worker(URL.createObjectURL(new Blob([script])));
    /** @param {Blob | undefined} blob */
    const read = (blob) => new Promise((resolve) => ((worker.onmessage = resolve), worker.postMessage(blob)));
    await read(new Blob());
    const start = performance.now();
    await read(input.files?.[0]);
    return performance.now() - start;
  });
}

/** @param {string} file */
const openOnce = (file) =>
  onSite(async (page) => {
    await takeLongestTask(page);
    const ms = await timeToLoad(page, () => choose(page, file));
    await untilQuiet(page);
    const [memory, task] = [await wasmMemory(page), await takeLongestTask(page)];
    return { ms, memory, task, findings: await timeToFindings(page), read: await timeToRead(page, file) };
  });

/** @returns {Promise<Table>} */
export default async function firstView() {
  /** @type {Row[]} */
  const rows = [];
  let longestTask = 0;
  for (const { name, file } of recordings()) {
    const peer = peerOf(name);
    const [ours, theirs] = [
      /** @type {Awaited<ReturnType<typeof openOnce>>[]} */ ([]),
      /** @type {number[]} */ ([]),
    ];
    // In turns, since a machine's speed drifts.
    for (let run = 1; run <= RUNS; run++) {
      say(`Opening ${name}, run ${run} of ${RUNS}`);
      ours.push(await openOnce(file));
      if (peer) theirs.push(peer.time(file));
    }
    const [ms, { size }] = [median(ours.map((run) => run.ms)), statSync(file)];
    const measure = `${name}, ${megabytes(size)}: first view`;
    if (peer) {
      rows.push(
        speedupRow(measure, ms, median(theirs), peer.warm),
        timeRow(`· ${peer.title}`, median(theirs)),
      );
    } else rows.push(timeRow(measure, ms), { measure: "· Its peer", result: "not installed" });
    const memory = Math.max(...ours.map((run) => run.memory));
    rows.push(timeRow("· Findings, after it", median(ours.map((run) => run.findings)), MOST_FINDINGS_MS));
    rows.push(timeRow("· Chromium only reading it", median(ours.map((run) => run.read))), {
      measure: "· Peak wasm memory",
      result: `${megabytes(memory)}, ${Math.round((memory / size) * 100)}% of the file`,
      target: size > SMALL_BYTES ? { text: "at most 100%", isMet: memory <= size } : undefined,
    });
    longestTask = Math.max(longestTask, ...ours.map((run) => run.task));
  }
  return {
    subject: `Medians of ${RUNS} runs, each in a new browser.`,
    rows: [...rows, longTaskRow(longestTask)],
  };
}
