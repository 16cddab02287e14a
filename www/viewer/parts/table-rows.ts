// The markup of a table's head and cells.
import { html, nothing, svg, type TemplateResult } from "lit";
import type {
  Arrangement,
  Branch,
  Cell,
  ColumnHead,
  Page,
  PageRow,
} from "../../engine/generated/protocol.ts";
import { renderCode } from "./listing.ts";
import type { Token } from "./syntax.ts";

/** Deeper rows show their depth as a number, or the name would leave the screen. */
const DEEPEST_INDENT = 24;
const SHARE_CHARACTERS = 6;

/** What the names keep for themselves, in characters. */
const NAME_CHARACTERS = 22;

const widthOf = ({ title, characters, hasShare, isWords }: ColumnHead): number =>
  Math.max(Math.min(title.length, 16) + 2, characters + (hasShare ? SHARE_CHARACTERS : 0)) +
  (isWords ? 2.5 : 1.5);

/** Drops the last columns of a table that cannot scroll sideways, since a cut number reads as another. */
export function fitted(page: Page, pixels: number): Page {
  const CHARACTER_PIXELS = 8.3;
  let room = pixels / CHARACTER_PIXELS - NAME_CHARACTERS;
  const count = Math.max(1, page.columns.filter((column) => (room -= widthOf(column)) >= 0).length);
  const rows = page.rows.map((row) => ({ ...row, cells: row.cells.slice(0, count) }));
  return { ...page, rows, columns: page.columns.slice(0, count) };
}

/** With rounded figures. A listing leaves more room to its code, and a ranking of changes leaves out both runs. */
export function brief(page: Page): Page {
  const isKept = (_: unknown, at: number): boolean =>
    !!page.listing || !["before", "after"].includes(page.columns[at]?.id ?? "");
  const isShare = (column?: ColumnHead): boolean => !!page.listing && column?.id === "inclusive";
  const rounded = (cell: Cell, at: number): Cell => ({
    ...cell,
    text:
      isShare(page.columns[at]) && cell.share
        ? cell.text.startsWith("≈")
          ? "≈"
          : ""
        : (cell.brief ?? cell.text),
  });
  const narrow = (column: ColumnHead): ColumnHead => ({
    ...column,
    characters: isShare(column) && column.hasShare ? 0 : column.briefCharacters + (page.listing ? 1 : 0),
  });
  const rows = page.rows.map((row) => ({ ...row, cells: row.cells.map(rounded).filter(isKept) }));
  return { ...page, rows, columns: page.columns.map(narrow).filter(isKept) };
}

/** The CSS variables that all rows lay themselves out by. */
export function columnLayout({ columns, listing }: Page): string {
  const widths = columns.map(widthOf);
  const total = widths.reduce((sum, width) => sum + width, 0);
  const code = listing ? `--gutter: ${listing.gutter}ch; --longest: ${listing.longest}ch` : "";
  return `--columns: ${widths.map((width) => `${width}ch`).join(" ") || 0}; --columns-width: ${total}ch; ${code}`;
}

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

function renderCell({ text, exact, share, bar, spark }: Cell, column?: ColumnHead): TemplateResult {
  if (column?.isWords) return html`<div role="gridcell" class="words" title=${text}>${text}</div>`;
  if (spark) return renderSpark(spark);
  return html`<div role="gridcell" class="number" title=${exact || nothing}>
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

export function renderCells(
  { label, branch, cells, code }: PageRow,
  columns: readonly ColumnHead[],
  toggle: () => void,
  tokens?: Token[],
): TemplateResult {
  const figures = cells.map((cell, index) => renderCell(cell, columns[index]));
  if (code) return html`${renderCode(label, code, tokens)}${figures}`;
  return html`<div role="gridcell" class="name" title=${`${label.name}\n${label.place}`.trim()}>
      ${branch ? renderTwisty(branch, toggle) : nothing}
      <span class="short">${label.short}</span>
      <span class="place">${label.shortPlace}</span>
    </div>
    ${figures}`;
}
