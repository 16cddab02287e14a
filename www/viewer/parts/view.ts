// Shows the panels that the engine lays out for a view.
import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Panel } from "../../engine/generated/protocol.ts";
import { takeFiles } from "./source-prompt.ts";
import type { ViewContext } from "./view-context.ts";

const isListing = ({ name }: Panel): boolean => name === "source" || name === "assembly";

function renderPanel(context: ViewContext, spec: Panel): TemplateResult {
  return spec.chart
    ? html`<proflens-chart .context=${context} .spec=${spec}></proflens-chart>`
    : html`<proflens-table
        data-name=${spec.name}
        class=${isListing(spec) ? "panel listing" : "panel"}
        .context=${context}
        .spec=${spec}
      ></proflens-table>`;
}

export function renderView(context: ViewContext): TemplateResult {
  const { view, stack, panels } = context.screen;
  // A table with bars stands for its chart, unless only one panel has room.
  const replaced = context.isCompact ? [] : panels.map(({ table }) => table?.charts?.[1]);
  const shown = panels
    .filter(({ isHidden }) => !isHidden)
    .map((panel) => (replaced.includes(panel.id) ? nothing : renderPanel(context, panel)));
  const title = context.section.views.find(({ value }) => value === view)?.text;
  const stacked =
    stack &&
    html`<div class="stack" tabindex="0" role="group" aria-label=${title ?? nothing}>
      ${shown.splice(0, stack.count)}${stack.note ? html`<p class="note">${stack.note}</p>` : nothing}
    </div>`;
  const isWorkspace = panels.some(isListing);
  const take = (event: DragEvent): void => void (isWorkspace && takeFiles(event, context));
  return html`<div
    class="view view-${view} ${isWorkspace ? "workspace" : ""}"
    ?data-accepts-drops=${isWorkspace}
    @dragover=${take}
    @drop=${take}
    id="view"
    role="tabpanel"
    aria-labelledby="tab-${view}"
    aria-busy=${context.isBusy}
    tabindex="-1"
  >
    ${keyed(view, html`${stacked}${shown}`)}
  </div>`;
}

/** Scrolls the viewer, and not the page around it, if the view starts far down. */
export function reveal(view: Element, frame: HTMLElement): void {
  const top = view.getBoundingClientRect().top - frame.getBoundingClientRect().top;
  if (top < 0 || top > frame.clientHeight / 3) frame.scrollTop += top;
}

export function renderTimeStrip(context: ViewContext): TemplateResult | typeof nothing {
  const { screen, state, update } = context;
  if (!screen.timeStrip) return nothing;
  return html`<div class="time-strip">
    ${renderPanel(context, screen.timeStrip)}
    <button ?disabled=${!state.range} @click=${() => update({ range: undefined })}>Whole run</button>
  </div>`;
}
