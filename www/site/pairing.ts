// What several files that arrive together are: parts of one run, processes, or runs.
import { programsAmong } from "../engine/binaries.ts";
import { browserPlatform } from "../engine/browser-platform.ts";
import { lasting } from "../engine/files.ts";
import { spareEngine } from "../engine/load.ts";
import { AS_RUNS } from "../engine/reading.ts";
import { type Relation, relationOf } from "../engine/runs.ts";
import type { ViewState } from "../engine/state.ts";
import type { Files } from "./common/files.ts";

/** Files that were copied or unpacked together differ by less, in no meaningful order. */
const LEAST_AGE_GAP_MS = 2000;
const LARGEST_ADDITION = 64 << 20;
const EARLIER = /(?<![a-z])(before|old|base|baseline)(?![a-z])/i;
const LATER = /(?<![a-z])(after|new)(?![a-z])/i;

/** "Before" is the file whose name says so, or else the older, or else `a`. */
function asPair(a: File, b: File): Files {
  const lateness = ({ name }: File): number => Number(LATER.test(name)) - Number(EARLIER.test(name));
  const gap = a.lastModified - b.lastModified;
  const isReversed = (lateness(a) - lateness(b) || (Math.abs(gap) < LEAST_AGE_GAP_MS ? 0 : gap)) > 0;
  return isReversed ? { files: [a], baseline: [b] } : { files: [b], baseline: [a] };
}

export async function binariesAmong(files: File[]): Promise<File[]> {
  // The viewer reports an engine that does not start.
  return spareEngine(browserPlatform).then(
    (engine) => programsAmong(engine, files),
    () => [],
  );
}

/** The viewer reports a file that cannot be read, and an engine that does not start. */
const relationAmong = (files: File[]): Promise<Relation> =>
  spareEngine(browserPlatform)
    .then((engine) => relationOf(engine, files))
    .catch(() => AS_RUNS.runs);

/** The open file that this one only adds to, as Memcheck's output does to a heap profile. It replaces an earlier addition. */
export async function addsTo(open: File[], file: File): Promise<File | undefined> {
  const isAddition = async (files: File[]): Promise<boolean> =>
    (await relationAmong(files.map(lasting))) === "addition";
  if (open.length > 2 || file.size > LARGEST_ADDITION || (open.length === 2 && !(await isAddition(open))))
    return;
  for (const kept of open) if (await isAddition([kept, file])) return kept;
  return undefined;
}

/** The likelier reading of the files with the state that it opens in, and the other one if there is one. */
export async function readingsOf(files: File[], binaries: File[]): Promise<[Files, Files?, ViewState?]> {
  const merged = { files, baseline: [], binaries };
  const [a, b] = files;
  if (!a || !b) return [merged];
  const relation = await relationAmong(files);
  if (relation === "addition") return [merged];
  if (files.length > 2) return [merged, undefined, relation === "oneRun" ? {} : { runs: relation }];
  const pair = { ...asPair(a, b), binaries };
  return relation === "oneRun" ? [merged, pair] : [pair, merged];
}
