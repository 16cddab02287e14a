// Several files: what they are to each other, and their trend.
import type { Connection, Platform } from "./connection.ts";
import { messageOf } from "./error.ts";
import { lasting, readable, send, sizeOf, type SourceFile } from "./files.ts";
import type { RunsRequest } from "./generated/protocol.ts";
import { type OpenOptions, startEngine } from "./load.ts";

export type Relation = "addition" | "oneRun" | "processes" | "trend";

export const HEAD_BYTES = 64 << 10;

/** "run-2" comes before "run-10". */
export const naturally = (a: string, b: string): number => a.localeCompare(b, "en", { numeric: true });

/** A name without the process id at its end. */
export const runStem = (name: string): string => name.replace(/\.\d+$/, "");

/** Files that were copied or unpacked together differ by less, in no meaningful order. */
const LEAST_AGE_GAP_MS = 2000;

export const isLater = (date: number, other: number): boolean => date - other >= LEAST_AGE_GAP_MS;

/** Such names, as in `run-3fa9c1e.out`, say nothing of their order. A number before the hash would. */
export function areNamedByHash(names: string[]): boolean {
  const HASH = /(?<![a-z\d])[\da-f]{7,40}(?![a-z\d])/;
  const [starts, hashes] = [
    names.map((name) => name.split(HASH)[0]),
    names.map((name) => HASH.exec(name)?.[0]),
  ];
  return (
    new Set(starts).size === 1 &&
    hashes.every(Boolean) &&
    /[a-f]/.test(hashes.join("")) &&
    new Set(hashes).size > 1
  );
}

/** Goes by the name, the date and the first `HEAD_BYTES` of each file. These may leave open whether they are runs or processes. */
export async function relationOf(
  engine: Connection,
  files: File[],
): Promise<{ relation: Relation; isSure: boolean }> {
  const heads = (await Promise.all(files.map(lasting))).map((file) => file.slice(0, HEAD_BYTES));
  const answer = await engine.call(
    "relation",
    files.map(({ name }) => name),
    new Uint8Array(await new Blob(heads).arrayBuffer()),
    Uint32Array.from(heads, ({ size }) => size),
  );
  const dates = files.map(({ lastModified }) => lastModified).sort((a, b) => a - b);
  const areApart = dates.slice(1).every((date, index) => isLater(date, dates[index] ?? 0));
  const isSure = !answer.endsWith("?");
  return { relation: (!isSure && areApart ? "trend" : answer.replace("?", "")) as Relation, isSure };
}

export interface Run {
  name: string;
  /** A function gives what another worker has parsed and saved. */
  file: SourceFile | (() => Promise<Uint8Array>);
}

export const runName = (file: unknown, index: number): string =>
  (file as Partial<File>).name ?? `Run ${index + 1}`;

/** Parses one run after the other in one worker, which keeps a summary of each. */
export function loadTrend(
  platform: Platform,
  runs: readonly Run[],
  asked: RunsRequest,
  options: OpenOptions = {},
): Promise<Connection> {
  const files = runs.map(({ file }) => (typeof file === "function" ? file : readable(file)));
  const total = files.reduce((sum, file) => sum + (typeof file === "function" ? NaN : sizeOf(file)), 0);
  return startEngine(platform, total, options, async (engine) => {
    await engine.call("beginTrend", asked);
    for (const [index, file] of files.entries()) {
      const name = runs[index]?.name ?? "";
      if (typeof file === "function") await engine.call("replace", await file());
      else await engine.call("begin", options.format);
      try {
        if ("problem" in file) throw file.problem;
        if (typeof file !== "function") {
          await send(engine, file, platform, options.signal);
          await engine.call("endFile");
          await engine.call("finish");
        }
        await engine.call("addRun", name);
      } catch (error) {
        // This fails too if the worker has ended.
        await engine.call("skipRun", name, messageOf(error));
      }
    }
    await engine.call("finishTrend");
  });
}
