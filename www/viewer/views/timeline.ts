import { html, nothing, type TemplateResult } from "lit";
import type { Hit } from "../../engine/generated/protocol.ts";
import { checkbox, searchBox } from "../parts/controls.ts";
import type { Range } from "../parts/gestures.ts";
import { goToCall, setRange, slowestCallButton } from "../parts/time.ts";
import { chartOf, isDense, tableOf } from "../specs.ts";
import type { ViewContext } from "../view-context.ts";

export function renderTimeline(context: ViewContext): TemplateResult {
  const { state, section, scope, update } = context;
  const pick = ({ thread, label }: Hit): void => {
    if (thread === null) update({ selected: label.function ?? undefined, line: undefined });
    else
      update({
        threads: scope.threads?.length === 1 ? undefined : [thread],
        thread: undefined,
        span: undefined,
      });
  };
  const showAll = html`<button class="without-strip" @click=${() => setRange(context)}>Reset zoom</button>`;
  const thin = checkbox("Thin rows", isDense(state, section), (dense) =>
    update({ dense, thread: undefined }),
  );
  return html`<proflens-chart
      selects
      .context=${context}
      .spec=${chartOf(state, section)}
      .controls=${[state.range ? showAll : nothing, thin]}
      .onPick=${pick}
      .onZoom=${(range?: Range) => setRange(context, range)}
    ></proflens-chart>
    <proflens-table
      heading="Functions"
      natural="self"
      empty="Nothing runs in this time."
      .context=${context}
      .spec=${tableOf(state, section)}
      .controls=${searchBox(context)}
    ></proflens-table>`;
}

export function renderDurations(context: ViewContext): TemplateResult {
  const { state, section } = context;
  const pick = ({ thread, span, label }: Hit): void => {
    if (thread !== null && span)
      goToCall(context, { thread, start: span[0], end: span[1] }, label.function ?? undefined);
  };
  return html`<proflens-table
      heading="Calls of each function"
      natural="self"
      empty="Nothing runs in this time."
      .context=${context}
      .spec=${tableOf(state, section)}
      .controls=${searchBox(context)}
    ></proflens-table>
    <proflens-chart
      .context=${context}
      .spec=${chartOf(state, section)}
      .controls=${state.selected ? nothing : slowestCallButton(context)}
      .onPick=${pick}
    ></proflens-chart>`;
}
