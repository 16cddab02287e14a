import { browserPlatform } from "../../engine/browser-platform.ts";
import { messageOf, ProfileError } from "../../engine/error.ts";
import type { Overview } from "../../engine/generated/protocol.ts";
import type { OpenOptions, Source, SourceFile } from "../../engine/load.ts";
import type { AddedFile } from "./added-files.ts";
import type { Reading } from "./readings.ts";
import { type FileRequest, type Opener, sourceOf } from "./requests.ts";

/** The profile that the open one is compared with. */
export interface Baseline {
  name: string;
  source: Source;
  overview: Overview;
}

/** Where a profile came from, for exports. */
export interface Origin {
  name: string;
  source: Source;
  baseline?: Baseline;
  /** Set if the engine holds two of the source's files, as a step of their trend. */
  step?: Reading["step"];
  /** They serve the baseline too. */
  binaries: readonly SourceFile[];
  /** The user's source files, by path. */
  sources: Map<string, AddedFile>;
  /** How long it took to read. */
  readMs?: number;
}

export interface ParsedBaseline extends Baseline {
  saved: Uint8Array;
}

/** Parses it in a worker of its own, which ends once it has handed over the result. */
export async function parseBaseline(
  opener: Opener,
  request: FileRequest,
  options: OpenOptions,
): Promise<ParsedBaseline> {
  const { name } = request;
  try {
    const source = await sourceOf(request, options);
    const engine = await opener.load(browserPlatform, source, options);
    try {
      return { name, source, overview: await engine.call("overview"), saved: await engine.call("save") };
    } finally {
      opener.release(engine);
    }
  } catch (error) {
    throw new ProfileError(`The baseline ${name} could not be opened. ${messageOf(error)}`);
  }
}
