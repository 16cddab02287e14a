// The top functions in a range of a large trace: in the wasm, and natively against the plain scan.
/** @import { Table } from "../report.js" */
import { execFileSync } from "node:child_process";
import { createReadStream, statSync } from "node:fs";
import { Readable } from "node:stream";
import { pathToFileURL } from "node:url";
import { inRepository } from "../../www/build/paths.js";
import { randomNumbers } from "../random.js";
import { median, megabytes, say, speedupRow, timeRow } from "../report.js";
import { workload } from "../workloads.js";

const CALLS = 10_000_000;
const RANGES = 500;
const LIMIT = 20;

/**
 * The scan is not in the wasm, so a native program times both.
 * @param {string} file
 * @returns {{ threads: number, stacks: number, end: number, indexed: number[], scanned: number[] }}
 */
function halvesNatively(file) {
  const example = ["--release", "--quiet", "--package", "proflens-query", "--example", "ranges"];
  const output = execFileSync("cargo", ["run", ...example, "--", file], {
    cwd: inRepository("."),
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  return JSON.parse(output);
}

/**
 * Every range is new, so that no cache answers. Every other one is short, down to a millionth of the trace.
 * @param {string} file
 * @param {number} end
 */
async function rangesInWasm(file, end) {
  /** @type {typeof import("../../www/engine/node.ts")} */
  const { open } = await import(pathToFileURL(inRepository("dist/node.js")).href);
  const stream = Readable.toWeb(createReadStream(file, { highWaterMark: 1 << 20 }));
  const profile = await open(/** @type {ReadableStream<Uint8Array>} */ (stream));
  const random = randomNumbers(0x1b873593);
  const times = [];
  for (let range = 0; range < RANGES; range++) {
    const length = end * (range % 2 === 0 ? random() : 1e-6 ** random());
    const from = random() * (end - length);
    const start = performance.now();
    await profile.top({ from, to: from + length, limit: LIMIT });
    times.push(performance.now() - start);
  }
  await profile.close();
  return times;
}

/** @returns {Promise<Table>} */
export default async function ranges() {
  const file = await workload("trace", CALLS);
  say("Timing the index against the scan, natively");
  const { threads, stacks, end, indexed, scanned } = halvesNatively(file);
  say("Timing ranges in the wasm");
  const times = await rangesInWasm(file, end);
  const [calls, distinct] = [CALLS, stacks].map((count) => count.toLocaleString("en"));
  return {
    subject: `${calls} calls over ${threads} threads, in ${distinct} distinct stacks (${megabytes(statSync(file).size)}).`,
    rows: [
      timeRow(`Wasm: top ${LIMIT}, median of ${RANGES} ranges`, median(times)),
      timeRow(`Wasm: top ${LIMIT}, worst of ${RANGES} ranges`, Math.max(...times), 100),
      timeRow(`Native: half the trace by scan, median of ${scanned.length}`, median(scanned)),
      speedupRow("Native: the same halves by index", median(indexed), median(scanned), 20),
    ],
  };
}
