import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Choice } from "../../engine/generated/protocol.ts";
import type { ViewContext } from "../view-context.ts";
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

export function searchBox({ state, update }: ViewContext): TemplateResult {
  return html`<input
    type="search"
    aria-label="Search"
    placeholder="Search"
    spellcheck="false"
    .value=${state.search ?? ""}
    @input=${(event: Event) => update({ search: valueOf(event) || undefined })}
  />`;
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

export function snapshotPicker({ section, scope, update }: ViewContext): TemplateResult | typeof nothing {
  if (section.snapshots.length === 0) return nothing;
  const chosen = String(scope.snapshot ?? section.peak);
  return picker("Snapshot", section.snapshots, chosen, (index) => update({ snapshot: Number(index) }));
}
