import { html, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { messageOf } from "../../engine/error.ts";
import type { Choice, Control } from "../../engine/generated/protocol.ts";
import type { ViewContext } from "./view-context.ts";
import { offer } from "./offer.ts";

const valueOf = (event: Event): string => (event.target as HTMLInputElement | HTMLSelectElement).value;

export function picker(
  label: string,
  choices: readonly Choice[],
  chosen: string,
  onChange: (value: string) => void,
): TemplateResult {
  const change = (event: Event): void => onChange(valueOf(event));
  return html`<label class="picker">
    <span>${label}</span>
    <select aria-label=${label} @change=${change} ${offer(choices, chosen)}></select>
  </label>`;
}

export function closeButton(label: string, onClick: () => void): TemplateResult {
  return html`<button class="quiet close" aria-label=${label} title=${label} @click=${onClick}>×</button>`;
}

export function checkbox(label: string, isOn: boolean, onChange: (isOn: boolean) => void): TemplateResult {
  const change = (event: Event): void => onChange((event.target as HTMLInputElement).checked);
  return html`<label class="picker"
    ><input type="checkbox" .checked=${live(isOn)} @change=${change} />${label}</label
  >`;
}

function searchBox({ latest, update }: ViewContext): TemplateResult {
  return html`<input
    type="search"
    aria-label="Search"
    placeholder="Search"
    spellcheck="false"
    .value=${latest().search ?? ""}
    @input=${(event: Event) => update({ search: valueOf(event) || undefined })}
  />`;
}

function field(
  { act }: ViewContext,
  { label, placeholder, value, effect }: Control & { kind: "field" },
): TemplateResult {
  const change = async ({ target }: Event): Promise<void> => {
    const input = target as HTMLInputElement;
    input.setCustomValidity(await act(effect, { value: input.value }).then(() => "", messageOf));
    input.reportValidity();
  };
  return html`<label class="picker">
    <span>${label}</span>
    <input placeholder=${placeholder} spellcheck="false" .value=${value} @change=${change} />
  </label>`;
}

/** A handler that gives its value to one of the screen's effects. */
export const actOn =
  ({ act, fail }: ViewContext, effect: number) =>
  (value: unknown = ""): void =>
    void act(effect, { value: String(value) }).catch(fail);

/** Shows the controls that the engine describes. */
export function renderControls(context: ViewContext, controls: readonly Control[]): TemplateResult {
  const render = (control: Control): TemplateResult => {
    switch (control.kind) {
      case "picker": {
        const choices = [...control.choices, ...(control.more ? context.section[control.more] : [])];
        return picker(control.label, choices, control.chosen, actOn(context, control.effect));
      }
      case "checkbox":
        return checkbox(control.label, control.isOn, actOn(context, control.effect));
      case "button":
        return html`<button @click=${() => actOn(context, control.effect)()}>${control.label}</button>`;
      case "remove":
        return closeButton(control.label, () => actOn(context, control.effect)());
      case "field":
        return field(context, control);
      case "search":
        return searchBox(context);
      case "group":
        return html`<div class=${control.class}>${renderControls(context, control.controls)}</div>`;
    }
  };
  // By label, so that the one in use keeps the focus when another appears before it.
  const labels = controls.map((control) => ("label" in control ? control.label : control.kind));
  const keyOf = (_: Control, at: number): string => `${labels[at]} ${at - labels.indexOf(labels[at] ?? "")}`;
  return html`${repeat(controls, keyOf, render)}`;
}
