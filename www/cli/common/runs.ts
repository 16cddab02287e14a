// Several files as the runs of a trend, and one file's own runs.
import { open } from "node:fs/promises";
import type { Connection } from "../../engine/connection.ts";
import { spareEngine } from "../../engine/load.ts";
import { nodePlatform } from "../../engine/node-platform.ts";
import { HEAD_BYTES, loadTrend, relationOf } from "../../engine/runs.ts";
import type { ViewState } from "../../engine/state.ts";
import { causeOf, UsageError } from "./errors.ts";
import { type Bytes, checkInputs, chunksOf, nameOf, STANDARD_STREAM, streamOf, titleOf } from "./input.ts";
import { ALL_ROWS, integerOf, type Options } from "./options.ts";
import { inOrder } from "./order.ts";
import { tell } from "./output.ts";
import { readPair, readProfile, type ReadOptions } from "./profile.ts";
import { refusalOf } from "./verdict.ts";
import { checkSort, flagsOf, show, tableOf, type View, viewOf } from "./view.ts";

export async function readTrend(
  paths: string[],
  options: Options,
  read: ReadOptions["read"] = chunksOf,
): Promise<{ engine: Connection; view: View; name: string }> {
  const ordered = inOrder(paths, options);
  const name = titleOf(ordered);
  const hasLimit = options["max-increase"] !== undefined;
  if (paths.length < 2) {
    const refuses = hasLimit ? refusalOf(options) : undefined;
    const engine = await readProfile(paths, { ...options, read, refuses });
    const { section } = await viewOf(engine, { section: options.section }, true);
    if (!section.views.some(({ value }) => value === "trend"))
      throw new UsageError("Name two or more runs, or one file with three or more intervals or dumps.");
    return { engine, name, view: await viewOf(engine, { ...options, view: "trend" }, true) };
  }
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
  const state: ViewState = { runs: "trend", section, metric: options.metric };
  const asked = { state, flags: flagsOf(options), hasLimit, allowIncomplete: options["allow-incomplete"] };
  const engine = await loadTrend(nodePlatform, runs, asked, options);
  for (const { message } of (await engine.call("overview")).warnings) tell(`warning: ${message}`);
  return { engine, name, view: await show(engine, await engine.call("trendState")) };
}

/** The view that the options choose: a trend of several files, or else one of the profile and its baseline. */
export async function readView(
  paths: string[],
  options: Options & Pick<Parameters<typeof readPair>[1], "read" | "readBaseline">,
): Promise<Awaited<ReturnType<typeof readPair>> & { view: View }> {
  if (options.view === "trend" && paths.length > 1) {
    for (const name of ["baseline", "binary"] as const)
      if (options[name]) throw new UsageError(`A trend takes no --${name}.`);
    return readTrend(paths, options, options.read);
  }
  const pair = await readPair(paths, options);
  const view = await viewOf(pair.engine, options, true, pair.baseline);
  await checkSort(pair.engine, tableOf(view));
  return { ...pair, view };
}

/** What the viewer takes three or more files for, unless they are one profile. */
export async function runsOf(files: { name: string; path: string }[]): Promise<ViewState["runs"]> {
  if (files.length < 3) return undefined;
  const headOf = async ({ name, path }: (typeof files)[number]): Promise<[string, Blob]> => {
    const file = await open(path);
    const { buffer, bytesRead } = await file.read(new Uint8Array(HEAD_BYTES)).finally(() => file.close());
    return [name, new Blob([buffer.subarray(0, bytesRead)])];
  };
  const heads = [];
  for (const file of files) heads.push(await headOf(file));
  const relation = await relationOf(await spareEngine(nodePlatform), heads);
  return relation === "trend" || relation === "processes" ? relation : undefined;
}
