import { html, nothing, type TemplateResult } from "lit";
import type { Action, Choice, Overview, View } from "../../engine/generated/protocol.ts";
import { renderShortcuts } from "../shortcuts.ts";
import type { ViewContext } from "../view-context.ts";
import { VIEWS } from "../views/index.ts";
import { isComparing, quantityPicker, renderCompareMenu } from "./compare.ts";
import { closeButton, picker } from "./controls.ts";
import { profileExports } from "./exports.ts";
import { addRule, renderFilterMenu, renderFoldSwitch } from "./filters.ts";
import { renderThreadMenu, slowestCallButton } from "./time.ts";

export function renderHeader({ format, command, details }: Overview, context: ViewContext): TemplateResult {
  const { section, state, update } = context;
  const listed = command ? [{ label: "Command", text: command }, ...details] : details;
  const choices = [
    { value: "", text: "As detected" },
    ...context.formats.map(([value, text]) => ({ value, text })),
  ];
  return html`<div class="summary">
    <details>
      <summary class="command" title="Show the file's header">
        <span class="badge">${format}</span><code>${command ?? context.origin.name}</code>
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
  const current = context.view;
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
  const { section, scope, state, update } = context;
  const choose = (
    label: string,
    choices: Choice[],
    chosen: unknown,
    onChange: (value: string) => void,
  ): unknown => (choices.length > 1 ? picker(label, choices, String(chosen), onChange) : nothing);
  const all = { value: "", text: "All" };
  const keys = [all, ...section.keys.map((key) => ({ value: key, text: key }))];
  return html`<div class="toolbar">
    ${renderTabs(context)}
    <div class="controls">
      ${choose("Section", isComparing(context, sections) ? [] : sections, scope.section, (index) => update({ section: Number(index) }))}
      ${choose("Part", [all, ...section.parts], scope.part ?? "", (index) => update({ part: index ? Number(index) : undefined }))}
      ${choose("Key", keys, state.key ?? "", (key) => update({ key: key || undefined }))}
      ${choose("Metric", section.metrics, section.metric, (metric) => update({ metric }))}
      ${quantityPicker(context)} ${renderFoldSwitch(context)}
      <div class="actions">
        ${renderCompareMenu(sections, context)}${renderThreadMenu(context)}${renderFilterMenu(context)}${profileExports(context)}${renderShortcuts()}
      </div>
    </div>
  </div>`;
}

/** The selected function's whole name, where it can be read and copied, and what can be done with it. */
export function renderSelection(context: ViewContext): TemplateResult | typeof nothing {
  const { selected } = context.state;
  if (!selected) return nothing;
  const found = context.ask("selection", {
    kind: "costs",
    scope: context.scope,
    against: context.section.against,
    selected,
  });
  const rule = (action: Action, text: string, help: string): TemplateResult =>
    html`<button title=${help} @click=${() => addRule(context, action, selected)}>${text}</button>`;
  const hasCalls = context.section.views.includes("callers");
  const callers = html`<button @click=${() => context.update({ view: "callers" })}>Show callers</button>`;
  return html`<div class="selection">
    <p tabindex="0">
      <code>${found?.label.name ?? selected.name}</code> <span class="place">${found?.label.place}</span
      ><br />
      <span class="place">${found?.figures}&nbsp;</span>
    </p>
    <div class="actions">
      ${slowestCallButton(context)} ${hasCalls && context.view !== "callers" ? callers : nothing}
      ${rule("focus", "Focus", "Keep only the cost in and under it (f)")}
      ${rule("hide", "Hide", "Remove the cost in and under it (h)")}
      ${hasCalls ? rule("merge", "Merge", "Give its own cost to its callers (m)") : nothing}
      ${closeButton("Clear the selection", () => context.select(null))}
    </div>
  </div>`;
}
