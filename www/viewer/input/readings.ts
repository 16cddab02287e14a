// The ways to read several files: as one profile, as a trend, or as one step of that trend.
import type { Source, SourceFile } from "../../engine/load.ts";
import { type Run, runName } from "../../engine/runs.ts";
import { filtersOf, type ViewState } from "../../engine/state.ts";

export interface NamedSource {
  name: string;
  source: SourceFile[];
}

export interface Reading {
  trend?: Run[];
  step?: { before: NamedSource; after: NamedSource };
}

export function readingOf(source: Source, { runs, step }: ViewState): Reading {
  const files = [source].flat();
  if (runs !== "trend" || files.length < 2) return {};
  const trend = files.map((file, index) => ({ name: runName(file, index), file }));
  const [before, after] = (step ?? [])
    .map((index) => trend[index])
    .map((run) => run && { name: run.name, source: [run.file] });
  return before && after ? { step: { before, after } } : { trend };
}

/** Two states need the files read anew if this differs. A trend keeps only the costs that were asked for. */
export function readingKey(source: Source, state: ViewState): string {
  const { trend, step } = readingOf(source, state);
  const summed = trend && [state.section ?? 0, state.metric, filtersOf(state)];
  return JSON.stringify([state.format, step && state.step, summed]);
}
