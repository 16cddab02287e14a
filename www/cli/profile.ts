import type { Connection } from "../engine/connection.ts";
import { messageOf } from "../engine/error.ts";
import type { Warning } from "../engine/generated/protocol.ts";
import { load } from "../engine/load.ts";
import { nodePlatform } from "../engine/node-platform.ts";
import { UsageError } from "./errors.ts";
import { type Bytes, checkInputs, chunksOf, nameOf, streamOf } from "./input.ts";
import { tell } from "./output.ts";

export interface ReadOptions {
  format?: string;
  read?: (path: string) => AsyncIterator<Bytes>;
}

export const warningText = ({ message, line }: Warning): string =>
  line === undefined || line === null ? message : `Line ${line}: ${message}`;

/** Parses the files as one profile. An idle engine does not keep the process alive, so it needs no closing. */
export async function readProfile(
  paths: string[],
  { format, read = chunksOf }: ReadOptions,
): Promise<Connection> {
  const [first] = paths;
  if (first === undefined) throw new UsageError("Name a profile, or - for standard input.");
  await checkInputs(paths);
  const files = paths.map((path) => Object.assign(streamOf(read(path)), { name: nameOf(path) }));
  const engine = await load(nodePlatform, files, { format }).catch((error: unknown) => {
    // Given several files, the engine names the one at fault.
    throw paths.length > 1 ? error : new Error(`${nameOf(first)}: ${messageOf(error)}`);
  });
  for (const warning of (await engine.call("overview")).warnings) tell(`warning: ${warningText(warning)}`);
  return engine;
}
