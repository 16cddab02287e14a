import { html, type TemplateResult } from "lit";
import type { Arrangement, Drawn, DrawRequest } from "../../engine/generated/protocol.ts";
import { paint } from "./picture.ts";
import type { ViewContext } from "./view-context.ts";

/** The bars of a ranking: one canvas over the rows that a table has fetched. */
export class TableBars {
  drawn: Drawn | undefined;

  /** `top` is where the first fetched row is in the table's body. */
  render(top: number): TemplateResult {
    return html`<div class="bars" aria-hidden="true" .style=${`translate: 0 ${top}px`}>
      <div><canvas></canvas></div>
    </div>`;
  }

  async draw(
    table: Element,
    { engine, theme }: ViewContext,
    request: Omit<DrawRequest, "width" | "theme">,
    order: Arrangement,
  ): Promise<void> {
    const canvas = table.querySelector("canvas");
    if (!canvas?.parentElement) return;
    // The last bars belong to other rows.
    canvas.hidden = canvas.dataset.rows !== (canvas.dataset.rows = JSON.stringify([request.rows, order]));
    const width = canvas.parentElement.clientWidth;
    const picture = await engine.call("draw", { ...request, width, theme }, devicePixelRatio);
    paint(canvas, picture);
    canvas.hidden = false;
    this.drawn = picture.drawn;
  }
}
