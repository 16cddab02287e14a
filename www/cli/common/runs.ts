// Several files as the runs of a trend, and one file's own runs.
import { spareEngine } from "../../engine/load.ts";
import { nodePlatform } from "../../engine/node-platform.ts";
import { AS_RUNS } from "../../engine/reading.ts";
import { HEAD_BYTES, loadTrend, relationOf } from "../../engine/runs.ts";
import type { ViewState } from "../../engine/state.ts";
import { causeOf, UsageError } from "./errors.ts";
import {
  type Bytes,
  checkInputs,
  chunksOf,
  headOf,
  modifiedAt,
  nameOf,
  STANDARD_STREAM,
  streamOf,
  titleOf,
} from "./input.ts";
import { ALL_ROWS, integerOf, type Options } from "./options.ts";
import { inOrder } from "./order.ts";
import { tell } from "./output.ts";
import { type ReadOptions, readWithBaseline } from "./profile.ts";
import { refusalOf } from "./report.ts";
import { flagsOf, type Read } from "./view.ts";

/** The one view of a series. */
export const TREND = "trend";

export async function readTrend(
  paths: string[],
  options: Options & ReadOptions,
): Promise<Read & { name: string }> {
  const { read = chunksOf } = options;
  const ordered = inOrder(paths, options);
  const name = titleOf(ordered);
  const hasLimit = (options["max-increase"] ?? options["max-exponent"]) !== undefined;
  if (paths.length < 2) {
    const { engine, state } = await readWithBaseline(paths, {
      ...options,
      refuses: hasLimit ? refusalOf(options) : undefined,
    });
    if ((await engine.call("screen", { ...state, view: TREND })).opened.kind !== "series")
      throw new UsageError("Name two or more runs, or one file with three or more intervals or dumps.");
    return { engine, state, name };
  }
  for (const name of ["baseline", "binary"] as const)
    if (options[name]) throw new UsageError(`A trend takes no --${name}.`);
  await checkInputs(paths.filter((path) => path === STANDARD_STREAM));
  async function* chunksOrCause(path: string): AsyncGenerator<Bytes> {
    try {
      yield* read(path);
    } catch (error) {
      throw new Error(`It could not be read: ${causeOf(error)}.`, { cause: error });
    }
  }
  const runs = ordered.map((path) => ({ name: nameOf(path), file: streamOf(chunksOrCause(path)) }));
  const section = integerOf("section", options.section, 0, ALL_ROWS);
  const state: ViewState = { ...AS_RUNS, section, metric: options.metric };
  const asked = { state, flags: flagsOf(options), hasLimit, allowIncomplete: options["allow-incomplete"] };
  const engine = await loadTrend(nodePlatform, runs, asked, options);
  for (const { message } of (await engine.call("overview")).warnings) tell(`warning: ${message}`);
  return { engine, state, name, profile: ordered.at(-1) };
}

export const areRuns = (paths: string[], { view }: Options): boolean => view === TREND && paths.length > 1;

/** The runs of a trend, or else one profile and its baseline. */
export const readView: typeof readWithBaseline = (paths, options) =>
  (areRuns(paths, options) ? readTrend : readWithBaseline)(paths, options);

/** What the viewer takes three or more files for, unless they are one profile. */
export async function runsOf(files: { name: string; path: string }[]): Promise<ViewState["runs"]> {
  if (files.length < 3) return undefined;
  const heads = [];
  for (const { name, path } of files)
    heads.push(new File([await headOf(path, HEAD_BYTES)], name, { lastModified: await modifiedAt(path) }));
  const { relation, isSure } = await relationOf(await spareEngine(nodePlatform), heads);
  if (!isSure)
    tell("These may be repeated runs, or processes of one command. Choose which at the top of the page.");
  return relation === AS_RUNS.runs || relation === "processes" ? relation : undefined;
}
