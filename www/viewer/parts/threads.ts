import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import type { ViewContext } from "./view-context.ts";
import { menu } from "./menu.ts";

export function renderThreadMenu({
  section,
  screen: { scope },
  update,
}: ViewContext): TemplateResult | typeof nothing {
  if (section.threads.length < 2) return nothing;
  const picked = new Set(scope.threads);
  const boxes = (event: Event, selector: string): HTMLInputElement[] => [
    ...((event.target as Element).closest(".menu")?.querySelectorAll<HTMLInputElement>(selector) ?? []),
  ];
  const pick = (chosen: HTMLInputElement[]): void =>
    update({
      threads: chosen.length > 0 ? chosen.map(({ value }) => Number(value)) : undefined,
    });
  const find = (event: Event): void => {
    const text = (event.target as HTMLInputElement).value.toLowerCase();
    for (const label of boxes(event, "label")) label.hidden = !label.textContent.toLowerCase().includes(text);
  };
  const item = (name: string, index: number): TemplateResult =>
    html`<label title=${name}
      ><input type="checkbox" value=${index} .checked=${live(picked.has(index))} />${name}</label
    >`;
  const content = html`<div class="form">
    <div class="controls">
      <input aria-label="Find threads" placeholder="Find threads" spellcheck="false" @input=${find} />
      <button @click=${(event: Event) => pick(boxes(event, "label:not([hidden]) input"))}>
        Pick those listed
      </button>
      <button @click=${() => pick([])}>All</button>
    </div>
    <div class="thread-list" @change=${(event: Event) => pick(boxes(event, "input:checked"))}>
      ${guard([section.threads, scope.threads?.join()], () => section.threads.map(item))}
    </div>
  </div>`;
  return menu("threads", "Threads", "Threads", content);
}
