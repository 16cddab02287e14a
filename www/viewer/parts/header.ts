import { html, nothing, type TemplateResult } from "lit";
import type { Overview, View } from "../../engine/generated/protocol.ts";
import type { ViewContext } from "../view-context.ts";
import { currentView, VIEWS } from "../views/index.ts";
import { closeButton, picker } from "./controls.ts";

export function renderHeader(
  { format, command, details }: Overview,
  { section }: ViewContext,
): TemplateResult {
  const listed = command ? [{ label: "Command", text: command }, ...details] : details;
  const title = html`<span class="badge">${format}</span><code>${command ?? nothing}</code>`;
  return html`<div class="summary">
    ${
      listed.length === 0
        ? html`<div class="command">${title}</div>`
        : html`<details>
            <summary class="command" title="Show the file's header">${title}</summary>
            <dl class="details">
              ${listed.map(
                ({ label, text }) =>
                  html`<dt>${label}</dt>
                    <dd>${text}</dd>`,
              )}
            </dl>
          </details>`
    }
    <dl class="facts">
      ${section.facts.map(
        ({ label, value, help }) =>
          html`<div title=${help}>
            <dt>${label}</dt>
            <dd>${value}</dd>
          </div>`,
      )}
    </dl>
  </div>`;
}

function renderTabs(context: ViewContext): TemplateResult {
  const { views } = context.section;
  const current = currentView(context);
  const step = (event: KeyboardEvent): void => {
    const offset = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const view = offset && views.at((views.indexOf(current) + offset) % views.length);
    if (!view) return;
    event.preventDefault();
    event.stopPropagation();
    context.update({ view });
    (event.currentTarget as Element).querySelector<HTMLElement>(`#tab-${view}`)?.focus();
  };
  const tab = (view: View): TemplateResult =>
    html`<button
      role="tab"
      id="tab-${view}"
      aria-controls="view"
      aria-selected=${view === current}
      tabindex=${view === current ? 0 : -1}
      @click=${() => context.update({ view })}
    >
      ${VIEWS[view].title}
    </button>`;
  return html`<div class="tabs" role="tablist" aria-label="Views" @keydown=${step}>${views.map(tab)}</div>`;
}

export function renderToolbar({ sections }: Overview, context: ViewContext): TemplateResult {
  const { section, scope, update } = context;
  const sectionPicker = picker("Section", sections, String(scope.section), (index) =>
    update({ section: Number(index) }),
  );
  const metricPicker = picker("Metric", section.metrics, section.metric, (metric) => update({ metric }));
  return html`<div class="toolbar">
    ${renderTabs(context)}
    <div class="controls">
      ${sections.length > 1 ? sectionPicker : nothing}${section.metrics.length > 1 ? metricPicker : nothing}
    </div>
  </div>`;
}

/** The selected function's whole name, where it can be read and copied. */
export function renderSelection({ state, select }: ViewContext): TemplateResult | typeof nothing {
  if (!state.selected) return nothing;
  const { name, file, module } = state.selected;
  return html`<div class="selection">
    <p tabindex="0">
      <code>${name}</code> <span class="place">${[file, module].filter(Boolean).join(" in ")}</span>
    </p>
    ${closeButton("Clear the selection", () => select(null))}
  </div>`;
}
