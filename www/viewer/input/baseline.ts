import { browserPlatform } from "../../engine/browser-platform.ts";
import { prefixed } from "../../engine/error.ts";
import type { OpenOptions } from "../../engine/load.ts";
import { type Baseline, type FileRequest, type Opener, sourceOf } from "./requests.ts";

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
    throw prefixed(`The baseline ${name} could not be opened. `, error);
  }
}
