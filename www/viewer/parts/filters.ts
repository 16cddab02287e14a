import { html, nothing, type TemplateResult } from "lit";
import { messageOf } from "../../engine/error.ts";
import type { Action, Chip, FunctionKey, Reason, Rule, Target } from "../../engine/generated/protocol.ts";
import { NO_FILTERS } from "../../engine/state.ts";
import type { ViewContext } from "./view-context.ts";
import { actOn, closeButton, renderControls } from "./controls.ts";
import { closeMenu, menu } from "./menu.ts";

const ACTIONS: Record<Action, string> = { only: "Only", focus: "Focus on", hide: "Hide", merge: "Merge" };
const TARGETS: Record<Target, string> = { module: "module", function: "function", pattern: "pattern" };

export function addRule(context: ViewContext, action: Action, { name, file }: FunctionKey): void {
  const rule: Rule = { action, target: "function", text: name, file: file || undefined };
  const selected = action === "focus" ? context.latest().selected : undefined;
  context.update({ rules: [...(context.latest().rules ?? []), rule], selected });
}

/** Turns a package's owner round, by taking its mark away if it has one. */
export function toggleMark(context: ViewContext, { owner, package: name }: Reason): void {
  const [from, to] = owner === "own" ? (["mine", "notMine"] as const) : (["notMine", "mine"] as const);
  const state = context.latest();
  const others = state[from]?.filter((mark) => mark !== name) ?? [];
  if (state[from]?.includes(name)) context.update({ [from]: others.length > 0 ? others : undefined });
  else context.update({ [to]: [...(state[to] ?? []), name] });
}

const ruleOf = (form: HTMLFormElement): Rule => Object.fromEntries(new FormData(form)) as unknown as Rule;

async function suggest(event: Event, { engine, screen }: ViewContext): Promise<void> {
  const form = event.currentTarget as HTMLFormElement;
  const input = form.elements.namedItem("text") as HTMLInputElement;
  if (event.type === "input") input.setCustomValidity("");
  const rule = ruleOf(form);
  // Without suggestions, the form still works.
  const names =
    rule.target === "pattern" ? [] : await engine.call("suggest", [screen.scope, rule]).catch(() => []);
  input.list?.replaceChildren(...names.map((name) => new Option("", name)));
}

async function submitRule(event: SubmitEvent, context: ViewContext): Promise<void> {
  event.preventDefault();
  const form = event.target as HTMLFormElement;
  const input = form.elements.namedItem("text") as HTMLInputElement;
  const rules = [...(context.latest().rules ?? []), ruleOf(form)];
  try {
    await context.engine.call("top", {
      scope: { ...context.screen.scope, filter: { rules } },
      by: "function",
      limit: 0,
    });
  } catch (error) {
    input.setCustomValidity(messageOf(error));
    return void input.reportValidity();
  }
  input.value = "";
  closeMenu(form);
  context.update({ rules });
}

function renderRuleForm(context: ViewContext): TemplateResult {
  const options = (names: Record<string, string>): TemplateResult[] =>
    Object.entries(names).map(([value, text]) => html`<option value=${value}>${text}</option>`);
  return html`<form
      class="controls"
      @input=${(event: Event) => suggest(event, context)}
      @focusin=${(event: Event) => suggest(event, context)}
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
        list="suggestions"
      />
      <datalist id="suggestions"></datalist>
      <button>Add</button>
    </form>
    <p class="place">
      Hide removes its cost. Merge gives its cost to its callers, and Only merges everything else. A pattern
      is a regular expression for the name, file or module.
    </p>`;
}

export function renderFilterMenu(context: ViewContext): TemplateResult {
  const content = html`<div class="form">
    ${renderRuleForm(context)} ${renderControls(context, context.screen.filterMenu)}
  </div>`;
  return menu("filter", "Filter", "Filter", content);
}

/** The filters in force, each with a way to remove it. */
export function renderFilterBar(context: ViewContext): TemplateResult | typeof nothing {
  const { chips, filterNotice } = context.screen;
  const { cleared } = context;
  const notice = filterNotice ?? cleared?.text;
  if (chips.length === 0 && !notice) return nothing;
  const chip = ({ text, effect }: Chip): TemplateResult =>
    html`<span class="chip" title=${text}
      ><span>${text}</span>${closeButton(`Remove: ${text}`, () => actOn(context, effect)())}</span
    >`;
  return html`<div class="filters" role="group" aria-label="Filters">
    ${chips.map(chip)} ${notice ? html`<span class="place" role="status">${notice}</span>` : nothing}
    <button class="quiet" ?disabled=${!context.undo} @click=${() => context.undo?.()}>Undo</button>
    ${
      cleared && chips.length === 0 && !filterNotice
        ? closeButton("Dismiss", cleared.dismiss)
        : html`<button class="quiet" @click=${() => context.update(NO_FILTERS, "The filters were cleared.")}>
            Clear all
          </button>`
    }
  </div>`;
}
