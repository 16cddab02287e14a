// What a viewer's state means for a comparison. The command line uses this too, so it touches no DOM.
import type { Connection } from "../engine/connection.ts";
import type {
  Against,
  Choice,
  Finding,
  Overview,
  Scope,
  SectionOverview,
} from "../engine/generated/protocol.ts";
import { scopeOf, type ViewState } from "./state.ts";

/** A section's overview. In a comparison it offers only what the pair supports. */
export interface Section extends SectionOverview {
  against?: Against;
  /** What accounts for the change. */
  findings?: Finding[];
  quantities?: Choice[];
}

/** The baseline's section of the same title, or else at the same place. */
function counterpartOf(section: number, own: Overview, { sections }: Overview): number {
  const title = own.sections[section]?.text;
  if (sections[section]?.text === title) return section;
  const namesake = sections.findIndex(({ text }) => text === title);
  return namesake >= 0 ? namesake : section < sections.length ? section : 0;
}

/** What the state's section is compared with, if anything. */
export function againstOf(state: ViewState, own: Overview, baseline?: Overview): Against | undefined {
  const { against = Infinity, swapped = false, shares = false } = state;
  if (against < (baseline ?? own).sections.length) return { section: against, swapped, shares };
  return baseline && { section: counterpartOf(state.section ?? 0, own, baseline), swapped, shares };
}

interface Pair {
  scope: Scope;
  against: Against;
}

/** Enough to get past the rows that name no function. */
const ROWS_TO_SAMPLE = 8;

async function quantitiesOf(engine: Connection, pair: Pair): Promise<Choice[]> {
  const { rows } = await engine.call("compare", { ...pair, limit: ROWS_TO_SAMPLE });
  const known = (["inclusive", "calls"] as const).filter((quantity) => rows.some((row) => row[quantity]));
  return ["self", ...known].map((value) => ({ value, text: value }));
}

/** The pair's histograms include those that only the baseline has. */
async function histogramsOf(engine: Connection, pair: Pair): Promise<number[]> {
  const arrangement = { sort: "change", ascending: false, search: "" };
  const { rows } = await engine.call("page", { table: { kind: "histograms", ...pair }, arrangement });
  return rows.map(({ index }) => index);
}

/** Rejects with the reason if the pair cannot be compared. */
export async function comparedSection(
  engine: Connection,
  state: ViewState,
  against: Against,
): Promise<Section> {
  // An index into one profile's snapshots or parts means nothing in the other.
  const scope = { ...scopeOf(state), snapshot: undefined, part: undefined };
  const comparison = await engine.call("comparison", { scope, against });
  scope.metric = comparison.metric;
  const section = await engine.call("section", scope);
  const [quantities, histograms] = await Promise.all([
    quantitiesOf(engine, { scope, against }),
    comparison.views.includes("histogram") ? histogramsOf(engine, { scope, against }) : [],
  ]);
  // The facts already give the total.
  const causes = comparison.findings.filter(({ kind }) => kind !== "total");
  const findings = causes.length > 0 ? causes : comparison.findings;
  const groupings = section.groupings.filter((by) => by !== "thread" && by !== "cacheline");
  const unshared = { snapshots: [], peak: null, parts: [], threads: [], isTimed: false, groupings };
  return { ...section, ...comparison, ...unshared, quantities, histograms, against, findings };
}
