import { html, nothing, type TemplateResult } from "lit";
import type { ChartSpec, PageRow, TableSpec } from "../../engine/generated/protocol.ts";
import { searchBox } from "../parts/controls.ts";
import type { ViewContext } from "../view-context.ts";

/** The chosen histogram is drawn first; the table reaches those beyond this many. */
const MOST_CHARTS = 8;

export function renderHistograms(context: ViewContext): TemplateResult {
  const { state, scope, section, update } = context;
  const { against } = section;
  const chosen = section.histograms.find((index) => index === state.histogram);
  const others = section.histograms.filter((index) => index !== chosen);
  const shown = (chosen === undefined ? others : [chosen, ...others]).slice(0, MOST_CHARTS);
  const chart = (histogram: number): TemplateResult => {
    const spec: ChartSpec = { kind: "histogram", scope, against, histogram };
    return html`<proflens-chart .context=${context} .spec=${spec}></proflens-chart>`;
  };
  const table: TableSpec = { kind: "histograms", scope, against };
  const more = html`<p class="note">
    Pick a row of the table to see another of the ${section.histograms.length}.
  </p>`;
  const charts = html`<div class="stack" tabindex="0" role="group" aria-label="Histograms">
    ${shown.map(chart)}${section.histograms.length > shown.length ? more : nothing}
  </div>`;
  if (section.histograms.length === 1) return charts;
  return html`${charts}
    <proflens-table
      heading="All keys"
      natural=${against ? "change" : "count"}
      .context=${context}
      .spec=${table}
      .controls=${searchBox(context)}
      .isChosen=${(row: PageRow) => row.index === chosen}
      .onPick=${(row: PageRow) => update({ histogram: row.index })}
    ></proflens-table>`;
}
