// The markup of a table's head and cells.
import { html, nothing, svg, type TemplateResult } from "lit";
import type {
  Arrangement,
  Branch,
  Cell,
  ColumnHead,
  Label,
  Page,
  PageRow,
  Reason,
} from "../../engine/generated/protocol.ts";
import { renderCode } from "./listing.ts";
import type { Token } from "./syntax.ts";
import { ownerText } from "./tooltip.ts";

/** Deeper rows show their depth as a number, or the name would leave the screen. */
const DEEPEST_INDENT = 24;

export function renderColumnHeads(
  page: Page,
  order: Arrangement,
  sortBy: (id: string) => void,
): TemplateResult {
  const head = ({
    id,
    title,
    help,
    isWords,
  }: Pick<ColumnHead, "id" | "title" | "help" | "isWords">): TemplateResult => {
    const sort = order.ascending ? "ascending" : "descending";
    return html`<div
      role="columnheader"
      class=${isWords ? "words" : nothing}
      title=${help}
      aria-sort=${!page.isFixed && order.sort === id ? sort : nothing}
    >
      ${page.isFixed ? title : html`<button @click=${() => sortBy(id)}>${title}</button>`}
    </div>`;
  };
  return html`<div role="row" class="row heads" aria-rowindex="1">
    ${[{ id: "name", title: page.nameTitle, help: "", isWords: false }, ...page.columns].map(head)}
  </div>`;
}

function renderSpark(heights: readonly number[]): TemplateResult {
  const outline = heights.map((height, index) => `V${100 - height}H${index + 1}`).join("");
  return html`<div role="gridcell" class="number">
    <svg
      class="spark"
      role="img"
      aria-label="Size over time"
      viewBox="0 0 ${heights.length} 100"
      preserveAspectRatio="none"
    >
      ${svg`<path d="M0 100${outline}V100Z" />`}
    </svg>
  </div>`;
}

function renderCell(
  { text, exact, share, bar, spark }: Cell,
  column: ColumnHead | undefined,
  isCut: boolean,
): TemplateResult {
  if (column?.isWords) return html`<div role="gridcell" class="words" title=${text}>${text}</div>`;
  if (spark) return renderSpark(spark);
  return html`<div role="gridcell" class="number ${isCut ? "cut" : ""}" title=${exact || nothing}>
    ${text} ${share ? html`<span class="share" .style=${`--bar: ${bar * 100}%`}>${share}</span>` : nothing}
  </div>`;
}

function renderTwisty({ depth, open }: Branch, toggle: () => void): TemplateResult {
  const click = (event: Event): void => {
    event.stopPropagation();
    toggle();
  };
  return html`<span
      class="twisty ${open === null ? "leaf" : ""}"
      .style=${`--depth: ${Math.min(depth, DEEPEST_INDENT)}`}
      @click=${click}
    ></span>
    ${depth > DEEPEST_INDENT ? html`<span class="depth" title="Depth">${depth}</span>` : nothing}`;
}

/** Where there is no room, the namespaces are cut before the name is. */
export const renderName = ({ short, scopeLength }: Label): TemplateResult =>
  html`<span class="short"
    ><span class="scope">${short.slice(0, scopeLength)}</span><span>${short.slice(scopeLength)}</span></span
  >`;

/** The keyboard marks through the Filter menu, so that a row stays one stop. */
function renderMark(reason: Reason, mark: (reason: Reason) => void): TemplateResult {
  const click = (event: Event): void => {
    event.stopPropagation();
    mark(reason);
  };
  const opposite = reason.owner === "own" ? "not mine" : "mine";
  return html`<button
    class="mark"
    tabindex="-1"
    data-to=${opposite}
    title="Mark ${reason.package} as ${opposite}"
    @click=${click}
  ></button>`;
}

export function renderCells(
  { label, branch, cells, code }: PageRow,
  columns: readonly ColumnHead[],
  cut: readonly boolean[],
  toggle: () => void,
  mark: (reason: Reason) => void,
  tokens?: Token[],
): TemplateResult {
  const figures = cells.map((cell, index) => renderCell(cell, columns[index], !!cut[index]));
  if (code) return html`${renderCode(label, code, tokens)}${figures}`;
  const title = [label.name, label.place, ownerText(label)].filter(Boolean).join("\n");
  return html`<div role="gridcell" class="name" title=${title}>
      ${branch ? renderTwisty(branch, toggle) : nothing} ${renderName(label)}
      <span class="place">${label.shortPlace}</span>
      ${label.reason?.package ? renderMark(label.reason, mark) : nothing}
    </div>
    ${figures}`;
}
