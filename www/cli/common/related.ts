// The files that a profile names, and how its binaries are found. A profile is untrusted, so naming a file is not enough.
import { constants, type FileHandle, open, realpath, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Connection } from "../../engine/connection.ts";
import { spareEngine } from "../../engine/load.ts";
import { nodePlatform } from "../../engine/node-platform.ts";
import { binaryNames } from "../../engine/paths.ts";
import { headOf, shortNameOf } from "./input.ts";

const HEAD_BYTES = 32;
export const DEBUG_FOLDER = "/usr/lib/debug";

export interface Related {
  /** What the viewer matches with the profile's paths. */
  name: string;
  path: string;
  /** Checks its path without links. A file that the user named needs no check. */
  allows?: (real: string) => Promise<boolean>;
  /** A binary that was found for this run, and would not fit the one before. */
  isOfOneRun?: boolean;
  /** A source that was edited after the profile was recorded. */
  isNewer?: boolean;
  /** The same source as it was for the run before. */
  earlier?: Related;
}

export const given = (path: string): Related => ({ name: shortNameOf(path), path });

/** Opens it only if it still passes its check, since a link may have taken its place after it was found. */
export async function openRelated({ path, allows }: Omit<Related, "name">): Promise<FileHandle> {
  if (!allows) return open(path);
  const real = await realFile(path);
  if (!real || !(await allows(real))) throw new Error(`${path} has changed, and is no longer taken.`);
  return open(real, constants.O_RDONLY | constants.O_NOFOLLOW);
}

export async function bytesOf(related: Related): Promise<Buffer<ArrayBuffer>> {
  const file = await openRelated(related);
  return file.readFile().finally(() => file.close());
}

export const textOf = async (related: Related): Promise<string> => (await bytesOf(related)).toString();

/** Its path without links, if it is a plain file. */
export async function realFile(path: string): Promise<string | undefined> {
  const real = await realpath(path).catch(() => undefined);
  return real && (await stat(real).catch(() => undefined))?.isFile() ? real : undefined;
}

export async function isProgram(engine: Connection, path: string): Promise<boolean> {
  const head = await headOf(path, HEAD_BYTES).catch(() => undefined);
  return !!head && engine.call("isProgram", head);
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
  const allows = async (real: string): Promise<boolean> => isProgram(await spareEngine(nodePlatform), real);
  return [...found].map(([path, name]) => ({ name, path, allows }));
}
