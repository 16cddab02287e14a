// Records one run, and keeps it with its sources.
import { mkdir, readdir, rm, stat, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import type { Connection } from "../../engine/connection.ts";
import { naturally } from "../../engine/runs.ts";
import { buildIdOf } from "../common/debug-files.ts";
import { chunksOf, modifiedAt } from "../common/input.ts";
import { tell } from "../common/output.ts";
import { giveBinaries, readProfile } from "../common/profile.ts";
import { findBinaries } from "../common/related.ts";
import { readSources } from "../common/sources.ts";
import { keep, type KeptRun, type Manifest, newFolder, profileOf } from "./store.ts";
import { type Ending, record } from "./valgrind.ts";

export interface Recorded extends Ending {
  run: KeptRun;
  engine: Connection;
}

export type Plan = Pick<Manifest, "tool" | "options" | "command" | "size"> & {
  sourceFolders: string[];
  /** Given this run's id, the series that it ends. */
  series?: (id: string) => Manifest["series"];
};

async function concatenate(paths: string[], output: string): Promise<void> {
  await writeFile(output, "");
  for (const path of paths) await writeFile(output, chunksOf(path), { flag: "a" });
}

/** Joins the files of all processes. A heap's largest comes first, since the page and a comparison open on that. */
async function joinProcesses(parts: string, profile: string): Promise<Connection | undefined> {
  const paths: string[] = [];
  for (const name of (await readdir(parts)).sort(naturally))
    if ((await stat(join(parts, name))).size > 0) paths.push(join(parts, name));
  if (paths.length === 0) return undefined;
  await concatenate(paths, profile);
  const engine = await readProfile([profile], {});
  const [largest = 0] = (await engine.call("overview")).largest ?? [];
  if (largest === 0) return engine;
  engine.close();
  await concatenate([...paths.splice(largest, 1), ...paths], profile);
  return readProfile([profile], { isQuiet: true });
}

/**
 * A stripped program gets its names from a debug file, if one is at hand. A module's own file is slow to read, so it is
 * added only where a finding has to guess a line, or has only that of an inlined library.
 */
async function nameAddresses(engine: Connection, folders: string[]): Promise<Manifest["buildIds"]> {
  const { binaries, sources } = await engine.call("wantedFiles");
  const inLibrary = new Map(sources);
  const frames = (await engine.call("findings", { section: 0 })).flatMap(({ route }) => route);
  const guessed = frames
    .filter(({ estimated, file }) => estimated || inLibrary.get(file ?? ""))
    .map(({ link }) => link.selected?.module);
  const needless = binaries.filter((path) => !guessed.includes(path)).map((path) => basename(path));
  const files = (await findBinaries(engine, folders)).filter(({ name }) => !needless.includes(name));
  await giveBinaries(engine, files).catch(() => undefined);
  const ids = await Promise.all(binaries.map(async (path) => [path, await buildIdOf(path)] as const));
  return Object.fromEntries(ids.filter((entry): entry is [string, string] => !!entry[1]));
}

export async function recordRun({ sourceFolders, series, ...plan }: Plan): Promise<Recorded> {
  const [started, [program = ""]] = [new Date(), plan.command];
  const builtAt = (await buildIdOf(program)) ? await modifiedAt(program) : started.getTime();
  const folder = await newFolder(started);
  const parts = resolve(folder, "processes");
  await mkdir(parts);
  const ending = await record(plan.tool, plan.options, plan.command, parts);
  const engine = await joinProcesses(parts, profileOf({ folder, ...plan }));
  await rm(engine ? parts : folder, { recursive: true });
  if (!engine) throw new Error(`${ending.failure ?? ""} Valgrind wrote no profile.`.trim());

  const buildIds = await nameAddresses(engine, sourceFolders);
  const sources = [];
  for (const source of await readSources(engine, sourceFolders)) {
    if ((await modifiedAt(source.path)) <= builtAt) sources.push(source);
    else
      tell(
        `warning: ${source.path} was edited after ${program} was built, so its text is not shown. Build it again.`,
      );
  }
  const isWhole = !ending.failure && !ending.isInterrupted;
  const manifest = {
    ...plan,
    started: started.toISOString(),
    isWhole,
    buildIds,
    series: series?.(basename(folder)),
  };
  return { ...ending, engine, run: await keep(folder, manifest, sources) };
}
