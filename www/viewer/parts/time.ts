// The controls that narrow a profile to a time, to some threads and to long calls.
import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import type { CallPlace, FunctionKey } from "../../engine/generated/protocol.ts";
import { nanoseconds, parseTime } from "../times.ts";
import type { ViewContext } from "../view-context.ts";
import type { Range } from "./gestures.ts";
import { menu } from "./menu.ts";

/** In nanoseconds. Rounding would undo a step of zooming out from less. */
const NARROWEST = 10;

export function setRange({ update }: ViewContext, wanted?: Range): void {
  const from = Math.round(wanted?.[0] ?? 0);
  update({ range: wanted && [from, Math.max(Math.round(wanted[1]), from + NARROWEST)], span: undefined });
}

/** Shows one call in the timeline, with some of what surrounds it. */
export function goToCall({ update }: ViewContext, call: CallPlace, selected?: FunctionKey): void {
  const margin = Math.max(NARROWEST, Math.round((call.end - call.start) / 4));
  const range: Range = [Math.max(0, call.start - margin), call.end + margin];
  update({ view: "timeline", range, thread: call.thread, selected, span: undefined, search: undefined });
}

export function slowestCallButton(context: ViewContext): TemplateResult | typeof nothing {
  const { engine, scope, state, section } = context;
  if (!section.views.includes("durations")) return nothing;
  const go = async (): Promise<void> => {
    const found = await engine.call("selection", { kind: "durations", scope, selected: state.selected });
    if (found?.slowest) goToCall(context, found.slowest, found.label.function ?? undefined);
  };
  return html`<button @click=${() => go().catch(context.fail)}>Go to the slowest call</button>`;
}

export function renderTimeStrip(context: ViewContext): TemplateResult | typeof nothing {
  const { section, scope, state } = context;
  if (!section.isTimed) return nothing;
  const { from, to, threads } = scope;
  const spec = { kind: "activity", scope: { section: scope.section, from, to, threads }, zoom: state.range };
  return html`<div class="time-strip">
    <proflens-chart
      .context=${context}
      .spec=${spec}
      .onZoom=${(range?: Range) => setRange(context, range)}
    ></proflens-chart>
    <button ?disabled=${!state.range} @click=${() => setRange(context)}>Whole run</button>
  </div>`;
}

export function renderThreadMenu({ section, scope, update }: ViewContext): TemplateResult | typeof nothing {
  if (section.threads.length < 2) return nothing;
  const picked = new Set(scope.threads);
  const boxes = (event: Event, selector: string): HTMLInputElement[] => [
    ...((event.target as Element).closest(".menu")?.querySelectorAll<HTMLInputElement>(selector) ?? []),
  ];
  const pick = (chosen: HTMLInputElement[]): void =>
    update({
      threads: chosen.length > 0 ? chosen.map(({ value }) => Number(value)) : undefined,
      span: undefined,
    });
  const narrow = (event: Event): void => {
    const text = (event.target as HTMLInputElement).value.toLowerCase();
    for (const label of boxes(event, "label")) label.hidden = !label.textContent.toLowerCase().includes(text);
  };
  const item = (name: string, index: number): TemplateResult =>
    html`<label title=${name}
      ><input type="checkbox" value=${index} .checked=${live(picked.has(index))} />${name}</label
    >`;
  const content = html`<div class="form">
    <div class="controls">
      <input aria-label="Find threads" placeholder="Find threads" spellcheck="false" @input=${narrow} />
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

export function renderShortestField({
  section,
  state,
  update,
}: ViewContext): TemplateResult | typeof nothing {
  if (!section.views.includes("durations")) return nothing;
  const change = (event: Event): void => {
    const input = event.target as HTMLInputElement;
    const shortest = parseTime(input.value || "0");
    input.setCustomValidity(shortest === undefined ? "Give a time such as 10000, 10us or 1.5ms." : "");
    if (input.reportValidity()) update({ shortest: shortest || undefined, span: undefined });
  };
  return html`<label class="picker">
    <span>Ignore calls shorter than</span>
    <input
      placeholder="10,000 ns"
      spellcheck="false"
      .value=${state.shortest ? nanoseconds(state.shortest) : ""}
      @change=${change}
    />
  </label>`;
}
