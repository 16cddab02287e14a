import { html, nothing, type TemplateResult } from "lit";
import type { Arrangement, Page, PageRow, Rows } from "../../engine/generated/protocol.ts";
import { differs } from "../../engine/state.ts";
import { tableExports } from "./exports.ts";
import { Panel } from "./panel.ts";
import { renderSourcePrompt, takeSources } from "./source-prompt.ts";
import { columnLayout, fitted, renderCells, renderColumnHeads } from "./table-rows.ts";

const ROW_HEIGHT = 28;
/** Rows are fetched in batches of this many, so that most scrolling needs none. */
const BATCH = 16;
/** Of those, only the rows in view are laid out, and this many on each side once the table is scrolled. */
const MARGIN = 4;
/** While a time range is dragged, the table follows this often, and leaves the rest of the time to the chart. */
const FOLLOW_MS = 200;
/** Browsers cap an element's height. A longer table scrolls by more than a pixel per pixel. */
const TALLEST_BODY = 8_000_000;

interface Request {
  key: string;
  arrangement: Arrangement;
  offset: number;
  limit: number;
}

/** A table or tree of any length. The engine sorts and searches it; only the rows on screen are here. */
export class TablePanel extends Panel<Request> {
  #rows: Rows | undefined;
  /** What the scroll position belongs to. */
  #listing = "";
  /** The row that the keyboard is on. */
  #cursor = 0;
  /** The rows to lay out. They are noted when a request is made, since asking while rendering forces a layout. */
  #laidOut: [number, number] = [0, 0];
  /** What gave rows that cannot be sorted or searched. They stay as they are when another table's order changes. */
  #fixed: { name: string; arrangement: Arrangement } | undefined;

  constructor() {
    super();
    for (const type of ["dragover", "drop"] as const)
      this.addEventListener(
        type,
        (event) => this.spec.table?.takesSources && takeSources(event, this.context),
      );
  }

  get #page(): Page | undefined {
    return this.#rows?.page;
  }

  get #natural(): string {
    return this.spec.table?.natural ?? "";
  }

  #lacksColumn(sort: string): boolean {
    return (
      sort !== "name" && sort !== this.#natural && this.#page?.columns.some(({ id }) => id === sort) === false
    );
  }

  get #order(): Arrangement {
    if (this.#fixed?.name === this.spec.name) return this.#fixed.arrangement;
    const { sort, ascending = false, search: typed = "" } = this.context.state;
    const search = this.spec.table?.ignoresSearch ? "" : typed;
    return sort && !this.#lacksColumn(sort)
      ? { sort, ascending, search }
      : { sort: this.#natural, ascending: false, search };
  }

  /** Rows per scrolled pixel, relative to a table short enough to be laid out whole. */
  get #stretch(): number {
    const whole = (this.#page?.count ?? 0) * ROW_HEIGHT;
    if (whole <= TALLEST_BODY) return 1;
    const visible = this.stage.clientHeight - ROW_HEIGHT;
    return (whole - visible) / (TALLEST_BODY - visible);
  }

  #noteRowsInView(scrolled = this.stage.scrollTop): void {
    const top = Math.floor((scrolled * this.#stretch) / ROW_HEIGHT / MARGIN) * MARGIN;
    const end = top + Math.ceil(this.stage.clientHeight / ROW_HEIGHT) + (scrolled > 0 ? 2 * MARGIN : 0);
    const laidOut: [number, number] = [Math.max(0, top - MARGIN), end];
    if (this.#page && differs(laidOut, this.#laidOut)) this.requestUpdate();
    this.#laidOut = laidOut;
  }

  #followScroll(): void {
    this.#noteRowsInView();
    if (this.#stretch > 1) this.requestUpdate();
    else this.refresh();
  }

  protected override request(): Request | undefined {
    if (this.stage.clientHeight === 0) return undefined;
    this.#noteRowsInView();
    const first = Math.floor((this.stage.scrollTop * this.#stretch) / ROW_HEIGHT / BATCH);
    const limit = (Math.ceil(this.stage.clientHeight / ROW_HEIGHT / BATCH) + 3) * BATCH;
    return { key: this.spec.key, arrangement: this.#order, offset: Math.max(0, first - 1) * BATCH, limit };
  }

  protected override async fetch(request: Request): Promise<void> {
    const [{ name, table }, { arrangement }, { range }] = [this.spec, request, this.context.state];
    const listing = JSON.stringify([table?.listing, arrangement]);
    const isNew = listing !== this.#listing;
    if (isNew) this.stage.scrollTop = this.#cursor = request.offset = 0;
    this.#listing = listing;
    this.#noteRowsInView();
    this.#rows = await this.context.engine.call("page", { ...request, ...this.address });
    const { focus, isFixed } = this.#rows.page;
    this.#fixed = isFixed ? { name, arrangement } : undefined;
    // The order came from a table with other columns, and the rows are asked for again.
    if (!isFixed && this.#lacksColumn(request.arrangement.sort)) return;
    this.requestUpdate();
    if (isNew && focus !== null) {
      const scrolled = Math.max(0, (focus + 1) * ROW_HEIGHT - this.stage.clientHeight / 2);
      this.#noteRowsInView(scrolled);
      this.#cursor = focus;
      await this.updateComplete;
      this.stage.scrollTop = scrolled;
    }
    if (differs(range, this.context.latest().range))
      await new Promise((resolve) => setTimeout(resolve, FOLLOW_MS));
  }

  #sortBy(sort: string): void {
    const order = this.#order;
    this.context.update({ sort, ascending: order.sort === sort ? !order.ascending : sort === "name" });
  }

  #pick(row: PageRow, position: number): void {
    this.#cursor = position;
    const { index, key, label } = row;
    this.pick({ row: { index, key, function: label.function, line: label.line } }, label.function);
  }

  #setOpen({ branch }: PageRow, open: boolean, isHot = false): void {
    if (!branch || branch.open === null) return;
    const { opened = [], closed = [], hot = [] } = this.context.latest().expansion ?? {};
    const put = (keys: number[], isIn: boolean): number[] => [
      ...keys.filter((key) => key !== branch.key),
      ...(isIn ? [branch.key] : []),
    ];
    this.context.update({
      expansion: { opened: put(opened, open), closed: isHot ? [] : put(closed, !open), hot: put(hot, isHot) },
    });
  }

  #moveCursor(position: number): void {
    this.#cursor = Math.max(0, Math.min(position, (this.#page?.count ?? 0) - 1));
    const { stage } = this;
    const top = this.#cursor * ROW_HEIGHT;
    const least = top + 2 * ROW_HEIGHT - stage.clientHeight;
    stage.scrollTop = Math.min(Math.max(stage.scrollTop * this.#stretch, least), top) / this.#stretch;
    this.requestUpdate();
  }

  #press(event: KeyboardEvent): void {
    if (event.target !== this.stage || !this.#page || event.altKey || event.ctrlKey || event.metaKey) return;
    const cursor = this.#cursor;
    const screen = Math.max(1, Math.floor(this.stage.clientHeight / ROW_HEIGHT) - 2);
    const steps: Record<string, number> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -screen,
      PageDown: screen,
      Home: -Infinity,
      End: Infinity,
    };
    const step = steps[event.key];
    const row = this.#page.rows[cursor - this.#page.offset];
    if (step) this.#moveCursor(cursor + step);
    else if (row && (event.key === "Enter" || event.key === " ")) this.#pick(row, cursor);
    else if (row?.branch && event.key === "ArrowRight") this.#setOpen(row, true);
    else if (row?.branch && event.key === "ArrowLeft") this.#setOpen(row, false);
    else if (row?.branch && event.key === "*") this.#setOpen(row, true, true);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  get #rowId(): string {
    return `cursor-${this.serial}`;
  }

  #renderRow(row: PageRow, position: number): TemplateResult {
    const { selected } = this.context.state;
    const isChosen =
      this.#rows?.chosen?.includes(row.index) ??
      (selected !== undefined && !differs(row.label.function, selected));
    const toggle = (): void => this.#setOpen(row, !row.branch?.open);
    return html`<div
      role="row"
      class="row ${position === this.#cursor ? "cursor" : ""}"
      id=${position === this.#cursor ? this.#rowId : nothing}
      aria-rowindex=${position + 2}
      aria-selected=${isChosen}
      aria-level=${row.branch ? row.branch.depth + 1 : nothing}
      aria-expanded=${row.branch?.open ?? nothing}
      @click=${() => this.#pick(row, position)}
      @dblclick=${toggle}
    >
      ${renderCells(row, this.#page?.columns ?? [], toggle)}
    </div>`;
  }

  #renderRows(page: Page): TemplateResult {
    const first = Math.max(page.offset, this.#laidOut[0]);
    const rows = page.rows.slice(first - page.offset, Math.max(0, this.#laidOut[1] - page.offset));
    const isStretched = page.count * ROW_HEIGHT > TALLEST_BODY;
    const above = first * ROW_HEIGHT - (isStretched ? this.stage.scrollTop * (this.#stretch - 1) : 0);
    const height = Math.min(page.count * ROW_HEIGHT, TALLEST_BODY);
    return html`${renderColumnHeads(page, this.#order, (id) => this.#sortBy(id))}
      <div class="body" .style=${`height: ${height}px`}>
        <div role="rowgroup" .style=${`translate: 0 ${above}px`}>
          ${rows.map((row, index) => this.#renderRow(row, first + index))}
        </div>
      </div>`;
  }

  protected override render(): TemplateResult {
    const isCompact = this.closest("[data-layout=compact]") !== null;
    const page = this.#page && isCompact ? fitted(this.#page, this.clientWidth) : this.#page;
    const [first, end] = this.#laidOut;
    const isInView = this.#cursor >= first && this.#cursor < end;
    const hasCursor = isInView && page?.rows[this.#cursor - page.offset] !== undefined;
    const isSearched = this.#order.search !== "" && !page?.isFixed;
    const exports = tableExports(`export-${this.serial}`, this.context, this.spec.name, () => ({
      ...this.address,
      arrangement: this.#order,
    }));
    const file = this.#rows?.sourceFile;
    const heading = [page?.title, file, this.spec.table?.heading].find(Boolean) ?? "";
    return html`${this.renderHead(heading, exports)}
      ${file ? renderSourcePrompt(this.context, file) : nothing}
      <div
        class="stage grid"
        role=${page?.isTree ? "treegrid" : "grid"}
        tabindex="0"
        aria-label=${heading}
        aria-rowcount=${(page?.count ?? 0) + 1}
        aria-activedescendant=${hasCursor ? this.#rowId : nothing}
        .style=${page ? columnLayout(page) : ""}
        @scroll=${() => this.#followScroll()}
        @keydown=${(event: KeyboardEvent) => this.#press(event)}
      >
        ${page ? this.#renderRows(page) : nothing}
      </div>
      ${page?.count === 0 ? html`<p class="empty">${isSearched ? "Nothing matches the search." : (this.spec.table?.empty ?? "No rows.")}</p>` : nothing}
      <p class="note">${page ? `${page.isFixed ? "" : `${page.countText}. `}${page.caption}` : "\u00a0"}</p>`;
  }
}
