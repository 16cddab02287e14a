// From files and a state to what an engine must hold.
import type { Source, SourceFile } from "./load.ts";
import { type Run, runName } from "./runs.ts";
import { filtersOf, type ViewState } from "./state.ts";

export interface NamedSource {
  name: string;
  source: SourceFile[];
}

/** The files as one profile, as a series, or two runs of that series as a pair. */
export type Reading =
  | { kind: "one" }
  | { kind: "series"; runs: Run[] }
  | { kind: "pair"; before: NamedSource; after: NamedSource };

/** The state in which each file is a run. */
export const AS_RUNS = { runs: "trend" } as const satisfies ViewState;

export function readingOf(source: Source, state: ViewState): Reading {
  const files = [source].flat();
  if (state.runs !== AS_RUNS.runs || files.length < 2) return { kind: "one" };
  const runs = files.map((file, index) => ({ name: runName(file, index), file }));
  const [before, after] = (state.step ?? [])
    .map((index) => runs[index])
    .map((run) => run && { name: run.name, source: [run.file] });
  return before && after ? { kind: "pair", before, after } : { kind: "series", runs };
}

/** Two states need the files read anew if this differs. A series keeps only the costs that were asked for. */
export function readingKey(source: Source, state: ViewState): string {
  const held = { one: [], pair: state.step, series: [state.section ?? 0, state.metric, filtersOf(state)] };
  return JSON.stringify([state.format, held[readingOf(source, state).kind]]);
}
