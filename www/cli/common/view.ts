// From options to the viewer's state.
import type { Connection } from "../../engine/connection.ts";
import type { Applied, Output, Overview } from "../../engine/generated/protocol.ts";
import { readState, type ViewState } from "../../engine/state.ts";
import { engineFlags, integerOf, limitOf, type OptionName, type Options, refuseTogether } from "./options.ts";
import { tell } from "./output.ts";

export const SCOPE_OPTIONS: OptionName[] = ["section", "metric", ...engineFlags("filter", "timed")];
export const VIEW_OPTIONS: OptionName[] = [...engineFlags("view"), "limit", "top", ...SCOPE_OPTIONS];
export const BASELINE_OPTIONS = ["baseline", "baseline-section", "shares"] as const;

/** A profile that has been read, with the state that the engine's flags start from. */
export interface Read {
  engine: Connection;
  state: ViewState;
  /** The file whose date and kept sources count. */
  profile?: string;
}

export async function stateOf(engine: Connection, options: Options, baseline?: Overview): Promise<ViewState> {
  const own = await engine.call("overview");
  const indexOf = (name: "section" | "baseline-section", { sections }: Overview): number | undefined =>
    integerOf(name, options[name], 0, sections.length - 1);
  const { metric, shares } = options;
  return {
    section: indexOf("section", own),
    against: indexOf("baseline-section", baseline ?? own),
    metric,
    shares,
  };
}

export function flagsOf(options: Options): [string, string][] {
  refuseTogether(options, "fold-allocators", "no-fold-allocators");
  return engineFlags("filter", "timed", "view").flatMap((name) =>
    [options[name] ?? []].flat().map((value): [string, string] => [name, String(value)]),
  );
}

/** The state that the options give. A limit is the number of bars in Top's chart. */
export async function applyFlags(
  { engine, state }: Read,
  options: Options,
  output: Output,
): Promise<Applied> {
  const [flags, bars] = [flagsOf(options), limitOf(options)];
  if (bars !== undefined) flags.push(["bars", String(bars)]);
  const applied = await engine.call("applyFlags", { state, flags, output });
  for (const warning of applied.warnings) tell(`warning: ${warning}`);
  return { ...applied, state: readState(applied.state) };
}
