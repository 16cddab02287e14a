import { html, nothing, type TemplateResult } from "lit";
import type { ChartSpec, Hit, TableSpec } from "../../engine/generated/protocol.ts";
import { picker } from "../parts/controls.ts";
import type { ViewContext } from "../view-context.ts";

const NO_TREES =
  "No snapshot of this profile has an allocation tree. Record with --detailed-freq=1 and without --heap=no.";

export function snapshotPicker({ section, state, update }: ViewContext): TemplateResult | typeof nothing {
  if (section.snapshots.length === 0) return nothing;
  const chosen = String(state.snapshot ?? section.peak);
  return picker("Snapshot", section.snapshots, chosen, (index) => update({ snapshot: Number(index) }));
}

export function renderHeap(context: ViewContext): TemplateResult {
  const { state, scope, section, update } = context;
  const snapshot = state.snapshot ?? section.peak ?? undefined;
  const chart: ChartSpec = { kind: "heap", scope: { ...scope, snapshot }, zoom: state.zoom };
  const tree: TableSpec = { kind: "allocations", scope, expansion: state.expansion };
  const resetZoom = html`<button @click=${() => update({ zoom: undefined })}>Reset zoom</button>`;
  return html`
    <proflens-chart
      .context=${context}
      .spec=${chart}
      .controls=${state.zoom ? resetZoom : nothing}
      .onPick=${(hit: Hit) => update({ snapshot: hit.snapshot ?? state.snapshot })}
      .onZoom=${(zoom?: [number, number]) => update({ zoom })}
    ></proflens-chart>
    <proflens-table
      heading="Allocation tree"
      empty=${section.snapshots.length > 0 ? "Nothing is allocated in this snapshot." : NO_TREES}
      .context=${context}
      .spec=${tree}
      .controls=${snapshotPicker(context)}
    ></proflens-table>
  `;
}
