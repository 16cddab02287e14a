// The runs that `proflens run` keeps. This is a stored format: add fields, and never change one.
//
//   .proflens/runs/ID/run.json        a `Manifest`. It is written last, so a folder without it is no run.
//   .proflens/runs/ID/callgrind.out   or massif.out: the files of all processes, end to end
//   .proflens/runs/ID/sources/N       the Nth of the manifest's sources, as it was then
import { mkdir, readdir, readFile, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Related } from "../common/related.ts";
import type { Tool } from "./valgrind.ts";

const VERSION = 1;
const FOLDER = ".proflens";
const RUNS = join(FOLDER, "runs");
const MANIFEST = "run.json";
const MOST_RUNS = 20;
const MOST_BYTES = 1e9;
/** A folder without a manifest may be a run that is still going on. */
const ABANDONED_MS = 7 * 86_400_000;

export interface Manifest {
  version: number;
  tool: Tool;
  /** The user's further options for Valgrind. */
  options: string[];
  command: string[];
  /** In ISO 8601. */
  started: string;
  /** The program ran to its end, and exited with 0. */
  isWhole: boolean;
  /** As the profile names them. */
  sources: string[];
  /** By path, for the binaries that the profile needs. */
  buildIds: Record<string, string>;
  /** The size of its input, if it is one of a series. */
  size?: string;
  /** Of the last run at several sizes: the ids and the sizes of all. */
  series?: { ids: string[]; sizes: string };
}

export interface KeptRun extends Manifest {
  folder: string;
}

export const profileOf = ({ folder, tool }: Pick<KeptRun, "folder" | "tool">): string =>
  join(folder, `${tool}.out`);

export const folderOf = (id: string): string => join(RUNS, id);

/** Ids sort by time. */
export async function newFolder(started: Date): Promise<string> {
  const folder = folderOf(`${started.toISOString().replace(/[:.]/g, "-")}-${process.pid}`);
  await mkdir(join(folder, "sources"), { recursive: true });
  await writeFile(join(FOLDER, ".gitignore"), "*\n");
  return folder;
}

export async function keep(
  folder: string,
  run: Omit<Manifest, "version" | "sources">,
  sources: { name: string; bytes: Uint8Array }[],
): Promise<KeptRun> {
  await Promise.all(
    sources.map(({ bytes }, index) => writeFile(join(folder, "sources", String(index)), bytes)),
  );
  const manifest: Manifest = { version: VERSION, ...run, sources: sources.map(({ name }) => name) };
  await writeFile(join(folder, "unfinished"), JSON.stringify(manifest, undefined, 2));
  await rename(join(folder, "unfinished"), join(folder, MANIFEST));
  return { ...manifest, folder };
}

export async function runIn(folder: string): Promise<KeptRun | undefined> {
  try {
    const manifest = JSON.parse(await readFile(join(folder, MANIFEST), "utf8")) as Manifest;
    const isReadable =
      manifest.version === VERSION && manifest.sources.every((name) => typeof name === "string");
    return isReadable ? { ...manifest, folder } : undefined;
  } catch {
    return undefined;
  }
}

/** The run whose profile this is. */
export async function runOfProfile(path: string): Promise<KeptRun | undefined> {
  const run = await runIn(dirname(path));
  return run && basename(profileOf(run)) === basename(path) ? run : undefined;
}

const newestFirst = async (): Promise<string[]> =>
  (await readdir(RUNS).catch(() => [])).sort().reverse().map(folderOf);

/** Newest first. */
export async function keptRuns(): Promise<KeptRun[]> {
  return (await Promise.all((await newestFirst()).map(runIn))).filter((run) => run !== undefined);
}

/** The last whole run of the same command before this one. */
export async function runBefore(run: KeptRun): Promise<KeptRun | undefined> {
  const key = ({ tool, options, command }: KeptRun): string => JSON.stringify([tool, options, command]);
  return run.isWhole
    ? (await keptRuns()).find(
        (other) => other.folder < run.folder && other.isWhole && key(other) === key(run),
      )
    : undefined;
}

/** A folder may come from anyone, so a copy must be no link. */
export async function sourcesOf({ folder, sources }: KeptRun): Promise<Related[]> {
  const home = join(await realpath(folder), "sources");
  const allows = (real: string): Promise<boolean> => Promise.resolve(dirname(real) === home);
  return sources.map((name, index) => ({ name, path: join(home, String(index)), allows }));
}

/** The copies that were kept with this profile, if it is a kept run's. */
export async function keptSources(profile: string): Promise<Related[] | undefined> {
  const run = await runOfProfile(profile);
  return run && sourcesOf(run);
}

/** Removes the oldest runs, but none of `spared`, and none that a later release wrote. */
export async function prune(spared: string[]): Promise<void> {
  let [count, bytes] = [0, 0];
  for (const folder of await newestFirst()) {
    const names = await readdir(folder, { recursive: true }).catch((): string[] => []);
    const stats = await Promise.all(
      [".", ...names].map((name) => stat(join(folder, name)).catch(() => undefined)),
    );
    const isRun = !!(await runIn(folder));
    if (isRun) [count, bytes] = [count + 1, stats.reduce((sum, file) => sum + (file?.size ?? 0), bytes)];
    const isAbandoned =
      !names.includes(MANIFEST) && Date.now() - (stats[0]?.mtimeMs ?? Date.now()) > ABANDONED_MS;
    if (isAbandoned || (isRun && (count > MOST_RUNS || bytes > MOST_BYTES) && !spared.includes(folder)))
      await rm(folder, { recursive: true, force: true });
  }
}
