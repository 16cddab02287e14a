// What each view asks the engine for. The command line uses this too, so it touches no DOM.
import type {
  ChartSpec,
  Grouping,
  Scope,
  SectionOverview,
  TableSpec,
  View,
} from "../engine/generated/protocol.ts";
import type { Section } from "./comparison.ts";
import { scopeOf, type ViewState } from "./state.ts";

/** The view that was asked for, if this section supports it. */
export function viewOf(state: ViewState, section: SectionOverview): View {
  return section.views.find((view) => view === state.view) ?? section.views[0] ?? "top";
}

export function groupingOf(state: ViewState, section: SectionOverview): Grouping {
  return section.groupings.find((grouping) => grouping === state.by) ?? "function";
}

const offered = (choices: SectionOverview["parts"], index: number | undefined): number | undefined =>
  choices.some(({ value }) => value === String(index)) ? index : undefined;

/** The state's scope, with what this section lacks replaced by its default. */
export function scopeIn(state: ViewState, section: SectionOverview): Scope {
  const [snapshot, part] = [offered(section.snapshots, state.snapshot), offered(section.parts, state.part)];
  const [from, to] = (section.isTimed && state.range) || [];
  const threads = state.threads?.filter((thread) => thread < section.threads.length) ?? [];
  const shortest = section.views.includes("durations") ? state.shortest : undefined;
  const lineSize = section.lineSizes.find((size) => size === state.lineSize);
  const { filter, ...scope } = scopeOf(state);
  return {
    ...scope,
    metric: section.metric,
    snapshot,
    part,
    from,
    to,
    threads,
    lineSize,
    filter: { ...filter, shortest },
  };
}

/** The scope of the flame graph and the call tree. */
export const stackScopeIn = (state: ViewState, section: SectionOverview): Scope => ({
  ...scopeIn(state, section),
  apart: state.apart === true && section.threads.length > 0,
});

/** More threads than this would not fit with names on their calls. */
const MOST_NAMED_THREADS = 16;

export const isDense = (state: ViewState, section: SectionOverview): boolean =>
  state.dense ?? (state.threads?.length || section.threads.length) > MOST_NAMED_THREADS;

export const sinceOf = (state: ViewState, section: SectionOverview): number | undefined =>
  offered(section.snapshots, state.since);

/** The id of the chosen one of DHAT's rankings. */
export const rankingOf = (state: ViewState, { rankings }: SectionOverview): string | undefined =>
  (rankings.find(({ value }) => value === state.sort) ?? rankings[0])?.value;

/** What a comparison ranks by. */
export const quantityOf = (state: ViewState, { quantities }: Section): string =>
  quantities?.find(({ value }) => value === state.quantity)?.value ?? "self";

/** The view's main chart, if it has one. */
export function chartOf(state: ViewState, section: Section): ChartSpec | undefined {
  const chart = plainChartOf(state, section);
  const { against } = section;
  return chart && against ? { ...chart, against, column: quantityOf(state, section) } : chart;
}

function plainChartOf(state: ViewState, section: SectionOverview): ChartSpec | undefined {
  const scope = scopeIn(state, section);
  const { selected } = state;
  switch (viewOf(state, section)) {
    case "heap":
    case "sites": {
      const snapshot = scope.snapshot ?? section.peak ?? undefined;
      return {
        kind: "heap",
        scope: { ...scope, snapshot },
        zoom: state.zoom,
        since: sinceOf(state, section),
      };
    }
    case "histogram": {
      const histogram =
        section.histograms.find((index) => index === state.histogram) ?? section.histograms[0];
      return { kind: "histogram", scope, histogram };
    }
    case "top":
      return {
        kind: "top",
        scope,
        by: groupingOf(state, section),
        column: state.sort,
        count: state.top,
        selected,
      };
    case "flame":
      return {
        kind: "flame",
        scope: stackScopeIn(state, section),
        zoom: state.span,
        inverted: state.inverted,
        search: state.search,
        selected,
      };
    case "timeline": {
      const { range: zoom, thread: row, search } = state;
      return { kind: "timeline", scope, zoom, row, dense: isDense(state, section), search, selected };
    }
    case "durations":
      return { kind: "durations", scope, selected };
    case "blocks":
      return { kind: "accesses", scope, column: rankingOf(state, section), row: state.row };
    case "contention":
      return { kind: "lineMap", scope, cacheline: state.cacheline };
    case "graph":
      return { kind: "graph", scope, selected };
    default:
      return undefined;
  }
}

/** The view's main table; for a view without one, the table that holds its data. */
export function tableOf(state: ViewState, section: Section): TableSpec {
  const { against } = section;
  if (!against) return plainTableOf(state, section);
  const scope = scopeIn(state, section);
  switch (viewOf(state, section)) {
    case "heap":
    case "sites":
      return { kind: "sites", scope, against };
    case "histogram":
      return { kind: "histograms", scope, against };
    case "callers":
      return { kind: "callers", scope, against, selected: state.selected };
    default:
      return {
        kind: "costs",
        scope,
        against,
        by: groupingOf(state, section),
        column: quantityOf(state, section),
      };
  }
}

function plainTableOf(state: ViewState, section: SectionOverview): TableSpec {
  const scope = scopeIn(state, section);
  const { selected, expansion } = state;
  const since = sinceOf(state, section);
  switch (viewOf(state, section)) {
    case "heap":
      return since === undefined
        ? { kind: "allocations", scope, expansion }
        : { kind: "changes", scope, since };
    case "sites":
      return { kind: "sites", scope: { ...scope, snapshot: undefined } };
    case "histogram":
      return { kind: "histograms", scope };
    case "flame":
    case "tree":
      return {
        kind: state.inverted ? "bottomUp" : "topDown",
        scope: stackScopeIn(state, section),
        expansion,
      };
    case "callers":
    case "graph":
      return { kind: "callers", scope, selected };
    case "blocks":
      return { kind: "blocks", scope, ranking: rankingOf(state, section) };
    case "contention":
      return { kind: "contention", scope, group: state.group };
    case "timeline":
      return { kind: "briefCosts", scope };
    case "durations":
      return { kind: "durations", scope };
    case "lines":
      return { kind: "hotLines", scope };
    default:
      return { kind: "costs", scope, by: groupingOf(state, section) };
  }
}
