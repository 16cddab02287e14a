import { html, nothing, type TemplateResult } from "lit";
import type { Hit } from "../../engine/generated/protocol.ts";
import { picker, searchBox, snapshotPicker } from "../parts/controls.ts";
import { chartOf, sinceOf, tableOf } from "../specs.ts";
import type { ViewContext } from "../view-context.ts";

const NO_TREES =
  "No snapshot of this profile has an allocation tree. Record with --detailed-freq=1 and without --heap=no.";

function renderChart(context: ViewContext): TemplateResult {
  const { state, section, update } = context;
  const resetZoom = html`<button @click=${() => update({ zoom: undefined })}>Reset zoom</button>`;
  const pick = ({ snapshot }: Hit, isExtending: boolean): void => {
    if (snapshot !== null && !section.against)
      update({ view: "heap", ...(isExtending ? { since: snapshot } : { snapshot, since: undefined }) });
  };
  return html`<proflens-chart
    .context=${context}
    .spec=${chartOf(state, section)}
    .controls=${state.zoom ? resetZoom : nothing}
    .onPick=${pick}
    .onZoom=${(zoom?: [number, number]) => update({ zoom })}
  ></proflens-chart>`;
}

export function renderHeap(context: ViewContext): TemplateResult {
  const { state, section, update } = context;
  if (section.against) return html`${renderChart(context)}${renderSites(context)}`;
  const since = sinceOf(state, section);
  const others = [{ value: "", text: "None" }, ...section.snapshots];
  const sincePicker = picker("Compare with", others, String(since ?? ""), (index) =>
    update({ since: index ? Number(index) : undefined }),
  );
  const nothingHere = since === undefined ? "Nothing is allocated in this snapshot." : "No site changed.";
  return html`${renderChart(context)}
    <proflens-table
      heading=${since === undefined ? "Allocation tree" : "What changed"}
      natural="change"
      empty=${section.snapshots.length > 0 ? nothingHere : NO_TREES}
      .context=${context}
      .spec=${tableOf(state, section)}
      .controls=${html`${snapshotPicker(context)}${section.snapshots.length > 1 ? sincePicker : nothing}`}
    ></proflens-table>`;
}

export function renderSites(context: ViewContext): TemplateResult {
  const { against } = context.section;
  return html`<proflens-table
    heading=${against ? "Change by site" : "Sites over the whole run"}
    natural=${against ? "change" : "history"}
    empty=${NO_TREES}
    .context=${context}
    .spec=${tableOf(context.state, context.section)}
    .controls=${searchBox(context)}
  ></proflens-table>`;
}
