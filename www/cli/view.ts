// From options to the viewer's state. The viewer falls back on defaults; a command refuses what the profile lacks.
import type { Connection } from "../engine/connection.ts";
import type {
  Against,
  Arrangement,
  FunctionKey,
  Label,
  Overview,
  Page,
  TableSpec,
} from "../engine/generated/protocol.ts";
import { againstOf, comparedSection, type Section } from "../viewer/comparison.ts";
import { readState, scopeOf, type ViewState } from "../viewer/state.ts";
import { UsageError } from "./errors.ts";
import { ALL_ROWS, choiceOf, integerOf, type Options, refuseTogether } from "./options.ts";
import { tell } from "./output.ts";
import { windowOf } from "./window.ts";

export const SCOPE_OPTIONS = [
  "section",
  "metric",
  "snapshot",
  "fold-allocators",
  "no-fold-allocators",
  "from",
  "to",
  "thread",
  "threads-apart",
  "min-duration",
] as const;
export const VIEW_OPTIONS = [
  "view",
  ...SCOPE_OPTIONS,
  "by",
  "sort",
  "limit",
  "top",
  "function",
  "group",
  "cacheline",
  "line-size",
] as const;

export const BASELINE_OPTIONS = ["baseline", "baseline-section", "shares"] as const;

const MOST_CANDIDATES = 5;

export interface View {
  state: ViewState;
  section: Section;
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
  const own = await engine.call("overview");
  const { section: index, baselineSection } = await sectionsOf(engine, options, baseline);
  const pair: ViewState = { against: baselineSection, shares: options.shares };
  const against = againstOf({ ...pair, section: index }, own, baseline);
  if (options.shares && !against) throw new UsageError("--shares needs --baseline.");
  if (options.snapshot !== undefined && against)
    throw new UsageError("Heaps are compared at their peaks, so --snapshot cannot be used.");
  const sectionOf = (state: ViewState): Promise<Section> =>
    against ? comparedSection(engine, state, against) : engine.call("section", scopeOf(state));
  const offered = await sectionOf({ section: index, fold: false });
  const values = (choices: { value: string }[]): string[] => choices.map(({ value }) => value);
  if (options.snapshot !== undefined && offered.snapshots.length === 0) {
    throw new UsageError("--snapshot needs a profile with detailed heap snapshots.");
  }
  const snapshot = choiceOf("snapshot", options.snapshot, values(offered.snapshots));
  const isAboutRows = [options.by, options.sort, options.limit, options.top].some(
    (value) => value !== undefined,
  );
  // Lines are a grouping in the API, and a view of their own in the viewer.
  const groupings = offered.views.includes("lines")
    ? [...new Set([...offered.groupings, "line" as const])]
    : offered.groupings;
  const view = choiceOf("view", options.view, offered.views) ?? (isAboutRows ? "top" : undefined);
  for (const name of ["group", "cacheline", "line-size"] as const) {
    if (options[name] !== undefined && !offered.views.includes("contention"))
      throw new UsageError(`--${name} needs a profile of memory accesses.`);
  }
  const lineSize = choiceOf("line-size", options["line-size"], offered.lineSizes.map(String));
  const state: ViewState = {
    section: index,
    view: view === "top" && options.by === "line" ? "lines" : view,
    metric: choiceOf("metric", options.metric, values(offered.metrics)),
    snapshot: snapshot === undefined ? undefined : Number(snapshot),
    by: choiceOf("by", options.by, groupings),
    ...windowOf(options, offered),
    group: options.group?.split(","),
    cacheline: options.cacheline,
    lineSize: Number(lineSize) || undefined,
    ...(against
      ? {
          ...pair,
          ...readState({ quantity: choiceOf("sort", options.sort, values(offered.quantities ?? [])) }),
        }
      : { sort: options.sort, ascending: options.sort === "name" || undefined }),
    fold: options["fold-allocators"] ?? (foldsByDefault && !options["no-fold-allocators"]),
  };
  if (options.function !== undefined)
    state.selected = await findFunction(engine, state, options.function, against);
  return { state, section: await sectionOf(state) };
}

export function pageOf(engine: Connection, table: TableSpec, state: ViewState, limit: number): Promise<Page> {
  return engine.call("page", { table, arrangement: arrangementOf(state), offset: 0, limit });
}

export function arrangementOf({ sort = "", ascending = false, search = "" }: ViewState): Arrangement {
  return { sort, ascending, search };
}

/** The engine ignores a column that the table lacks, which would pass for a ranking by it. */
export async function checkSort(engine: Connection, table: TableSpec, sort?: string): Promise<void> {
  if (sort === undefined) return;
  const page = await pageOf(engine, table, {}, 0);
  if (page.isTree) throw new UsageError("This view cannot be sorted.");
  choiceOf("sort", sort, [...page.columns.map(({ id }) => id), "name"]);
}

async function findFunction(
  engine: Connection,
  state: ViewState,
  wanted: string,
  against?: Against,
): Promise<FunctionKey> {
  const { rows } = await pageOf(
    engine,
    { kind: "costs", scope: scopeOf(state), against },
    { search: wanted },
    ALL_ROWS,
  );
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
