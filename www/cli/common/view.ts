// From options to the viewer's state. The viewer falls back on defaults; a command refuses what the profile lacks.
import type { Connection } from "../../engine/connection.ts";
import { messageOf } from "../../engine/error.ts";
import type {
  FunctionKey,
  Label,
  Overview,
  Page,
  PageRequest,
  Screen,
  SectionOverview,
} from "../../engine/generated/protocol.ts";
import { readState, type ViewState } from "../../engine/state.ts";
import { UsageError } from "./errors.ts";
import {
  ALL_ROWS,
  choiceOf,
  engineFlags,
  integerOf,
  type OptionName,
  type Options,
  refuseTogether,
} from "./options.ts";
import { tell } from "./output.ts";

export const SCOPE_OPTIONS: OptionName[] = [
  "section",
  "metric",
  "snapshot",
  ...engineFlags(({ isOfView }) => !isOfView),
];
export const VIEW_OPTIONS: OptionName[] = [
  "view",
  ...SCOPE_OPTIONS,
  "by",
  "sort",
  "limit",
  "top",
  "function",
  ...engineFlags(({ isOfView }) => isOfView),
];

export const BASELINE_OPTIONS = ["baseline", "baseline-section", "shares"] as const;

export const ROWS_TO_READ = 20;
const MOST_CANDIDATES = 5;

export interface View {
  state: ViewState;
  screen: Screen;
  section: SectionOverview;
}

/** The sections that the options choose, if any. */
export async function sectionsOf(
  engine: Connection,
  options: Options,
  baseline?: Overview,
): Promise<{ section?: number; baselineSection?: number }> {
  const own = await engine.call("overview");
  const indexOf = (name: "section" | "baseline-section", { sections }: Overview): number | undefined =>
    integerOf(name, options[name], 0, sections.length - 1);
  return { section: indexOf("section", own), baselineSection: indexOf("baseline-section", baseline ?? own) };
}

export async function viewOf(
  engine: Connection,
  options: Options,
  foldsByDefault: boolean,
  baseline?: Overview,
): Promise<View> {
  refuseTogether(options, "fold-allocators", "no-fold-allocators");
  const { section, baselineSection } = await sectionsOf(engine, options, baseline);
  const isComparing = baseline !== undefined || baselineSection !== undefined;
  if (options.shares && !isComparing) throw new UsageError("--shares needs --baseline.");
  if (options.snapshot !== undefined && isComparing)
    throw new UsageError("Heaps are compared at their peaks, so --snapshot cannot be used.");
  const first: ViewState = {
    section,
    against: baselineSection,
    shares: options.shares,
    fold: foldsByDefault,
  };
  const { section: offered } = await show(engine, first);
  const values = (choices: { value: string }[]): string[] => choices.map(({ value }) => value);
  if (options.snapshot !== undefined && offered.snapshots.length === 0) {
    throw new UsageError("--snapshot needs a profile with detailed heap snapshots.");
  }
  const snapshot = choiceOf("snapshot", options.snapshot, values(offered.snapshots));
  const isAboutRows = [options.by, options.sort, options.limit, options.top].some(
    (value) => value !== undefined,
  );
  // Lines are a grouping in the API, and a view of their own in the viewer.
  const hasLines = !isComparing && values(offered.views).includes("lines");
  const groupings = hasLines ? [...offered.groupings, "line" as const] : offered.groupings;
  const view = choiceOf("view", options.view, values(offered.views)) ?? (isAboutRows ? "top" : undefined);
  const state: ViewState = {
    ...(await applyFlags(engine, first, options)),
    view: view === "top" && options.by === "line" && hasLines ? "lines" : view,
    metric: choiceOf("metric", options.metric, values(offered.metrics)),
    snapshot: snapshot === undefined ? undefined : Number(snapshot),
    by: choiceOf("by", options.by, groupings),
    ...(isComparing
      ? { quantity: choiceOf("sort", options.sort, offered.quantities) }
      : { sort: options.sort, ascending: options.sort === "name" || undefined }),
  };
  if (options.function !== undefined) state.selected = await findFunction(engine, state, options.function);
  return show(engine, readState(state));
}

export async function show(engine: Connection, state: ViewState): Promise<View> {
  const [screen, section] = await Promise.all([engine.call("screen", state), engine.call("section", state)]);
  if (screen.refusal) throw new Error(screen.refusal);
  return { state, screen, section };
}

export const flagsOf = (options: Options): [string, string][] =>
  engineFlags(() => true).flatMap((name) =>
    [options[name] ?? []].flat().map((value): [string, string] => [name, String(value)]),
  );

export function applyFlags(engine: Connection, state: ViewState, options: Options): Promise<ViewState> {
  return engine.call("applyFlags", state, flagsOf(options)).catch((error: unknown) => {
    throw new UsageError(messageOf(error));
  });
}

/** How the engine finds one of a view's tables. */
export interface TableAddress {
  state: ViewState;
  panel: string;
}

/** The table of this name, or else the view's first. */
export function tableOf({ state, screen }: View, wanted?: string): TableAddress & { name: string } {
  const found = screen.panels.find(({ table, name }) => table && name === (wanted ?? name));
  if (!found) throw new UsageError("This view has no such table.");
  return { state, panel: found.id, name: found.name };
}

/** Asks for a table's first rows, in the order that its state sets. */
export function requestOf(table: TableAddress, limit = ROWS_TO_READ): PageRequest {
  const { sort = "", ascending = false, search = "" } = table.state;
  return { ...table, arrangement: { sort, ascending, search }, limit };
}

export async function pageOf(engine: Connection, table: TableAddress, limit?: number): Promise<Page> {
  return (await engine.call("page", requestOf(table, limit))).page;
}

/** The engine ignores a column that the table lacks, which would pass for a ranking by it. */
export async function checkSort(engine: Connection, table: TableAddress): Promise<void> {
  const { sort } = table.state;
  if (sort === undefined) return;
  const page = await pageOf(engine, table, 0);
  if (page.isTree) throw new UsageError("This view cannot be sorted.");
  choiceOf("sort", sort, [...page.columns.map(({ id }) => id), "name"]);
}

async function findFunction(engine: Connection, state: ViewState, wanted: string): Promise<FunctionKey> {
  const functions = {
    ...state,
    view: "top",
    by: undefined,
    sort: undefined,
    ascending: undefined,
    quantity: undefined,
    search: wanted,
  };
  const { rows } = await pageOf(engine, tableOf(await show(engine, functions)), ALL_ROWS);
  const labels = rows.map(({ label }) => label).filter((label) => label.function);
  const rules: ((label: Label) => boolean)[] = [
    ({ name, short }) => name === wanted || short === wanted,
    ({ name }) => name.startsWith(`${wanted}(`),
    ({ name }) => name.includes(wanted),
  ];
  const matches = rules.map((rule) => labels.filter(rule)).find((found) => found.length > 0) ?? [];
  const [first] = matches;
  if (!first?.function) throw new UsageError(`No function's name holds "${wanted}".`);
  const names = [...new Set(matches.map(({ name }) => name))];
  if (names.length > 1) {
    const more = names.length > MOST_CANDIDATES ? "; …" : "";
    throw new UsageError(
      `"${wanted}" fits ${names.length} functions: ${names.slice(0, MOST_CANDIDATES).join("; ")}${more}`,
    );
  }
  if (matches.length > 1) {
    tell(`warning: ${matches.length} functions have this name. The costliest is selected (${first.place}).`);
  }
  return first.function;
}
