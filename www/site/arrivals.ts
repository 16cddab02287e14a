// What each file that arrives is: a profile, a binary or a source.
import { programsAmong } from "../engine/binaries.ts";
import { browserPlatform } from "../engine/browser-platform.ts";
import { spareEngine } from "../engine/load.ts";
import { baseName } from "../engine/paths.ts";
import { areNamedByHash, HEAD_BYTES, naturally } from "../engine/runs.ts";
import type { AddedFile } from "../viewer/input/added-files.ts";

/** So many files of a folder are looked into, those nearest to its top. */
const MOST_LOOKED_AT = 200;

export interface Arrivals {
  profiles: File[];
  binaries: File[];
  /** Sources, and the rest of a folder. The viewer takes those that the profile names. */
  others: AddedFile[];
}

/** While a profile is on screen, a folder is taken for its sources, though it may hold profiles too. */
export async function sortOut(files: AddedFile[], isViewing: boolean): Promise<Arrivals> {
  const isLoose = ({ path }: AddedFile): boolean => path === baseName(path);
  const open = (file: AddedFile): Promise<File> => file.open?.() ?? Promise.reject(new TypeError(file.path));
  const [first] = files;
  // One file, with no profile on screen, can only be meant as one.
  if (first && files.length === 1 && isLoose(first) && !isViewing)
    return { profiles: [await open(first)], binaries: [], others: [] };

  const engine = await spareEngine(browserPlatform);
  const refusals = await engine.call(
    "sourceRefusals",
    files.map(({ below }) => below),
  );
  const depth = ({ path }: AddedFile): number => path.split("/").length;
  const unknown = files
    .filter((file, index) => refusals[index] && (isLoose(file) || !isViewing))
    .sort((a, b) => depth(a) - depth(b));
  const looked = unknown.filter((file, index) => isLoose(file) || index < MOST_LOOKED_AT);
  const opened = await Promise.all(looked.map(open));
  const binaries = await programsAmong(
    engine,
    opened.filter((_, index) => isLoose(looked[index] as AddedFile)),
  );
  const isProfile = async (file: File): Promise<boolean> =>
    engine.call("isProfile", new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer()));
  // Beside sources, a file of no known format is a Makefile or the like. Without any, opening it says what is wrong.
  const hasSources = unknown.length < files.length;
  const profiles: File[] = [];
  for (const [index, file] of opened.entries()) {
    const isMeant = !hasSources && isLoose(looked[index] as AddedFile);
    if (!binaries.includes(file) && (isMeant || (await isProfile(file).catch(() => false))))
      profiles.push(file);
  }
  // A drop lists its files in no particular order.
  const byDate = areNamedByHash(profiles.map(({ name }) => name));
  profiles.sort(
    (a, b) =>
      (byDate ? a.lastModified - b.lastModified : 0) ||
      naturally(a.name, b.name) ||
      a.lastModified - b.lastModified,
  );
  const taken = looked.filter((_, index) => [...profiles, ...binaries].includes(opened[index] as File));
  return { profiles, binaries, others: files.filter((file) => !taken.includes(file)) };
}
