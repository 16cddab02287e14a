// Finds the source files in which a profile has cost. A profile is untrusted, so naming a file is not enough.
import { readdir, realpath, stat } from "node:fs/promises";
import { basename, isAbsolute, join, relative, sep } from "node:path";
import type { Connection } from "../../engine/connection.ts";
import { spareEngine } from "../../engine/load.ts";
import { nodePlatform } from "../../engine/node-platform.ts";
import { baseName, matchPath, overlap, SKIPPED_FOLDERS } from "../../engine/paths.ts";
import { isLater } from "../../engine/runs.ts";
import { keptSources } from "../recording/store.ts";
import { causeOf, UsageError } from "./errors.ts";
import { modifiedAt } from "./input.ts";
import { tell } from "./output.ts";
import { bytesOf, realFile, type Related } from "./related.ts";

/** A search that starts in a home folder must end. */
const MOST_ENTRIES = 200_000;
/** A few lines under a finding are not worth waiting for. */
const MOST_ENTRIES_FOR_LINES = 10_000;
const MOST_TOLD = 10;

/** The folders that sources may come from: these, and then the current one. */
export const sourceFolders = (folders: string[] = []): Promise<string[]> =>
  Promise.all(
    [...folders, "."].map(async (folder) => {
      try {
        if ((await stat(folder)).isDirectory()) return await realpath(folder);
        throw new Error("it is no folder");
      } catch (error) {
        throw new UsageError(`--source ${folder} cannot be used: ${causeOf(error)}.`);
      }
    }),
  );

/** Its path below each of the folders that hold it. */
const waysTo = (path: string, folders: string[]): string[] =>
  folders
    .map((folder) => relative(folder, path))
    .filter((way) => !isAbsolute(way) && way.split(sep)[0] !== "..");

/** Why the file at `path`, which is `real` without links, is not taken. One folder that allows it is enough. */
async function refusalOf(path: string, real: string, folders: string[]): Promise<string | undefined> {
  const judge = async (ways: string[]): Promise<string | undefined> => {
    const reasons = await (await spareEngine(nodePlatform)).call("sourceRefusals", ways);
    return reasons.includes(undefined) ? undefined : (reasons[0] ?? "it is outside the source folders");
  };
  const ways = waysTo(path, folders);
  // A profile's path may reach the folders through a link, as `/tmp` does on macOS.
  const own = await judge(ways.length > 0 ? ways : [basename(path)]);
  const ofTarget = await judge(waysTo(real, folders));
  return own ?? (ofTarget && (path === real ? ofTarget : `it leads to ${real}, and ${ofTarget}`));
}

/** Nearest first. Links to folders are not followed. */
async function* filesUnder(root: string, room: number): AsyncGenerator<string> {
  const folders = [root];
  for (const folder of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      if (room-- <= 0) return;
      if (!entry.isDirectory()) yield join(folder, entry.name);
      else if (!SKIPPED_FOLDERS.has(entry.name)) folders.push(join(folder, entry.name));
    }
  }
}

export interface Sought {
  /** The profile's own file. */
  profile?: string;
  only?: Set<string>;
}

/** The copies from the time of the run if it is a kept one, and else the files as they are now. */
export async function findSources(
  engine: Connection,
  folders: string[],
  { profile = "", only }: Sought = {},
): Promise<Related[]> {
  const kept = profile && (await keptSources(profile));
  if (kept) return kept.filter(({ name }) => only?.has(name) ?? true);
  const [recordedAt, found] = [await modifiedAt(profile), await searchSources(engine, folders, only)];
  return Promise.all(
    found.map(async (file) => ({
      ...file,
      isNewer: isLater(await modifiedAt(file.path), recordedAt) || undefined,
    })),
  );
}

/** The files at the very paths that the profile gives, and else those whose paths end as one of them does. */
async function searchSources(engine: Connection, folders: string[], only?: Set<string>): Promise<Related[]> {
  const found = new Map<string, Related>();
  const refused = new Map<string, string>();
  const offer = async (name: string, path: string): Promise<boolean> => {
    const real = await realFile(path);
    // Nobody expects the system's headers, which are in no source folder.
    if (!real || [path, real].every((each) => waysTo(each, folders).length === 0)) return false;
    const reason = await refusalOf(path, real, folders);
    const allows = async (target: string): Promise<boolean> => !(await refusalOf(path, target, folders));
    if (reason) refused.set(path, reason);
    // One of the folders may lie within another.
    else if (
      !found.has(name) &&
      ![...found.values()].some((file) => file.path === path && !isAbsolute(file.name))
    )
      found.set(name, { name, path, allows });
    return !reason;
  };
  const missing = new Map<string, string[]>();
  for (const path of only ?? (await engine.call("wantedFiles")).sources.map(([path]) => path)) {
    if (!isAbsolute(path) || !(await offer(path, path)))
      missing.set(baseName(path), [...(missing.get(baseName(path)) ?? []), path]);
  }
  for (const folder of missing.size > 0 ? folders : []) {
    for await (const path of filesUnder(folder, only ? MOST_ENTRIES_FOR_LINES : MOST_ENTRIES)) {
      const name = relative(folder, path).replaceAll(sep, "/");
      if (missing.get(baseName(name))?.some((wanted) => overlap(wanted, name).rest === 0))
        await offer(name, path);
    }
  }
  for (const [path, reason] of [...refused].slice(0, MOST_TOLD)) tell(`${path} is left out: ${reason}.`);
  if (refused.size > MOST_TOLD) tell(`In all, ${refused.size} files are left out.`);
  return [...found.values()];
}

/** Reads each source of the profile that has one sure match, or `only` these. It gets the profile's name for it. */
export async function readSources(
  engine: Connection,
  folders: string[],
  { profile, only }: Sought = {},
): Promise<{ name: string; path: string; bytes: Buffer<ArrayBuffer> }[]> {
  const found = new Map(
    (await findSources(engine, folders, { profile, only })).map((file) => [file.name, file]),
  );
  if (found.size === 0) return [];
  const { sources } = await engine.call("wantedFiles");
  const read = [];
  for (const name of only ?? sources.map(([name]) => name)) {
    const { best, isSure } = matchPath(name, [...found.keys()], sources);
    const source = isSure && found.get(best[0] ?? "");
    if (!source) continue;
    if (source.isNewer)
      tell(`warning: ${source.path} was edited after the profile was recorded, so its lines may have moved.`);
    read.push({ name, path: source.path, bytes: await bytesOf(source) });
  }
  return read;
}
