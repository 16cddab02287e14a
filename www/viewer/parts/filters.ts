import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { messageOf } from "../../engine/error.ts";
import type { Action, FunctionKey, Rule, Target } from "../../engine/generated/protocol.ts";
import { NO_FILTERS, type ViewState } from "../state.ts";
import { nanoseconds } from "../times.ts";
import type { ViewContext } from "../view-context.ts";
import { checkbox, closeButton, picker } from "./controls.ts";
import { closeMenu, menu } from "./menu.ts";
import { renderShortestField } from "./time.ts";

const ACTIONS: Record<Action, string> = { only: "Only", focus: "Focus on", hide: "Hide", merge: "Merge" };
const TARGETS: Record<Target, string> = { module: "module", function: "function", pattern: "pattern" };
const MINIMUMS = [0, 0.1, 0.5, 1, 5];

/** A flame graph's zoom would land on other functions after a change of filters. */
function change({ update }: ViewContext, filters: ViewState): void {
  update({ ...filters, span: undefined });
}

export function addRule(context: ViewContext, action: Action, { name, file }: FunctionKey): void {
  const rule: Rule = { action, target: "function", text: name, file: file || undefined };
  const selected = action === "focus" ? context.state.selected : undefined;
  change(context, { rules: [...(context.state.rules ?? []), rule], selected });
}

async function submitRule(event: SubmitEvent, context: ViewContext): Promise<void> {
  event.preventDefault();
  const form = event.target as HTMLFormElement;
  const input = form.elements.namedItem("text") as HTMLInputElement;
  const rules = [...(context.state.rules ?? []), Object.fromEntries(new FormData(form)) as unknown as Rule];
  try {
    await context.engine.call("top", {
      scope: { ...context.scope, filter: { rules } },
      by: "function",
      limit: 0,
    });
  } catch (error) {
    input.setCustomValidity(messageOf(error));
    return void input.reportValidity();
  }
  input.value = "";
  closeMenu(form);
  change(context, { rules });
}

function renderRuleForm(context: ViewContext): TemplateResult {
  const options = (names: Record<string, string>): TemplateResult[] =>
    Object.entries(names).map(([value, text]) => html`<option value=${value}>${text}</option>`);
  const clearError = (event: Event): void =>
    (
      (event.currentTarget as HTMLFormElement).elements.namedItem("text") as HTMLInputElement
    ).setCustomValidity("");
  return html`<form
      class="controls"
      @input=${clearError}
      @submit=${(event: SubmitEvent) => submitRule(event, context)}
    >
      <select name="action" aria-label="Action">
        ${options(ACTIONS)}
      </select>
      <select name="target" aria-label="What to match">
        ${options(TARGETS)}
      </select>
      <input
        name="text"
        aria-label="Name or regular expression"
        required
        spellcheck="false"
        autocomplete="off"
      />
      <button>Add</button>
    </form>
    <p class="place">
      Hide removes its cost. Merge gives its cost to its callers, and Only merges everything else. A pattern
      is a regular expression for the name, file or module.
    </p>`;
}

export function renderFilterMenu(context: ViewContext): TemplateResult {
  const { state, section } = context;
  const minimums = [...new Set([...MINIMUMS, state.minimum ?? 0])].map((share) => ({
    value: String(share),
    text: share ? `${share}% of the total` : "None",
  }));
  const setWrappers = (event: Event): void => {
    const wrappers = (event.target as HTMLInputElement).value.split(/[\s,]+/).filter(Boolean);
    change(context, { wrappers: wrappers.length > 0 ? wrappers : undefined });
  };
  const wrappers = html`<label class="picker">
    <span>Also fold</span>
    <input
      placeholder="pool_alloc, my_new"
      spellcheck="false"
      .value=${live(state.wrappers?.join(", ") ?? "")}
      @change=${setWrappers}
    />
  </label>`;
  const content = html`<div class="form">
    ${renderRuleForm(context)}
    ${checkbox("Collapse direct recursion", state.collapse ?? false, (on) => change(context, { collapse: on || undefined }))}
    ${picker("Minimum cost", minimums, String(state.minimum ?? 0), (share) => change(context, { minimum: Number(share) || undefined }))}
    ${section.isAllocation ? wrappers : nothing} ${renderShortestField(context)}
  </div>`;
  return menu("filter", "Filter", "Filter", content);
}

export function renderFoldSwitch(context: ViewContext): TemplateResult | typeof nothing {
  if (!context.section.isAllocation) return nothing;
  return checkbox("Fold allocators", context.state.fold ?? true, (on) =>
    change(context, { fold: on ? undefined : false }),
  );
}

/** The filters in force, each with a way to remove it. */
export function renderFilterBar(context: ViewContext): TemplateResult | typeof nothing {
  const { rules = [], wrappers, collapse, minimum } = context.state;
  const chips = rules.map(({ action, target, text }, index): [string, ViewState] => [
    `${ACTIONS[action]} ${target === "function" ? "" : TARGETS[target]} ${text}`,
    { rules: rules.length > 1 ? rules.toSpliced(index, 1) : undefined },
  ]);
  if (wrappers?.length) chips.push([`Also fold ${wrappers.join(", ")}`, { wrappers: undefined }]);
  if (collapse) chips.push(["Recursion collapsed", { collapse: undefined }]);
  if (minimum) chips.push([`At least ${minimum}% of the total`, { minimum: undefined }]);
  const { threads = [], filter } = context.scope;
  const names = context.section.threads;
  const picked =
    threads.length === 1 ? names[threads[0] ?? 0] : `${threads.length} of ${names.length} threads`;
  if (threads.length > 0) chips.push([`Only ${picked}`, { threads: undefined }]);
  if (filter?.shortest)
    chips.push([`Calls of at least ${nanoseconds(filter.shortest)}`, { shortest: undefined }]);
  if (chips.length === 0) return nothing;
  const chip = ([text, removal]: [string, ViewState]): TemplateResult =>
    html`<span class="chip" title=${text}
      ><span>${text}</span>${closeButton(`Remove: ${text}`, () => change(context, removal))}</span
    >`;
  return html`<div class="filters" role="group" aria-label="Filters">
    ${chips.map(chip)}
    <button class="quiet" ?disabled=${!context.undo} @click=${() => context.undo?.()}>Undo</button>
    <button class="quiet" @click=${() => change(context, NO_FILTERS)}>Clear all</button>
  </div>`;
}
