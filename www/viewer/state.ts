import type { Expansion, FunctionKey, Grouping, Scope } from "../engine/generated/protocol.ts";

/** All that the user has chosen in a viewer, as plain JSON. What is absent has its default. */
export interface ViewState {
  view?: string;
  section?: number;
  metric?: string;
  by?: Grouping;
  /** How many rows the top-N chart ranks. */
  top?: number;
  /** A column's id, or "name". */
  sort?: string;
  ascending?: boolean;
  search?: string;
  selected?: FunctionKey;
  /** An index into the heap's snapshots. */
  snapshot?: number;
  /** A range of the heap's time axis. */
  zoom?: [number, number];
  /** An index into the section's histograms. */
  histogram?: number;
  expansion?: Expansion;
}

/** What means nothing in another section is dropped. */
export function inSection(state: ViewState, section: number): ViewState {
  const { view, metric, top, search, selected } = state;
  return { view, metric, top, search, selected, section };
}

export function scopeOf(state: ViewState): Scope {
  return { section: state.section ?? 0, metric: state.metric, snapshot: state.snapshot };
}

/** Compares plain JSON values that were built by the same code. */
export function differs(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) !== JSON.stringify(b);
}
