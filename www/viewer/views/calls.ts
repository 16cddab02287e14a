import { html, type TemplateResult } from "lit";
import type { Hit, Label, PageRow, TableSpec } from "../../engine/generated/protocol.ts";
import { searchBox, snapshotPicker } from "../parts/controls.ts";
import { chartOf, quantityOf } from "../specs.ts";
import type { ViewContext } from "../view-context.ts";

/** These views always have a function in the centre, so a pick never clears the selection. */
function centre({ update }: ViewContext, label: Label): void {
  if (label.function) update({ selected: label.function, line: undefined });
}

export function renderCallers(context: ViewContext): TemplateResult {
  const { scope, state } = context;
  const { against } = context.section;
  const pick = (row: PageRow): void => centre(context, row.label);
  const functions: TableSpec = {
    kind: "costs",
    scope,
    against,
    by: "function",
    column: against && quantityOf(state, context.section),
  };
  const side = (kind: "callers" | "callees", heading: string, empty: string): TemplateResult =>
    html`<proflens-table
      class=${kind}
      heading=${heading}
      empty=${empty}
      .context=${context}
      .spec=${{ kind, scope, against, selected: state.selected } satisfies TableSpec}
      .onPick=${pick}
    ></proflens-table>`;
  return html`${side("callers", "Callers", "No caller was recorded.")}
    ${side("callees", "Callees", "It calls nothing.")}
    <proflens-table
      class="functions"
      heading="Functions"
      natural=${against ? "change" : "self"}
      .context=${context}
      .spec=${functions}
      .controls=${[snapshotPicker(context), searchBox(context)]}
      .onPick=${pick}
    ></proflens-table>`;
}

export function renderGraph(context: ViewContext): TemplateResult {
  return html`<proflens-chart
    .context=${context}
    .spec=${chartOf(context.state, context.section)}
    .controls=${snapshotPicker(context)}
    .onPick=${(hit: Hit) => centre(context, hit.label)}
  ></proflens-chart>`;
}
