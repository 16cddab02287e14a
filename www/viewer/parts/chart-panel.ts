import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import type {
  ChartSpec,
  Drawn,
  DrawRequest,
  Hit,
  LegendItem,
  Rect,
} from "../../engine/generated/protocol.ts";
import { differs } from "../state.ts";
import { Panel } from "./panel.ts";
import { placeTooltip, renderTooltip, swatch } from "./tooltip.ts";

/** A shorter drag is a click by an unsteady hand. */
const LEAST_DRAG = 6;

let lastSlot = 0;

const box = ({ left, top, right, bottom }: Rect): string =>
  `left: ${left}px; top: ${top}px; width: ${right - left}px; height: ${bottom - top}px`;

/** Shows what the worker drew, and turns the pointer into tooltips, picks and zooms. */
export class ChartPanel extends Panel<{ draw: DrawRequest; pixelRatio: number }> {
  static override properties: PropertyDeclarations = { spec: { attribute: false } };

  declare spec: ChartSpec;
  /** Selects the function under the pointer unless it is set. */
  onPick: ((hit: Hit) => void) | undefined;
  /** Gets a range of the horizontal axis, or nothing to zoom out. */
  onZoom: ((range?: [number, number]) => void) | undefined;

  readonly #slot = ++lastSlot;
  #drawn: Drawn | undefined;
  #hit: Hit | null = null;
  #pointer: MouseEvent | undefined;
  #isAskingHit = false;
  #drag: { from: number; to: number } | undefined;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.context.engine.call("release", this.#slot).catch(() => undefined);
  }

  protected override request(): { draw: DrawRequest; pixelRatio: number } | undefined {
    const { clientWidth: width, clientHeight: height } = this.stage;
    if (width === 0 || height === 0) return undefined;
    const draw = { slot: this.#slot, chart: this.spec, width, height, theme: this.context.theme };
    return { draw, pixelRatio: devicePixelRatio };
  }

  protected override async fetch({
    draw,
    pixelRatio,
  }: {
    draw: DrawRequest;
    pixelRatio: number;
  }): Promise<void> {
    const { bitmap, width, height, drawn } = await this.context.engine.call("draw", draw, pixelRatio);
    const canvas = this.querySelector("canvas");
    if (!canvas) return;
    Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
    bitmap.close();
    // Moving to a screen of another density changes no CSS size, so no resize is observed.
    const density = matchMedia(`(resolution: ${pixelRatio}dppx)`);
    density.onchange = () => this.refresh();
    this.#drawn = drawn;
    this.requestUpdate();
    void this.#hover(this.#pointer);
  }

  #position({ clientX, clientY }: MouseEvent): [number, number] {
    const { left, top } = this.stage.getBoundingClientRect();
    return [Math.floor(clientX - left), Math.floor(clientY - top + this.stage.scrollTop)];
  }

  #hitAt(event: MouseEvent): Promise<Hit | null> {
    return this.context.engine.call("hit", this.#slot, ...this.#position(event)).catch(() => null);
  }

  async #hover(pointer: MouseEvent | undefined): Promise<void> {
    this.#pointer = pointer;
    if (this.#isAskingHit) return;
    this.#isAskingHit = true;
    const hit = pointer ? await this.#hitAt(pointer) : null;
    this.#isAskingHit = false;
    this.#hit = hit;
    this.requestUpdate();
    if (this.#pointer !== pointer) void this.#hover(this.#pointer);
  }

  #press(event: PointerEvent): void {
    if (event.button !== 0) return;
    const [x] = this.#position(event);
    this.#drag = { from: x, to: x };
    (event.target as Element).setPointerCapture(event.pointerId);
  }

  #move(event: PointerEvent): void {
    if (this.#drag) this.#drag.to = this.#position(event)[0];
    void this.#hover(event);
  }

  #leave(): void {
    this.#drag = undefined;
    void this.#hover(undefined);
  }

  async #release(event: PointerEvent): Promise<void> {
    if (!this.#drag) return;
    const { plot, span } = this.#drawn ?? {};
    const brush = this.#brush();
    this.#drag = undefined;
    this.requestUpdate();
    if (brush && plot && span) {
      const valueAt = (x: number): number =>
        span[0] + ((x - plot.left) / (plot.right - plot.left)) * (span[1] - span[0]);
      return this.onZoom?.([valueAt(brush.left), valueAt(brush.right)]);
    }
    const hit = await this.#hitAt(event);
    if (hit && this.onPick) this.onPick(hit);
    else if (hit) this.context.select(hit.label.function);
  }

  /** The part of the plot that is being dragged over. */
  #brush(): Rect | undefined {
    if (!this.#drag || !this.#drawn?.span || !this.onZoom) return undefined;
    const { plot } = this.#drawn;
    const left = Math.max(plot.left, Math.min(this.#drag.from, this.#drag.to));
    const right = Math.min(plot.right, Math.max(this.#drag.from, this.#drag.to));
    return right - left >= LEAST_DRAG ? { ...plot, left, right } : undefined;
  }

  protected override updated(): void {
    super.updated();
    const tooltip = this.querySelector<HTMLElement>(".tooltip");
    const pointer = this.#hit && !this.#brush() ? this.#pointer : undefined;
    if (tooltip?.isConnected) placeTooltip(tooltip, pointer && { x: pointer.clientX, y: pointer.clientY });
  }

  #renderLegendItem({ label, color }: LegendItem): TemplateResult {
    const content = html`${swatch(color)}<span>${label.short}</span>`;
    if (!label.function) return html`<li>${content}</li>`;
    const isSelected = !differs(label.function, this.context.state.selected);
    return html`<li>
      <button
        title=${label.name}
        aria-pressed=${isSelected}
        @click=${() => this.context.select(label.function)}
      >
        ${content}
      </button>
    </li>`;
  }

  protected override render(): TemplateResult {
    const { title = "", note = "", description = "Chart", legend = [] } = this.#drawn ?? {};
    const brush = this.#brush();
    const marked = brush ?? this.#hit?.rect;
    return html`${this.renderHead(title)}
      <div class="stage chart-${this.spec.kind}" tabindex="0" role="group" aria-label=${title || "Chart"}>
        <canvas
          role="img"
          aria-label=${description}
          @pointerdown=${(event: PointerEvent) => this.#press(event)}
          @pointermove=${(event: PointerEvent) => this.#move(event)}
          @pointerup=${(event: PointerEvent) => this.#release(event)}
          @pointerleave=${() => this.#leave()}
          @dblclick=${() => this.onZoom?.()}
        ></canvas>
        ${marked ? html`<div class=${brush ? "brush" : "highlight"} .style=${box(marked)}></div>` : nothing}
      </div>
      ${
        legend.length > 0
          ? html`<ul class="legend">
              ${legend.map((item) => this.#renderLegendItem(item))}
            </ul>`
          : nothing
      }
      <p class="note">${note}</p>
      ${renderTooltip(this.#hit)}`;
  }
}
