import os from "node:os";

/**
 * @typedef {{ text: string, isMet: boolean }} Target
 * @typedef {{ measure: string, result: string, target?: Target }} Row
 * @typedef {{ subject: string, rows: Row[] }} Table
 */

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** @type {(values: number[], percent: number) => number} */
export const percentile = (values, percent) =>
  values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1] ?? NaN;

/** How often a measure is repeated for its median. */
export const RUNS = 3;

/** @param {number} value */
const rounded = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

/** @param {number} bytes */
export const megabytes = (bytes) => `${rounded(bytes / 1e6)} MB`;

/** @type {(measure: string, ms: number, most?: number) => Row} */
export const timeRow = (measure, ms, most) => ({
  measure,
  result: `${rounded(ms)} ms`,
  target: most === undefined ? undefined : { text: `at most ${most} ms`, isMet: ms <= most },
});

/** @type {(measure: string, ms: number, slowerMs: number, least?: number) => Row} */
export const speedupRow = (measure, ms, slowerMs, least) => ({
  measure,
  result: `${rounded(ms)} ms, ${rounded(slowerMs / ms)}x`,
  target: least === undefined ? undefined : { text: `at least ${least}x`, isMet: slowerMs / ms >= least },
});

/** @type {(measure: string, ms: number, quickerMs: number, most?: number) => Row} */
export const slowdownRow = (measure, ms, quickerMs, most) => ({
  measure,
  result: `${rounded(ms)} ms, ${rounded(ms / quickerMs)} times as long`,
  target: most === undefined ? undefined : { text: `at most ${most} times`, isMet: ms / quickerMs <= most },
});

/**
 * Browsers report no task below 50 ms.
 * @type {(ms: number) => Row}
 */
export const longTaskRow = (ms) => ({
  ...timeRow("Longest task of the main thread", ms, 50),
  ...(ms === 0 && { result: "under 50 ms" }),
});

/** @param {Table} table */
export function markdownOf({ subject, rows }) {
  const head = ["Measure", "Result", "Target"];
  const body = rows.map(({ measure, result, target }) => [
    measure,
    result,
    target ? `${target.text}: ${target.isMet ? "met" : "**missed**"}` : "",
  ]);
  const widths = head.map((title, at) => Math.max(title.length, ...body.map((row) => row[at]?.length ?? 0)));
  const lines = [head, widths.map((width) => "-".repeat(width)), ...body].map(
    (cells) => `| ${cells.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(" | ")} |`,
  );
  return [subject, "", ...lines].join("\n");
}

export function describeMachine() {
  const processor = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model.trim()}`;
  const memory = `${Math.round(os.totalmem() / 2 ** 30)} GiB`;
  return `Machine: ${processor}, ${memory}, ${os.type()} ${os.machine()}, Node ${process.versions.node}.`;
}

/**
 * Progress goes to standard error, so that the output is only the report.
 * @param {string} step
 */
export const say = (step) => console.error(`==> ${step}`);
