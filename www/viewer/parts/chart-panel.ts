import { html, type LitElement, nothing, type TemplateResult } from "lit";
import type { Drawn, DrawRequest, Hit, Rect } from "../../engine/generated/protocol.ts";
import { differs } from "../../engine/state.ts";
import { chartExports } from "./exports.ts";
import * as gestures from "./gestures.ts";
import { countHiddenEntries, renderLegend } from "./legend.ts";
import { paint } from "./picture.ts";
import { Panel } from "./panel.ts";
import { placeTooltip, renderTooltip } from "./tooltip.ts";

type Point = [number, number];

/** In nanoseconds. Rounding would undo a step of zooming out from less. */
const NARROWEST_RANGE = 10;

interface Request {
  key: string;
  frame: Omit<DrawRequest, "state" | "panel">;
  pixelRatio: number;
}

const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

const box = ({ left, top, right, bottom }: Rect): string =>
  `left: ${left}px; top: ${top}px; width: ${right - left}px; height: ${bottom - top}px`;

/** Shows what the worker drew, and turns the pointer and the keys into tooltips, picks and zooms. */
export class ChartPanel extends Panel<Request> {
  #drawn: Drawn | undefined;
  #hit: Hit | null = null;
  /** Where the pointer or the keyboard's cursor is on the canvas. */
  #point: Point | undefined;
  /** The keys put it there. */
  #isCursor = false;
  #isAskingHit = false;
  #drag: gestures.Drag | undefined;
  #centred = "";
  #density: MediaQueryList | undefined;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#watchDensity(undefined);
    this.context.engine.call("release", this.serial).catch(() => undefined);
  }

  /** A query with a listener lives as long as the page, and would keep this panel's canvas alive. */
  #watchDensity(query: MediaQueryList | undefined): void {
    if (this.#density) this.#density.onchange = null;
    if (query) query.onchange = () => this.refresh();
    this.#density = query;
  }

  /** A chart that is as tall as its content is dragged about, unless it `selects`; others are dragged over. */
  get #pans(): boolean {
    return Boolean(this.#drawn?.contentHeight);
  }

  #frame(): Request["frame"] {
    const { clientWidth: width, clientHeight: height } = this.stage;
    return { width, height, theme: this.context.theme };
  }

  protected override request(): Request | undefined {
    const frame = {
      ...this.#frame(),
      slot: this.serial,
      scroll: this.#pans ? Math.round(this.stage.scrollTop) : 0,
    };
    return frame.width > 0 && frame.height > 0
      ? { key: this.spec.key, frame, pixelRatio: devicePixelRatio }
      : undefined;
  }

  protected override async fetch({ frame, pixelRatio }: Request): Promise<void> {
    const [draw, anchor] = [{ ...frame, ...this.address }, this.spec.chart?.anchor];
    // The drawing reports any failure.
    if (!this.#drawn) this.context.engine.call("sizeCanvas", frame, pixelRatio).catch(() => undefined);
    // The table asks first, so that the page lays it out while the worker draws.
    await this.parentElement?.querySelector<LitElement>("proflens-table")?.updateComplete;
    const { bitmap, width, height, drawn } = await this.context.engine.call("draw", draw, pixelRatio);
    const canvas = this.querySelector("canvas");
    if (!canvas?.parentElement?.parentElement) return;
    if (!this.#drawn && (await this.#makesRoomFor(drawn, draw))) return bitmap.close();
    paint(canvas, { bitmap, width, height });
    canvas.parentElement.parentElement.style.height = `${Math.max(height, drawn.contentHeight ?? 0)}px`;
    // Moving to a screen of another density changes no CSS size, so no resize is observed.
    this.#watchDensity(this.isConnected ? matchMedia(`(resolution: ${pixelRatio}dppx)`) : undefined);
    const framing = `${drawn.title} ${draw.height} ${anchor}`;
    if (drawn.focus && this.#centred !== framing) {
      this.stage.scrollTop = (drawn.focus.top + drawn.focus.bottom - this.stage.clientHeight) / 2;
    }
    this.#centred = framing;
    this.#drawn = drawn;
    this.requestUpdate();
    void this.#hover(this.#point);
  }

  /** A title or a note may wrap. The first drawing is then of the wrong size, and is not worth painting. */
  async #makesRoomFor(drawn: Drawn, { width, height }: DrawRequest): Promise<boolean> {
    this.#drawn = drawn;
    this.requestUpdate();
    await this.updateComplete;
    return this.stage.clientWidth !== width || this.stage.clientHeight !== height;
  }

  #origin(): DOMRect {
    return (this.querySelector("canvas") ?? this).getBoundingClientRect();
  }

  #position({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = this.#origin();
    return [Math.floor(clientX - left), Math.floor(clientY - top)];
  }

  #hitAt(point: Point): Promise<Hit | null> {
    return this.context.engine.call("hit", [this.serial, point]).catch(() => null);
  }

  async #hover(point: Point | undefined): Promise<void> {
    this.#point = point;
    if (this.#isAskingHit) return;
    this.#isAskingHit = true;
    const hit = point && !this.#drag?.hasMoved ? await this.#hitAt(point) : null;
    this.#isAskingHit = false;
    this.#hit = hit;
    this.requestUpdate();
    if (this.#point !== point) void this.#hover(this.#point);
  }

  get #whole(): gestures.Range {
    return this.#drawn?.whole ?? [0, 1];
  }

  #zoom(range: gestures.Range | undefined): void {
    const field = this.spec.chart?.zoom;
    if (!range || !field) return;
    const zoom = gestures.within(range, this.#whole);
    if (field !== "range") return this.context.update({ [field]: zoom });
    const from = Math.round(zoom?.[0] ?? 0);
    this.context.update({ range: zoom && [from, Math.max(Math.round(zoom[1]), from + NARROWEST_RANGE)] });
  }

  /** What a zoom starts from: the user's last one, which may not be drawn yet. Nothing if it cannot zoom. */
  get #range(): gestures.Range | undefined {
    const [field, drawn] = [this.spec.chart?.zoom, this.#drawn?.span];
    return field && drawn ? (this.context.latest()[field] ?? drawn) : undefined;
  }

  #press(event: PointerEvent): void {
    if (event.button !== 0) return;
    const pans = this.#pans && (event.shiftKey || !this.spec.chart?.selects);
    if (event.pointerType === "touch") this.#hideOnTouch();
    this.#drag = gestures.startDrag(this.#position(event), this.#drawn, this.stage.scrollTop, pans);
    if (pans) this.#drag.range = this.#range ?? this.#drag.range;
    (event.target as Element).setPointerCapture(event.pointerId);
  }

  #move(event: PointerEvent): void {
    const [drag, plot] = [this.#drag, this.#drawn?.plot];
    this.#isCursor = false;
    if (drag) gestures.moveDrag(drag, this.#position(event));
    if (drag && event.pointerType === "touch" && gestures.isSwipe(drag)) return this.#leave();
    if (!drag && event.pointerType === "touch") return;
    if (drag?.hasMoved && plot && drag.isOnMinimap) {
      this.#zoom(gestures.draggedOnMinimap(drag, plot, this.#whole));
    } else if (drag?.hasMoved && plot && drag.pans) {
      this.stage.scrollTop = drag.scroll + drag.from[1] - drag.to[1];
      this.#zoom(gestures.panned(drag.range, (drag.from[0] - drag.to[0]) / (plot.right - plot.left)));
    }
    void this.#hover(this.#position(event));
  }

  #hideOnTouch(): void {
    this.ownerDocument.addEventListener("pointerdown", () => void this.#hover(undefined), {
      capture: true,
      once: true,
    });
  }

  #leave(): void {
    this.#drag = undefined;
    void this.#hover(undefined);
  }

  async #release(event: PointerEvent): Promise<void> {
    const [drag, brush] = [this.#drag, this.#brush()];
    this.#drag = undefined;
    this.requestUpdate();
    if (!drag || !this.#drawn) return;
    const { plot } = this.#drawn;
    const valueAt = (x: number): number => gestures.valueAt(gestures.shareAt(x, plot), drag.range);
    if (brush) return this.#zoom([valueAt(brush.left), valueAt(brush.right)]);
    if (drag.hasMoved) return;
    // A finger cannot hover, so its tooltip stays until the next touch.
    if (event.pointerType === "touch") void this.#hover(drag.to);
    if (!drag.isOnMinimap) return this.#pick(await this.#hitAt(drag.to), event.shiftKey);
    const centre = gestures.valueAt(gestures.shareAt(drag.to[0], plot), this.#whole);
    const half = (drag.range[1] - drag.range[0]) / 2;
    this.#zoom([centre - half, centre + half]);
  }

  #pick(hit: Hit | null, isExtending: boolean): void {
    if (!hit) return;
    const { label, snapshot, thread, span } = hit;
    this.pick({ hit: { function: label.function, snapshot, thread, span, isExtending } }, label.function);
  }

  #zoomTo(hit: Hit | null): void {
    this.#zoom(hit?.span ?? [-Infinity, Infinity]);
  }

  /** A plain wheel is left to scroll. A pinch arrives as a wheel with Ctrl. */
  readonly #wheel = {
    passive: false,
    handleEvent: (event: WheelEvent): void => {
      const [plot, range] = [this.#drawn?.plot, this.#range];
      if (!plot || !range || this.context.isCompact) return;
      if (event.ctrlKey || event.metaKey) {
        const factor = Math.exp(-Math.max(-50, Math.min(50, event.deltaY)) / 100);
        this.#zoom(gestures.zoomed(range, factor, gestures.shareAt(this.#position(event)[0], plot)));
      } else if (differs(range, this.#whole) && Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
        this.#zoom(gestures.panned(range, event.deltaX / (plot.right - plot.left)));
      } else return;
      event.preventDefault();
    },
  };

  #key(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [span, plot, rect] = [this.#range, this.#drawn?.plot, this.#hit?.rect];
    // What is marked stays in its place.
    if (rect && this.#point && this.#isCursor) this.#point = [(rect.left + rect.right) >> 1, this.#point[1]];
    const share = rect && plot && gestures.shareAt((rect.left + rect.right) / 2, plot);
    const [range, arrow] = [span && gestures.rangeAfterKey(event, span, share), ARROWS[event.key]];
    if (range && event.key === "+" && this.#hit?.span) this.#zoomTo(this.#hit);
    else if (range) this.#zoom(range);
    else if (arrow) void this.#moveCursor(arrow);
    else if (event.key === "Enter" && this.#hit) this.#pick(this.#hit, event.shiftKey);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  async #moveCursor(direction: Point): Promise<void> {
    const next = await this.context.engine
      .call("nextHit", [this.serial, (this.#hit && this.#point) ?? null, direction])
      .catch(() => null);
    const y = next ? next[1] + (this.#pans ? this.stage.scrollTop : 0) : undefined;
    if (this.#pans && !next) this.stage.scrollTop += direction[1] * 57;
    else if (
      y !== undefined &&
      (y < this.stage.scrollTop || y > this.stage.scrollTop + this.stage.clientHeight)
    ) {
      this.stage.scrollTop = y - this.stage.clientHeight / 2;
    }
    this.#isCursor = true;
    if (next) await this.#hover(next);
  }

  #brush(): Rect | undefined {
    const [drag, drawn] = [this.#drag, this.spec.chart?.zoom && this.#drawn];
    return drag && !drag.pans && !drag.isOnMinimap && drawn?.span
      ? gestures.brushOf(drag, drawn.plot)
      : undefined;
  }

  protected override updated(): void {
    super.updated();
    const legend = this.querySelector<HTMLElement>(".legend");
    if (legend) countHiddenEntries(legend, this.context.isCompact);
    const tooltip = this.querySelector<HTMLElement>(".tooltip");
    const point = this.#hit ? this.#point : undefined;
    const origin = point && this.#origin();
    if (tooltip?.isConnected)
      placeTooltip(tooltip, origin && { x: origin.left + point[0], y: origin.top + point[1] });
  }

  protected override render(): TemplateResult {
    // Room for a note and a legend is kept from the start, so that the first drawing has its final size.
    const { title = "", note = "\u00a0", description = "Chart", legend = [] } = this.#drawn ?? {};
    const hasLegend = this.#drawn ? legend.length > 0 : this.spec.chart?.hasLegend;
    const brush = this.#brush();
    const marked = brush ?? this.#hit?.rect;
    const exports = chartExports(`export-${this.serial}`, this.context, this.spec.name, () => ({
      ...this.#frame(),
      ...this.address,
    }));
    return html`${this.renderHead(title, exports)}
      <div
        class="stage chart-${this.spec.name}"
        tabindex="0"
        role="group"
        aria-label=${title || "Chart"}
        @scroll=${() => this.refresh()}
        @keydown=${(event: KeyboardEvent) => this.#key(event)}
        @blur=${() => this.#leave()}
      >
        <div class="content">
          <div class="surface ${this.#pans ? "pans" : ""}">
            <canvas
              role="img"
              aria-label=${description}
              @pointerdown=${(event: PointerEvent) => this.#press(event)}
              @pointermove=${(event: PointerEvent) => this.#move(event)}
              @pointerup=${(event: PointerEvent) => this.#release(event)}
              @pointerleave=${(event: PointerEvent) => event.pointerType === "touch" || this.#leave()}
              @pointercancel=${() => this.#leave()}
              @dblclick=${async (event: MouseEvent) => this.#zoomTo(await this.#hitAt(this.#position(event)))}
              @wheel=${this.#wheel}
            ></canvas>
            ${marked ? html`<div class=${brush ? "brush" : this.#isCursor ? "highlight cursor" : "highlight"} .style=${box(marked)}></div>` : nothing}
          </div>
        </div>
      </div>
      <div class="foot">
        ${hasLegend ? renderLegend(legend, this.context) : nothing}
        <p class="note">${note}</p>
      </div>
      ${renderTooltip(this.#hit)}`;
  }
}
