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

type Check = (value: unknown) => boolean;

const text: Check = (value) => typeof value === "string";
const flag: Check = (value) => typeof value === "boolean";
const index: Check = (value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) < 2 ** 32;
const listOf =
  (item: Check): Check =>
  (value) =>
    Array.isArray(value) && value.every(item);
const range: Check = (value) => listOf(Number.isFinite)(value) && (value as unknown[]).length === 2;
const oneOf =
  (...known: string[]): Check =>
  (value) =>
    known.includes(value as string);
/** Each field may be absent. */
const shaped =
  (fields: Record<string, Check>): Check =>
  (value) =>
    value instanceof Object &&
    !Array.isArray(value) &&
    Object.entries(value).every(
      ([name, field]) => field === undefined || (Object.hasOwn(fields, name) && fields[name]?.(field)),
    );
const functionKey = shaped({ name: text, module: text, file: text });

const FIELDS: Record<keyof ViewState, Check> = {
  view: text,
  section: index,
  metric: text,
  by: oneOf("function", "file", "module", "line"),
  top: index,
  sort: text,
  ascending: flag,
  search: text,
  selected: functionKey,
  snapshot: index,
  zoom: range,
  histogram: index,
  expansion: shaped({ opened: listOf(index), closed: listOf(index) }),
};

/** Keeps the valid fields of a state that comes from a link, a store or a script. */
export function readState(value: unknown): ViewState {
  const given = Object(value) as Record<string, unknown>;
  const valid = Object.entries(FIELDS).filter(([name, check]) => check(given[name]));
  return Object.fromEntries(valid.map(([name]) => [name, given[name]]));
}

/** One parameter for each field: text as it is, anything else as JSON. */
export function stateToParameters(state: ViewState): [string, string][] {
  return Object.entries(readState(state)).map(([name, value]) => [
    name,
    typeof value === "string" ? value : JSON.stringify(value),
  ]);
}

export function stateFromParameters(parameters: URLSearchParams): ViewState {
  const fields = Object.entries(FIELDS).map(([name, check]): [string, unknown] => {
    const value = parameters.get(name);
    try {
      return [name, value === null || check(value) ? value : JSON.parse(value)];
    } catch {
      return [name, undefined];
    }
  });
  return readState(Object.fromEntries(fields));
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
