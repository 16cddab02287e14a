import { stat } from "node:fs/promises";
import { addBinaries } from "../../engine/binaries.ts";
import type { Connection } from "../../engine/connection.ts";
import { messageOf } from "../../engine/error.ts";
import type { Warning } from "../../engine/generated/protocol.ts";
import { load } from "../../engine/load.ts";
import { nodePlatform } from "../../engine/node-platform.ts";
import { binaryNames } from "../../engine/paths.ts";
import { buildIdOf, findDebugFiles } from "./debug-files.ts";
import { UsageError } from "./errors.ts";
import { type Bytes, checkInputs, chunksOf, modifiedAt, nameOf, shortNameOf, streamOf } from "./input.ts";
import type { Options } from "./options.ts";
import { tell } from "./output.ts";
import { given, type Related } from "./related.ts";
import { type Read, stateOf } from "./view.ts";

export interface ReadOptions {
  format?: string;
  binary?: string[];
  read?: (path: string) => AsyncIterable<Bytes>;
  readBaseline?: ReadOptions["read"];
  /** Refuses a profile that ends early, or one that has lost data in any way. */
  refuses?: "truncated" | "lostData";
  isQuiet?: boolean;
  /** Warnings say which profile they are about. */
  isOneOfTwo?: boolean;
}

const warningText = ({ message, line }: Warning): string =>
  line == null ? message : `Line ${line}: ${message}`;

async function binaryAt({ name, path }: Related): Promise<ReadableStream<Bytes>> {
  const { size } = await stat(path);
  return Object.assign(streamOf(chunksOf(path)), { name, size });
}

export async function giveBinaries(engine: Connection, files: Related[]): Promise<void> {
  if (files.length > 0) await addBinaries(nodePlatform, engine, await Promise.all(files.map(binaryAt)));
}

/** The programs that ran, if they are still in place and a given binary is another build. The engine then refuses that. */
async function recordedBuilds(engine: Connection, binaries: string[], profile: string): Promise<Related[]> {
  const ids = await Promise.all(binaries.map(buildIdOf));
  const found = [];
  for (const path of binaries.length > 0 ? (await engine.call("wantedFiles")).binaries : []) {
    const isMeant = binaries.some((binary) => binaryNames(path).includes(shortNameOf(binary)));
    const id = isMeant && (await modifiedAt(path)) <= (await modifiedAt(profile)) && (await buildIdOf(path));
    if (id && !ids.includes(id)) found.push(given(path));
  }
  return found;
}

/** Parses the files as one profile. An idle engine does not keep the process alive, so it needs no closing. */
export async function readProfile(
  paths: string[],
  { format, binary = [], read = chunksOf, refuses, isQuiet, isOneOfTwo }: ReadOptions,
): Promise<Connection> {
  const [first] = paths;
  if (first === undefined) throw new UsageError("Name a profile, or - for standard input.");
  await checkInputs([...paths, ...binary]);
  const files = paths.map((path) => Object.assign(streamOf(read(path)), { name: nameOf(path) }));
  const engine = await load(nodePlatform, files, { format }).catch((error: unknown) => {
    // Given several files, the engine names the one at fault.
    throw paths.length > 1 ? error : new Error(`${nameOf(first)}: ${messageOf(error)}`);
  });
  await giveBinaries(engine, [
    ...binary.map(given),
    ...(await findDebugFiles(binary)),
    ...(await recordedBuilds(engine, binary, first)),
  ]);
  const name = paths.map(nameOf).join(", ");
  const { warnings } = await engine.call("overview");
  for (const warning of isQuiet ? [] : warnings)
    tell(`warning: ${isOneOfTwo ? `${name}: ` : ""}${warningText(warning)}`);
  const loss = warnings.find(({ lostData }) => lostData);
  if (refuses === "lostData" && loss) {
    // Given several files, a warning names the one at fault.
    const subject = paths.length > 1 ? "The profile" : name;
    throw new Error(`${subject} has lost data, so it cannot be held to a limit. ${warningText(loss)}`);
  }
  if (refuses === "truncated" && (await engine.call("info")).truncated)
    throw new Error(`${name} is cut off, so its totals may be too low.`);
  return engine;
}

/** Parses the profile and its baseline, if it has one, side by side. The engine then holds both. */
export async function readWithBaseline(
  paths: string[],
  options: Options & ReadOptions,
): Promise<Read & { savedBaseline?: Uint8Array }> {
  if (!options.baseline) {
    const engine = await readProfile(paths, options);
    return { engine, state: await stateOf(engine, options), profile: paths[0] };
  }
  await checkInputs([...options.baseline, ...paths]);
  const [earlier, engine] = await Promise.all([
    readProfile(options.baseline, { ...options, read: options.readBaseline, isOneOfTwo: true }),
    readProfile(paths, { ...options, isOneOfTwo: true }),
  ]);
  const [baseline, saved] = await Promise.all([earlier.call("overview"), earlier.call("save")]);
  earlier.close();
  const savedBaseline = options.binary ? saved.slice() : undefined;
  await engine.call("setBaseline", saved);
  return { engine, state: await stateOf(engine, options, baseline), savedBaseline, profile: paths[0] };
}
