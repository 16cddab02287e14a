// Each command, and each view's table and chart, on profiles of two sizes.
/** @import { Row, Table } from "../report.js" */
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { inRepository } from "../../www/build/paths.js";
import { AXES } from "../axes.js";
import { costOfNode } from "../programs.js";
import { say } from "../report.js";
import { FOLDER } from "../workloads.js";

const MOST_GROWTH = 12;
const [CLI, SCRATCH] = [inRepository("dist/cli.js"), path.join(FOLDER, "growth")];

/** @type {(axis: typeof AXES[string], size: number) => [string, string]} */
function twoRuns({ text }, size) {
  const write = (/** @type {number} */ seed) => {
    const file = path.join(SCRATCH, `${size}-${seed}`);
    writeFileSync(file, text(size, seed));
    return file;
  };
  return [write(0), write(1)];
}

/** @type {(files: [string, string], views: string[], hub?: string) => [string, string[]][]} */
const commandsOf = ([file, other], views, hub = "main") => [
  ["info", ["info", file]],
  ["diff", ["diff", other, file]],
  ["trend", ["trend", other, file, other]],
  ["folded", ["folded", file]],
  ...views.flatMap((view) => {
    const shown = [file, "--view", view, ...(["callers", "graph"].includes(view) ? ["--function", hub] : [])];
    return /** @type {[string, string[]][]} */ ([
      [`top --view ${view}`, ["top", ...shown]],
      [`chart --view ${view}`, ["chart", ...shown, "-o", "-"]],
    ]);
  }),
];

/**
 * Gives nothing for a chart or stacks that do not exist. Any other failure, or a timeout, is an endless cost.
 * @param {string[]} args
 */
function costOf(args) {
  try {
    return costOfNode([CLI, ...args]);
  } catch (error) {
    if (/has no chart|records no stacks/.test(String(error))) return undefined;
    say(String(error));
    return { ms: Infinity, bytes: Infinity };
  }
}

/** @type {(entry: [string, typeof AXES[string]]) => Row} */
function rowOf([name, axis]) {
  say(`Growing ${name}`);
  const [small, large] = [twoRuns(axis, axis.n), twoRuns(axis, 10 * axis.n)];
  const about = execFileSync(process.execPath, [CLI, "info", small[0]], {
    stdio: ["ignore", "pipe", "ignore"],
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  const views = /Views +(.*)/.exec(about)?.[1]?.split(", ") ?? [];
  const larger = commandsOf(large, views, axis.hub);
  const growths = commandsOf(small, views, axis.hub).flatMap(([label, args], at) => {
    const before = costOf(args);
    if (!before) return [];
    const { ms, bytes } = costOf(larger[at]?.[1] ?? []) ?? { ms: Infinity, bytes: Infinity };
    return [{ label, ms, time: ms / before.ms || Infinity, memory: bytes / before.bytes || Infinity }];
  });
  const slowest = growths.reduce((a, b) => (b.time > a.time ? b : a));
  const memory = Math.max(...growths.map((growth) => growth.memory));
  return {
    measure: `${name}, ${axis.n} to ${10 * axis.n}: ${growths.length} commands`,
    result: `time ${slowest.time.toFixed(1)}x (\`${slowest.label}\`, ${Math.round(slowest.ms)} ms), memory ${memory.toFixed(1)}x`,
    target: { text: `at most ${MOST_GROWTH}x`, isMet: Math.max(slowest.time, memory) <= MOST_GROWTH },
  };
}

/** @returns {Promise<Table>} */
export default async function growth() {
  mkdirSync(SCRATCH, { recursive: true });
  const rows = Object.entries(AXES).map(rowOf);
  rmSync(SCRATCH, { recursive: true });
  return { subject: "The largest growth of any command, from start to exit. One run each.", rows };
}
