import { html, nothing, type TemplateResult } from "lit";
import type { Arrangement, Page, PageRow, Rows, Theme } from "../../engine/generated/protocol.ts";
import { differs } from "../../engine/state.ts";
import { tableExports } from "./exports.ts";
import { toggleMark } from "./filters.ts";
import { Panel } from "./panel.ts";
import { heatStyle, LINE_HEIGHT, nextMark, renderMarks, tokensOf } from "./listing.ts";
import { renderAddMenu, renderBinaryPrompt, renderSourcePrompt } from "./source-prompt.ts";
import { renderLegend } from "./legend.ts";
import { TableBars } from "./table-bars.ts";
import {
  changeFirst,
  columnLayout,
  columnsBeforeBars,
  cutColumns,
  fitted,
  rounded,
  terse,
} from "./table-columns.ts";
import { renderCells, renderColumnHeads } from "./table-rows.ts";

const ROW_HEIGHT = 24;
const BRIEF_ROW_HEIGHT = 22;
/** Rows are fetched in batches of this many, so that most scrolling needs none. */
const BATCH = 16;
/** Of those, only the rows in view are laid out, and this many on each side once the table is scrolled. */
const MARGIN = 4;
/** While a time range is dragged, the table follows this often, and leaves the rest of the time to the chart. */
const FOLLOW_MS = 200;
/** Browsers cap an element's height. A longer table scrolls by more than a pixel per pixel. */
const TALLEST_BODY = 8_000_000;
/** A narrower table rounds its figures. */
const LEAST_EXACT_WIDTH = 520;

interface Request {
  key: string;
  arrangement: Arrangement | undefined;
  offset: number;
  limit: number;
  /** What its bars depend on beside the rows. */
  bars?: [width: number, Theme];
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

  /** The listing's title and the row that it was last scrolled to. */
  #focused: [string, number] | undefined;
  readonly #bars = new TableBars();
  #cut: boolean[] = [];

  get #rowHeight(): number {
    return this.#page?.listing ? LINE_HEIGHT : this.spec.table?.isBrief ? BRIEF_ROW_HEIGHT : ROW_HEIGHT;
  }

  get #page(): Page | undefined {
    return this.#rows?.page;
  }

  /** Rows per scrolled pixel, relative to a table short enough to be laid out whole. */
  get #stretch(): number {
    const whole = (this.#page?.count ?? 0) * this.#rowHeight;
    if (whole <= TALLEST_BODY) return 1;
    const visible = this.stage.clientHeight - this.#rowHeight;
    return (whole - visible) / (TALLEST_BODY - visible);
  }

  #noteRowsInView(scrolled = this.stage.scrollTop): void {
    const top = Math.floor((scrolled * this.#stretch) / this.#rowHeight / MARGIN) * MARGIN;
    const end = top + Math.ceil(this.stage.clientHeight / this.#rowHeight) + (scrolled > 0 ? 2 * MARGIN : 0);
    const laidOut: [number, number] = [Math.max(0, top - MARGIN), end];
    if (this.#page && differs(laidOut, this.#laidOut)) this.requestUpdate();
    this.#laidOut = laidOut;
  }

  #noteCutColumns(): void {
    const cut = cutColumns(this.stage, !this.#page?.listing);
    if (differs(cut, this.#cut)) this.requestUpdate();
    this.#cut = cut;
  }

  protected override updated(): void {
    super.updated();
    this.#noteCutColumns();
  }

  #followScroll(): void {
    this.#noteCutColumns();
    this.#noteRowsInView();
    if (this.#stretch > 1) this.requestUpdate();
    else this.refresh();
  }

  protected override request(): Request | undefined {
    if (this.stage.clientHeight === 0) return undefined;
    this.#noteRowsInView();
    const first = Math.floor((this.stage.scrollTop * this.#stretch) / this.#rowHeight / BATCH);
    const limit = (Math.ceil(this.stage.clientHeight / this.#rowHeight / BATCH) + 3) * BATCH;
    const bars: Request["bars"] = this.spec.table?.charts && [this.stage.clientWidth, this.context.theme];
    return {
      key: this.spec.key,
      arrangement: this.spec.table?.arrangement,
      offset: Math.max(0, first - 1) * BATCH,
      limit,
      bars,
    };
  }

  protected override async fetch(request: Request): Promise<void> {
    const [{ table }, { range }] = [this.spec, this.context.state];
    // Rows that cannot be sorted or searched stay as they are when another table's order changes.
    const listing = JSON.stringify([table?.listing, this.#page?.isFixed ? null : request.arrangement]);
    const isNew = listing !== this.#listing;
    if (isNew) this.stage.scrollTop = this.#cursor = request.offset = 0;
    this.#noteRowsInView();
    this.#rows = await this.context.engine.call("page", { ...request, ...this.address });
    const { focus, isFixed } = this.#rows.page;
    this.#listing = JSON.stringify([table?.listing, isFixed ? null : request.arrangement]);
    this.requestUpdate();
    if (focus !== null) await this.#follow(focus, isNew);
    if (table?.charts) await this.#drawBars(table.charts[0], this.#rows);
    if (differs(range, this.context.latest().range))
      await new Promise((resolve) => setTimeout(resolve, FOLLOW_MS));
  }

  async #drawBars(panel: string, { page: { offset, rows }, arrangement }: Rows): Promise<void> {
    await this.updateComplete;
    if (this.spec.table?.charts?.[0] !== panel || this.context.isOutdated()) return;
    const { state } = this.context;
    const height = rows.length * this.#rowHeight;
    await this.#bars.draw(
      this,
      this.context,
      { state, panel, rows: [offset, rows.length], height },
      arrangement,
    );
    this.requestUpdate();
  }

  /** A listing also follows its focus within one file, but stays put if that is in view. */
  async #follow(focus: number, isNew: boolean): Promise<void> {
    const [last, { scrollTop, clientHeight }] = [this.#focused, this.stage];
    this.#focused = [`${this.#rows?.sourceFile} ${this.#page?.title} ${this.#page?.count}`, focus];
    if (!isNew && (!this.#page?.listing || !differs(last, this.#focused))) return;
    this.#cursor = focus;
    const top = focus * this.#rowHeight - scrollTop;
    if (!isNew && last?.[0] === this.#focused[0] && top >= 0 && top < clientHeight - 2 * this.#rowHeight)
      return;
    await this.#centre(focus);
  }

  async #centre(row: number): Promise<void> {
    const scrolled = Math.max(0, (row + 1) * this.#rowHeight - this.stage.clientHeight / 2);
    this.#noteRowsInView(scrolled);
    this.requestUpdate();
    await this.updateComplete;
    this.stage.scrollTop = scrolled;
  }

  /** Moves a listing to its next hot line. */
  stepToMark(isBack: boolean): void {
    const listing = this.#page?.listing;
    this.#goTo(listing ? nextMark(listing, this.#cursor, isBack) : undefined);
  }

  #goTo(row: number | undefined): void {
    if (row === undefined) return;
    this.stage.focus({ preventScroll: true });
    void this.#centre((this.#cursor = row));
  }

  #sortBy(sort: string): void {
    const order = this.#rows?.arrangement;
    this.context.update({ sort, ascending: order?.sort === sort ? !order.ascending : sort === "name" });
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
    const top = this.#cursor * this.#rowHeight;
    const least = top + 2 * this.#rowHeight - stage.clientHeight;
    stage.scrollTop = Math.min(Math.max(stage.scrollTop * this.#stretch, least), top) / this.#stretch;
    this.requestUpdate();
  }

  #press(event: KeyboardEvent): void {
    if (event.target !== this.stage || !this.#page || event.altKey || event.ctrlKey || event.metaKey) return;
    const cursor = this.#cursor;
    const screen = Math.max(1, Math.floor(this.stage.clientHeight / this.#rowHeight) - 2);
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

  #renderRow({ columns }: Page, row: PageRow, position: number): TemplateResult {
    const { selected } = this.context.state;
    const isChosen =
      this.#rows?.chosen?.includes(row.index) ??
      (selected !== undefined && !differs(row.label.function, selected));
    const toggle = (): void => this.#setOpen(row, !row.branch?.open);
    const [file, line] = (this.spec.name === "source" && row.label.line) || [];
    const tokens =
      file && line
        ? tokensOf(this.context.sources.provide(file), line, () => this.requestUpdate())
        : undefined;
    return html`<div
      role="row"
      class="row ${position === this.#cursor ? "cursor" : ""}"
      id=${position === this.#cursor ? this.#rowId : nothing}
      aria-rowindex=${position + 2}
      aria-selected=${isChosen}
      aria-level=${row.branch ? row.branch.depth + 1 : nothing}
      aria-expanded=${row.branch?.open ?? nothing}
      .style=${row.code ? heatStyle(row.code.heat) : ""}
      @click=${() => this.#pick(row, position)}
      @dblclick=${toggle}
    >
      ${renderCells(row, columns, this.#cut, toggle, (reason) => toggleMark(this.context, reason), tokens)}
    </div>`;
  }

  #renderRows(page: Page, order: Arrangement): TemplateResult {
    const first = Math.max(page.offset, this.#laidOut[0]);
    const rows = page.rows.slice(first - page.offset, Math.max(0, this.#laidOut[1] - page.offset));
    const isStretched = page.count * this.#rowHeight > TALLEST_BODY;
    const above = first * this.#rowHeight - (isStretched ? this.stage.scrollTop * (this.#stretch - 1) : 0);
    const height = Math.min(page.count * this.#rowHeight, TALLEST_BODY);
    return html`${renderColumnHeads(page, order, (id) => this.#sortBy(id))}
      <div class="body" .style=${`height: ${height}px`}>
        ${this.spec.table?.charts ? this.#bars.render(above - (first - page.offset) * this.#rowHeight) : nothing}
        <div role="rowgroup" .style=${`translate: 0 ${above}px`}>
          ${rows.map((row, index) => this.#renderRow(page, row, first + index))}
        </div>
      </div>`;
  }

  /** The page, with the columns that there is room for. */
  #shownPage(): Page | undefined {
    if (!this.#page) return undefined;
    const [isBrief, width] = [!!this.spec.table?.isBrief, this.clientWidth];
    const ordered = changeFirst(this.#page, isBrief);
    const page = isBrief || width < LEAST_EXACT_WIDTH ? rounded(ordered) : ordered;
    if (page.listing) return width < LEAST_EXACT_WIDTH ? terse(page) : page;
    return this.context.isCompact || isBrief ? fitted(page, width) : page;
  }

  protected override render(): TemplateResult {
    const [page, { isBrief, charts } = {}] = [this.#shownPage(), this.spec.table];
    const drawn = charts && this.#bars.drawn;
    const [first, end] = this.#laidOut;
    const isInView = this.#cursor >= first && this.#cursor < end;
    const hasCursor = isInView && page?.rows[this.#cursor - page.offset] !== undefined;
    const isSearched = this.#rows?.arrangement.search && !page?.isFixed;
    const exports = tableExports(
      `export-${this.serial}`,
      this.context,
      this.spec.name,
      () => this.address,
      charts?.[1],
    );
    const file = this.#rows?.sourceFile;
    const heading = [page?.title, file, this.spec.table?.heading].find(Boolean) ?? "";
    const prompt = file ? renderSourcePrompt(this.context, file) : nothing;
    const add = this.matches(".listing") ? renderAddMenu(this.context, `add-${this.serial}`) : nothing;
    return html`${this.renderHead(drawn?.title || heading, html`${add}${exports}`)}
      ${page?.listing?.lacksCode ? renderBinaryPrompt(this.context) : prompt}
      <div class="scroller" title=${isBrief && !page?.listing ? (page?.caption ?? "") : nothing}>
        <div
          class="stage grid"
          role=${page?.isTree ? "treegrid" : "grid"}
          tabindex="0"
          aria-label=${heading}
          aria-rowcount=${(page?.count ?? 0) + 1}
          aria-activedescendant=${hasCursor ? this.#rowId : nothing}
          .style=${page ? columnLayout(page, !!charts) : ""}
          ?data-has-instructions=${this.spec.name === "assembly" && !page?.listing?.lacksCode}
          data-bars-after=${charts && page ? columnsBeforeBars(page) : nothing}
          @scroll=${() => this.#followScroll()}
          @keydown=${(event: KeyboardEvent) => this.#press(event)}
        >
          ${page && this.#rows ? this.#renderRows(page, this.#rows.arrangement) : nothing}
        </div>
        ${page?.listing ? renderMarks(page.listing, page.count, (row) => this.#goTo(row)) : nothing}
      </div>
      ${page?.count === 0 ? html`<p class="empty">${isSearched ? "Nothing matches the search." : (this.spec.table?.empty ?? "No rows.")}</p>` : nothing}
      <div class="foot">
        ${charts ? renderLegend(drawn?.legend ?? [], this.context) : nothing}
        <p class="note">${page ? `${page.isFixed ? "" : `${page.countText}. `}${page.caption}` : "\u00a0"}</p>
      </div>`;
  }
}
