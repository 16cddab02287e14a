// What several files that arrive together are: parts of one run, or two runs to compare.
import { programsAmong } from "../engine/binaries.ts";
import { browserPlatform } from "../engine/browser-platform.ts";
import type { Relation } from "../engine/host.ts";
import { spareEngine } from "../engine/load.ts";
import type { Files } from "./common/files.ts";

const HEAD_BYTES = 64 << 10;
/** Files that were copied or unpacked together differ by less, in no meaningful order. */
const LEAST_AGE_GAP_MS = 2000;
const EARLIER = /(?<![a-z])(before|old|base|baseline)(?![a-z])/i;
const LATER = /(?<![a-z])(after|new)(?![a-z])/i;

async function relationOf(a: File, b: File): Promise<Relation> {
  const headOf = async (file: File): Promise<Uint8Array> =>
    new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer());
  const [engine, headA, headB] = await Promise.all([spareEngine(browserPlatform), headOf(a), headOf(b)]);
  return engine.call("relation", a.name, headA, b.name, headB);
}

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

/** The likelier reading of the files, and the other one if there is one. */
export async function readingsOf(files: File[], binaries: File[]): Promise<[Files, Files?]> {
  const merged = { files, baseline: [], binaries };
  const [a, b] = files;
  if (!a || !b || files.length > 2) return [merged];
  // The viewer reports a file that cannot be read, and an engine that does not start.
  const relation = await relationOf(a, b).catch(() => "twoRuns");
  if (relation === "listing") return [merged];
  const pair = { ...asPair(a, b), binaries };
  return relation === "oneRun" ? [merged, pair] : [pair, merged];
}
