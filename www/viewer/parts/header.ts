import { html, nothing, type TemplateResult } from "lit";
import type { Action, Choice, Overview } from "../../engine/generated/protocol.ts";
import { renderShortcuts } from "./shortcuts.ts";
import type { ViewContext } from "./view-context.ts";
import { renderCompareMenu } from "./compare.ts";
import { closeButton, picker, renderControls } from "./controls.ts";
import { addRule, renderFilterMenu } from "./filters.ts";
import { renderReadings } from "./readings.ts";
import { renderSaveMenu } from "./save.ts";
import { renderThreadMenu } from "./threads.ts";

/** The views are about a part of the run, and the header and the findings about all of it. */
export const isPartial = ({ state, screen }: ViewContext): boolean =>
  !!screen.timeStrip && (state.range !== undefined || state.threads !== undefined);

export function renderHeader({ format, details }: Overview, context: ViewContext): TemplateResult {
  const { section, state, screen, origin, update } = context;
  const [{ command }, readings] = [section, renderReadings(context)];
  const listed = command ? [{ label: "Command", text: command }, ...details] : details;
  const choices = [
    { value: "", text: "As detected" },
    ...context.formats.map(([value, text]) => ({ value, text })),
  ];
  return html`<div class="summary">
    <details>
      <summary class="command" title="Show the file's header">
        <span class="badge">${format}</span><code>${command ?? origin.name}</code>
        ${command && screen.opened.kind !== "pair" && readings === nothing ? html`<span class="place" title=${origin.name}>${origin.name}</span>` : nothing}
      </summary>
      <dl class="details" tabindex="0">
        ${listed.map(
          ({ label, text }) =>
            html`<dt>${label}</dt>
              <dd>${text}</dd>`,
        )}
      </dl>
      ${picker("Read as", choices, state.format ?? "", (name) => update({ format: name || undefined }))}
    </details>
    ${readings}
    ${isPartial(context) ? html`<span class="whole-run" title="The picked time and threads do not change these figures">Whole run:</span>` : nothing}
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
  const current = (context.isBusy && context.latest().view) || context.screen.view;
  const step = (event: KeyboardEvent): void => {
    const offset = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    // The focus is ahead of the screen when keys come quickly.
    const focused = views.findIndex(({ value }) => `tab-${value}` === (event.target as Element).id);
    const view = offset && views.at((focused + offset) % views.length)?.value;
    if (!view) return;
    event.preventDefault();
    event.stopPropagation();
    context.update({ view });
    (event.currentTarget as Element).querySelector<HTMLElement>(`#tab-${view}`)?.focus();
  };
  const tab = ({ value: view, text }: Choice): TemplateResult =>
    html`<button
      role="tab"
      id="tab-${view}"
      aria-controls="view"
      aria-selected=${view === current}
      tabindex=${view === current ? 0 : -1}
      @click=${() => context.update({ view })}
    >
      ${text}
    </button>`;
  return html`<div class="tabs" role="tablist" aria-label="Views" @keydown=${step}>${views.map(tab)}</div>`;
}

export function renderToolbar({ sections }: Overview, context: ViewContext): TemplateResult {
  const { screen, origin, update } = context;
  const sectionPicker = picker("Section", sections, String(screen.scope.section), (index) =>
    update({ section: Number(index) }),
  );
  return html`<div class="toolbar">
    ${renderTabs(context)}
    <div class="controls">
      ${sections.length > 1 && screen.opened.kind !== "pair" && origin.reading.kind === "one" ? sectionPicker : nothing}
      ${renderControls(context, screen.toolbar)}
      <div class="actions">
        ${renderCompareMenu(sections, context)}${renderThreadMenu(context)}${renderFilterMenu(context)}${renderSaveMenu(context)}${renderShortcuts()}
      </div>
    </div>
  </div>`;
}

/** The selected function's whole name, where it can be read and copied, and what can be done with it. */
export function renderSelection(context: ViewContext): TemplateResult | typeof nothing {
  const { selected } = context.state;
  if (!selected) return nothing;
  const { scope, opened, refusal, selectionBar } = context.screen;
  const against = opened.kind === "pair" && !refusal ? opened : undefined;
  const found = context.ask("selection", { scope, against, selected });
  const rule = (action: Action, text: string, help: string): TemplateResult =>
    html`<button title=${help} @click=${() => addRule(context, action, selected)}>${text}</button>`;
  return html`<div class="selection">
    <p>
      <span class="name" tabindex="0">
        <code>${found?.label.name ?? selected.name}</code> <span class="place">${found?.label.place}</span>
      </span>
      <span class="place">${found?.figures}&nbsp;</span>
    </p>
    <div class="actions">
      ${renderControls(context, selectionBar)}
      ${rule("focus", "Focus", "Keep only the cost in and under it (f)")}
      ${rule("hide", "Hide", "Remove the cost in and under it (h)")}
      ${context.section.hasCalls ? rule("merge", "Merge", "Give its own cost to its callers (m)") : nothing}
      ${closeButton("Clear the selection", () => context.select(null))}
    </div>
  </div>`;
}
