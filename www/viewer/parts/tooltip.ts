import { html, nothing, type TemplateResult } from "lit";
import type { Hit, Label, Rgb, TipLine } from "../../engine/generated/protocol.ts";
import { cssColor } from "./theme.ts";
import { moveTo } from "./floating.ts";

const POINTER_GAP = 16;
const EDGE_GAP = 6;

export function swatch(color: Rgb): TemplateResult {
  // A property, because a strict Content-Security-Policy forbids style attributes.
  return html`<span class="swatch" .style=${`background: ${cssColor(color)}`}></span>`;
}

export const ownerText = ({ reason }: Label): string => (reason ? `This is ${reason.why}` : "");

export function renderTooltip(hit: Hit | null): TemplateResult {
  const line = ({ name, value, color, strong }: TipLine): TemplateResult =>
    html`<div class="line ${strong ? "strong" : ""}">
      <span class="what">${color ? swatch(color) : nothing}${name}</span> <span>${value}</span>
    </div>`;
  return html`<div class="tooltip floating" role="tooltip" hidden>
    ${
      hit
        ? html`<p class="title">${hit.label.name}</p>
            <p class="place">${hit.label.place}</p>
            <p class="place">${ownerText(hit.label)}</p>
            ${hit.lines.map(line)}
            <p class="hint">${hit.hint}</p>`
        : nothing
    }
  </div>`;
}

/** Shows the tooltip beside a point of the window, or hides it. */
export function placeTooltip(tooltip: HTMLElement, at: { x: number; y: number } | undefined): void {
  tooltip.hidden = !at;
  if (!at) return;
  const beside = (point: number, size: number, room: number): number =>
    Math.max(
      EDGE_GAP,
      point + POINTER_GAP + size + EDGE_GAP > room ? point - POINTER_GAP - size : point + POINTER_GAP,
    );
  const { clientWidth } = document.documentElement;
  moveTo(
    tooltip,
    beside(at.x, tooltip.offsetWidth, clientWidth),
    beside(at.y, tooltip.offsetHeight, innerHeight),
  );
}
