import { html, type TemplateResult } from "lit";
import type { LegendItem } from "../../engine/generated/protocol.ts";
import { differs } from "../../engine/state.ts";
import { renderName } from "./table-rows.ts";
import { swatch } from "./tooltip.ts";
import type { ViewContext } from "./view-context.ts";

export function renderLegend(legend: readonly LegendItem[], context: ViewContext): TemplateResult {
  const item = ({ label, color }: LegendItem): TemplateResult => {
    const content = html`${swatch(color)}${renderName(label)}`;
    if (!label.function) return html`<li>${content}</li>`;
    const isSelected = !differs(label.function, context.state.selected);
    return html`<li>
      <button title=${label.name} aria-pressed=${isSelected} @click=${() => context.select(label.function)}>
        ${content}
      </button>
    </li>`;
  };
  return html`<ul class="legend">
    ${legend.map(item)}
  </ul>`;
}

/** A compact legend has one line. This says how many entries have wrapped out of sight. */
export function countHiddenEntries(legend: HTMLElement, isCompact: boolean): void {
  const entries = [...legend.querySelectorAll("li")];
  const hidden = (): HTMLElement[] => entries.filter((it) => it.offsetTop > (entries[0]?.offsetTop ?? 0));
  delete legend.dataset.more;
  legend.title = "";
  if (!isCompact || hidden().length === 0) return;
  // The count takes room too.
  legend.dataset.more = "";
  legend.dataset.more = `+${hidden().length} more`;
  legend.title = hidden()
    .map((it) => it.textContent.trim())
    .join("\n");
}
