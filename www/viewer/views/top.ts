import { html, nothing, type TemplateResult } from "lit";
import type { Grouping } from "../../engine/generated/protocol.ts";
import { picker, searchBox, snapshotPicker } from "../parts/controls.ts";
import { chartOf, groupingOf, tableOf } from "../specs.ts";
import type { ViewContext } from "../view-context.ts";

const COUNTS = [5, 10, 20, 50, 100];

function countPicker({ state, update }: ViewContext): TemplateResult {
  const counts = [...new Set([...COUNTS, state.top ?? 10])].sort((a, b) => a - b).map(String);
  const choices = [
    { value: "", text: "What fits" },
    ...counts.map((count) => ({ value: count, text: count })),
  ];
  return picker("Show", choices, String(state.top ?? ""), (count) =>
    update({ top: Number(count) || undefined }),
  );
}

export function renderTop(context: ViewContext): TemplateResult {
  const { state, section, update } = context;
  const by = groupingOf(state, section);
  const groupings = section.groupings.map((value) => ({
    value,
    text: value === "cacheline" ? "cache line" : value,
  }));
  const groupPicker = picker("Group by", groupings, by, (value) => update({ by: value as Grouping }));
  return html`
    <proflens-chart
      .context=${context}
      .spec=${chartOf(state, section)}
      .controls=${html`${snapshotPicker(context)}${countPicker(context)}`}
    ></proflens-chart>
    <proflens-table
      heading="All rows"
      natural=${section.against ? "change" : "self"}
      .context=${context}
      .spec=${tableOf(state, section)}
      .controls=${html`${groupings.length > 1 ? groupPicker : nothing}${searchBox(context)}`}
    ></proflens-table>
  `;
}
