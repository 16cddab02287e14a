import type { Expansion, FunctionKey, Grouping, Rule, Scope } from "../engine/generated/protocol.ts";

/** All that the user has chosen in a viewer, as plain JSON. What is absent has its default. */
export interface ViewState {
  /** Overrides the detected format. */
  format?: string;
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
  /** The snapshot that `snapshot` is compared with. */
  since?: number;
  /** The part of the flame graph in view, when the whole runs from 0 to 1. */
  span?: [number, number];
  /** The flame graph and call tree run bottom-up. */
  inverted?: boolean;
  /** A source file, as the profile names it, and a line in it. */
  line?: [string, number];
  /** Costs are listed by address in place of source. */
  addresses?: boolean;
  /** A row of DHAT's ranked stacks. */
  row?: number;
  /** An index into a call graph's parts or threads. */
  part?: number;
  /** False leaves allocator frames as they were recorded. */
  fold?: boolean;
  wrappers?: string[];
  rules?: Rule[];
  /** Joins direct recursion. */
  collapse?: boolean;
  /** The one label whose stacks are kept. */
  key?: string;
  /** In percent of the total. */
  minimum?: number;
  /** The baseline's section to compare with; without a baseline, another section of this profile. */
  against?: number;
  /** The baseline is "after". */
  swapped?: boolean;
  /** Compares shares of each total, in place of costs. */
  shares?: boolean;
  /** What a comparison ranks functions by. */
  quantity?: "self" | "inclusive" | "calls";
  /** Nanoseconds from the first event. Every view is about this stretch of time. */
  range?: [number, number];
  /** Indices of the threads that are kept. */
  threads?: number[];
  /** The thread that the timeline scrolls to, and draws with names. */
  thread?: number;
  /** The timeline's rows are thin. By default they are if there are many threads. */
  dense?: boolean;
  /** The flame graph and call tree have each thread as a root. */
  apart?: boolean;
  /** Calls that take fewer nanoseconds are ignored. */
  shortest?: number;
  /** The keys that memory accesses are grouped by, in order. */
  group?: string[];
  /** The cache line whose map is shown. */
  cacheline?: string;
  lineSize?: number;
}

export const NO_COMPARISON: ViewState = {
  against: undefined,
  swapped: undefined,
  shares: undefined,
  quantity: undefined,
};

export const NO_FILTERS: ViewState = {
  fold: undefined,
  wrappers: undefined,
  rules: undefined,
  collapse: undefined,
  key: undefined,
  minimum: undefined,
  threads: undefined,
  shortest: undefined,
};

export function filtersOf(state: ViewState): ViewState {
  const { fold, wrappers, rules, collapse, key, minimum, threads, shortest } = state;
  return { fold, wrappers, rules, collapse, key, minimum, threads, shortest };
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
const rule = shaped({
  action: oneOf("focus", "hide", "merge", "only"),
  target: oneOf("function", "module", "pattern"),
  text,
  file: text,
});

const FIELDS: Record<keyof ViewState, Check> = {
  format: text,
  view: text,
  section: index,
  metric: text,
  by: oneOf("function", "file", "module", "line", "thread", "cacheline"),
  top: index,
  sort: text,
  ascending: flag,
  search: text,
  selected: functionKey,
  snapshot: index,
  zoom: range,
  histogram: index,
  expansion: shaped({ opened: listOf(index), closed: listOf(index), hot: listOf(index) }),
  since: index,
  span: range,
  inverted: flag,
  line: (value) => Array.isArray(value) && value.length === 2 && text(value[0]) && index(value[1]),
  addresses: flag,
  row: index,
  part: index,
  fold: flag,
  wrappers: listOf(text),
  rules: listOf(
    (value) => rule(value) && ["action", "target", "text"].every((name) => name in Object(value)),
  ),
  collapse: flag,
  key: text,
  minimum: (value) => typeof value === "number" && value >= 0 && value <= 100,
  against: index,
  swapped: flag,
  shares: flag,
  quantity: oneOf("self", "inclusive", "calls"),
  range: (value) => range(value) && (value as [number, number])[0] <= (value as [number, number])[1],
  threads: listOf(index),
  thread: index,
  dense: flag,
  apart: flag,
  shortest: (value) => Number.isFinite(value) && Number(value) >= 0,
  group: listOf(text),
  cacheline: text,
  lineSize: (value) => value === 64 || value === 128,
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
  const { format, view, metric, top, search, selected, inverted, against, swapped, shares } = state;
  return {
    ...filtersOf(state),
    key: undefined,
    threads: undefined,
    range: state.range,
    format,
    view,
    metric,
    top,
    search,
    selected,
    inverted,
    against,
    swapped,
    shares,
    section,
  };
}

/** Without time, threads and line size, which only some sections have: `scopeIn` adds them. */
export function scopeOf(state: ViewState): Scope {
  const { section = 0, metric, snapshot, part, key, minimum = 0, wrappers = [], rules = [] } = state;
  const switches = { foldAllocators: state.fold ?? true, collapseRecursion: state.collapse ?? false };
  const filter = { ...switches, wrappers, rules, key, minimum };
  return { section, metric, snapshot, part, filter };
}

/** Compares plain JSON values that were built by the same code. */
export function differs(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) !== JSON.stringify(b);
}
