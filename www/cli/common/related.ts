// Finds the source files and binaries that a profile names. A profile is untrusted, so naming a file is not enough.
import { open, readdir, realpath, stat } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Connection } from "../../engine/connection.ts";
import { baseName, binaryNames, matchPath, overlap, SKIPPED_FOLDERS } from "../../engine/paths.ts";
import { causeOf, UsageError } from "./errors.ts";
import { shortNameOf } from "./input.ts";

/** A search that starts in a home folder must end. */
const MOST_ENTRIES = 200_000;
const HEAD_BYTES = 32;
const DEBUG_FOLDER = "/usr/lib/debug";

export interface Related {
  /** What the viewer matches with the profile's paths. */
  name: string;
  /** Without links. */
  path: string;
}

export const given = (path: string): Related => ({ name: shortNameOf(path), path });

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

/** Its path without links, if it is a plain file. */
async function realFile(path: string): Promise<string | undefined> {
  const real = await realpath(path).catch(() => undefined);
  return real && (await stat(real).catch(() => undefined))?.isFile() ? real : undefined;
}

function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== "..";
}

/** Nearest first. Links to folders are not followed. */
async function* filesUnder(root: string): AsyncGenerator<string> {
  const folders = [root];
  let room = MOST_ENTRIES;
  for (const folder of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      if (room-- <= 0) return;
      if (!entry.isDirectory()) yield join(folder, entry.name);
      else if (!SKIPPED_FOLDERS.has(entry.name)) folders.push(join(folder, entry.name));
    }
  }
}

/** The files at the very paths that the profile gives, and else those whose paths end as one of them does. */
export async function findSources(engine: Connection, folders: string[]): Promise<Related[]> {
  const found = new Map<string, string>();
  const offer = async (name: string, path: string): Promise<boolean> => {
    const real = await realFile(path);
    const isAllowed = real !== undefined && folders.some((folder) => isInside(real, folder));
    if (isAllowed && !found.has(name)) found.set(name, real);
    return isAllowed;
  };
  const missing = new Map<string, string[]>();
  for (const [path] of (await engine.call("wantedFiles")).sources) {
    if (!isAbsolute(path) || !(await offer(path, path)))
      missing.set(baseName(path), [...(missing.get(baseName(path)) ?? []), path]);
  }
  for (const folder of missing.size > 0 ? folders : []) {
    for await (const path of filesUnder(folder)) {
      const name = relative(folder, path).replaceAll(sep, "/");
      if (missing.get(baseName(name))?.some((wanted) => overlap(wanted, name).rest === 0))
        await offer(name, path);
    }
  }
  return [...found].map(([name, path]) => ({ name, path }));
}

/** Each source of the profile that has one sure match, with that file's path. */
export async function sureSources(engine: Connection, folders: string[]): Promise<Related[]> {
  const [found, { sources }] = await Promise.all([findSources(engine, folders), engine.call("wantedFiles")]);
  const paths = new Map(found.map(({ name, path }) => [name, path]));
  return sources.flatMap(([name]) => {
    const { best, isSure } = matchPath(name, [...paths.keys()], sources);
    const path = isSure && paths.get(best[0] ?? "");
    return path ? [{ name, path }] : [];
  });
}

export async function isProgram(engine: Connection, path: string): Promise<boolean> {
  const file = await open(path).catch(() => undefined);
  try {
    return !!file && (await engine.call("isProgram", (await file.read(new Uint8Array(HEAD_BYTES))).buffer));
  } finally {
    await file?.close();
  }
}

/** For each module that lacks something: its own file, and those with its name beside it and in the folders. */
export async function findBinaries(engine: Connection, folders: string[]): Promise<Related[]> {
  const found = new Map<string, string>();
  for (const module of (await engine.call("wantedFiles")).binaries) {
    const home = dirname(resolve(module));
    for (const folder of [home, join(home, ".debug"), join(DEBUG_FOLDER, home), ...folders]) {
      for (const name of binaryNames(module)) {
        const real = await realFile(join(folder, name));
        if (real && !found.has(real) && (await isProgram(engine, real))) found.set(real, name);
      }
    }
  }
  return [...found].map(([path, name]) => ({ name, path }));
}
