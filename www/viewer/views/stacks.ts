import { html, nothing, type TemplateResult } from "lit";
import type { Hit } from "../../engine/generated/protocol.ts";
import { checkbox, picker, searchBox, snapshotPicker } from "../parts/controls.ts";
import { chartOf, tableOf } from "../specs.ts";
import type { ViewContext } from "../view-context.ts";

const DIRECTIONS = [
  { value: "", text: "Top-down" },
  { value: "inverted", text: "Bottom-up" },
];

function directionPicker({ state, update }: ViewContext): TemplateResult {
  return picker("Direction", DIRECTIONS, state.inverted ? "inverted" : "", (value) =>
    update({ inverted: value ? true : undefined, span: undefined, expansion: undefined }),
  );
}

function apartSwitch({ state, section, update }: ViewContext): TemplateResult | typeof nothing {
  if (section.threads.length < 2) return nothing;
  return checkbox("Threads apart", state.apart ?? false, (on) =>
    update({ apart: on || undefined, span: undefined, expansion: undefined }),
  );
}

export function renderFlame(context: ViewContext): TemplateResult {
  const { state, section, update } = context;
  const resetZoom = html`<button @click=${() => update({ span: undefined })}>Reset zoom</button>`;
  return html`<proflens-chart
    .context=${context}
    .spec=${chartOf(state, section)}
    .controls=${[state.span ? resetZoom : nothing, snapshotPicker(context), apartSwitch(context), directionPicker(context), searchBox(context)]}
    .onPick=${({ label }: Hit) => update({ selected: label.function ?? undefined, line: undefined })}
    .onZoom=${(span?: [number, number]) => update({ span })}
  ></proflens-chart>`;
}

export function renderTree(context: ViewContext): TemplateResult {
  const { state, section, update } = context;
  const expansion = { opened: state.expansion?.opened ?? [], closed: [], hot: [0] };
  const hotPath = html`<button @click=${() => update({ expansion })}>Expand the hot path</button>`;
  return html`<proflens-table
    heading=${section.hasStacks ? "Call tree" : "Call tree (estimate)"}
    .context=${context}
    .spec=${tableOf(state, section)}
    .controls=${[snapshotPicker(context), apartSwitch(context), directionPicker(context), hotPath]}
  ></proflens-table>`;
}
