// What several files that arrive together are: parts of one run, processes, or runs.
import { browserPlatform } from "../engine/browser-platform.ts";
import type { Connection } from "../engine/connection.ts";
import { lasting } from "../engine/files.ts";
import { load, spareEngine } from "../engine/load.ts";
import { AS_RUNS } from "../engine/reading.ts";
import { isLater, relationOf } from "../engine/runs.ts";
import type { ViewState } from "../engine/state.ts";
import type { Files } from "./common/files.ts";

/** The start of a larger profile tells enough about its program. */
const TELLING_BYTES = 16 << 20;
const LARGEST_ADDITION = 64 << 20;
const EARLIER = /(?<![a-z])(before|old|base|baseline)(?![a-z])/i;
const LATER = /(?<![a-z])(after|new)(?![a-z])/i;

/** "Before" is the file whose name says so, or else the older, or else `a`. */
function asPair(a: File, b: File): Files {
  const lateness = ({ name }: File): number => Number(LATER.test(name)) - Number(EARLIER.test(name));
  const isReversed = (lateness(a) - lateness(b) || Number(isLater(a.lastModified, b.lastModified))) > 0;
  return isReversed ? { files: [a], baseline: [b] } : { files: [b], baseline: [a] };
}

/** Whether two files are runs of one program that can be compared. A browser does not tell their folders, but the paths in them do. */
export async function areRunsOfOne(files: [File, File]): Promise<boolean> {
  const engines: Connection[] = [];
  try {
    const read = async (file: File): Promise<{ engine: Connection; key: string; paths: string[] }> => {
      const engine = await load(browserPlatform, (await lasting(file)).slice(0, TELLING_BYTES));
      engines.push(engine);
      const [{ format, command }, { sources }] = [
        await engine.call("overview"),
        await engine.call("wantedFiles"),
      ];
      return {
        engine,
        key: `${format} ${command?.split(" ")[0]}`,
        paths: sources.flatMap(([path, isLibrary]) => (isLibrary ? [] : path)),
      };
    };
    const [ours, theirs] = [await read(files[0]), await read(files[1])];
    const isOneProject =
      ours.paths.length * theirs.paths.length === 0 || ours.paths.some((path) => theirs.paths.includes(path));
    if (ours.key !== theirs.key || !isOneProject) return false;
    await ours.engine.call("setBaseline", await theirs.engine.call("save"));
    return !(await ours.engine.call("screen", {})).refusal;
  } catch {
    return false;
  } finally {
    for (const engine of engines) engine.close();
  }
}

/** The viewer reports a file that cannot be read, and an engine that does not start. */
const relationAmong = (files: File[]): ReturnType<typeof relationOf> =>
  spareEngine(browserPlatform)
    .then((engine) => relationOf(engine, files))
    .catch(() => ({ relation: AS_RUNS.runs, isSure: true }));

/** The open file that this one only adds to, as Memcheck's output does to a heap profile. It replaces an earlier addition. */
export async function addsTo(open: File[], file: File): Promise<File | undefined> {
  const isAddition = async (files: File[]): Promise<boolean> =>
    (await relationAmong(files)).relation === "addition";
  if (open.length > 2 || file.size > LARGEST_ADDITION || (open.length === 2 && !(await isAddition(open))))
    return;
  for (const kept of open) if (await isAddition([kept, file])) return kept;
  return undefined;
}

/** The likelier reading of the files with the state that it opens in, the other one if there is one, and whether the state is a guess. */
export async function readingsOf(
  files: File[],
  binaries: File[],
): Promise<[Files, Files?, ViewState?, boolean?]> {
  const merged = { files, baseline: [], binaries };
  const [a, b] = files;
  if (!a || !b) return [merged];
  const { relation, isSure } = await relationAmong(files);
  if (relation === "addition") return [merged];
  if (files.length > 2) return [merged, undefined, relation === "oneRun" ? {} : { runs: relation }, !isSure];
  const pair = { ...asPair(a, b), binaries };
  return relation === "oneRun" ? [merged, pair] : [pair, merged];
}
