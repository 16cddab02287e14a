import { html, type TemplateResult } from "lit";
import type { PageRow } from "../../engine/generated/protocol.ts";
import { picker } from "../parts/controls.ts";
import { chartOf, rankingOf, tableOf } from "../specs.ts";
import type { ViewContext } from "../view-context.ts";

export function renderBlocks(context: ViewContext): TemplateResult {
  const { state, section, update } = context;
  const ranking = rankingOf(state, section) ?? "";
  return html`<proflens-table
      heading="Allocation stacks"
      empty="No block fits this ranking."
      .context=${context}
      .spec=${tableOf(state, section)}
      .controls=${picker("Rank by", section.rankings, ranking, (sort) => update({ sort, row: undefined }))}
      .isChosen=${({ index }: PageRow) => index === (state.row ?? 0)}
      .onPick=${({ index, label }: PageRow) => update({ row: index, selected: label.function ?? undefined })}
    ></proflens-table>
    <proflens-chart .context=${context} .spec=${chartOf(state, section)}></proflens-chart>`;
}
