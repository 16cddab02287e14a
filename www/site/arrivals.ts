// What each file that arrives is: a profile, a binary or a source.
import { programsAmong } from "../engine/binaries.ts";
import { browserPlatform } from "../engine/browser-platform.ts";
import type { Connection } from "../engine/connection.ts";
import { spareEngine } from "../engine/load.ts";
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

/** A file that is not named like source code. */
interface Candidate {
  added: AddedFile;
  file: File;
}

const depthOf = ({ path }: AddedFile): number => path.split("/").length - 1;

const open = async (added: AddedFile): Promise<Candidate> => ({
  added,
  file: await (added.open?.() ?? Promise.reject(new TypeError(added.path))),
});

/** Beside sources, a file may be a Makefile or the program's input, so a profile has to look like one. */
async function profilesAmong(engine: Connection, candidates: Candidate[]): Promise<Candidate[]> {
  const passing = async (test: "isProfile" | "isSurelyProfile", among: Candidate[]): Promise<Candidate[]> => {
    const passes = async ({ file }: Candidate): Promise<boolean> =>
      engine.call(test, new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer()));
    const answers = await Promise.all(among.map((each) => passes(each).catch(() => false)));
    return among.filter((_, index) => answers[index]);
  };
  const sure = await passing("isSurelyProfile", candidates);
  const found =
    sure.length > 0
      ? sure
      : await passing(
          "isProfile",
          candidates.filter(({ added }) => depthOf(added) <= 1),
        );
  const least = Math.min(...found.map(({ added }) => depthOf(added)));
  return found.filter(({ added }) => depthOf(added) === least);
}

/** A drop lists its files in no particular order. Those of one name go by their folders. */
function inOrder(profiles: Candidate[]): File[] {
  const hasTwins = new Set(profiles.map(({ file }) => file.name)).size < profiles.length;
  const files = profiles.map(({ added, file }) =>
    hasTwins && depthOf(added) > 0 ? new File([file], added.below, file) : file,
  );
  const byDate = areNamedByHash(files.map(({ name }) => name));
  return files.sort((a, b) => (byDate ? 0 : naturally(a.name, b.name)) || a.lastModified - b.lastModified);
}

/** While a profile is on screen, a folder is taken for its sources, though it may hold profiles too. */
export async function sortOut(files: AddedFile[], isViewing: boolean): Promise<Arrivals> {
  const isLoose = (file: AddedFile): boolean => depthOf(file) === 0;
  const [first] = files;
  // One file, with no profile on screen, can only be meant as one.
  if (first && files.length === 1 && isLoose(first) && !isViewing)
    return { profiles: [(await open(first)).file], binaries: [], others: [] };

  const engine = await spareEngine(browserPlatform);
  const refusals = await engine.call(
    "sourceRefusals",
    files.map(({ below }) => below),
  );
  const unknown = files.filter((_, index) => refusals[index]);
  const inFolders = isViewing ? [] : unknown.filter((file) => !isLoose(file) && !/(^|\/)\./.test(file.below));
  const nearest = inFolders.sort((a, b) => depthOf(a) - depthOf(b)).slice(0, MOST_LOOKED_AT);
  const candidates = await Promise.all([...unknown.filter(isLoose), ...nearest].map(open));
  const binaries = await programsAmong(
    engine,
    candidates.flatMap(({ added, file }) => (isLoose(added) ? file : [])),
  );
  const rest = candidates.filter(({ file }) => !binaries.includes(file));
  // Loose files without any source are all meant as profiles, and opening them says what is wrong.
  const areMeant = unknown.length === files.length && files.every(isLoose);
  const profiles = areMeant ? rest : await profilesAmong(engine, rest);
  const taken = new Set(
    candidates.filter((each) => !rest.includes(each) || profiles.includes(each)).map(({ added }) => added),
  );
  return { profiles: inOrder(profiles), binaries, others: files.filter((file) => !taken.has(file)) };
}
