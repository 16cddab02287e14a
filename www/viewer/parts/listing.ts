// What a table of source or instructions has beyond other tables.
import { html, nothing, svg, type TemplateResult } from "lit";
import type { CodeLine, Label, ListingOutline } from "../../engine/generated/protocol.ts";
import type { Outcome } from "../input/sources.ts";
import type { Token } from "./syntax.ts";

export const LINE_HEIGHT = 16;
const LANE_WIDTH = 7;
/** By the sum of the sides that each touches: left 1, right 2, up 4 and down 8. */
const PIECES = " ╴╶─╵╯╰┴╷╮╭┬│┤├┼";

const highlighters = new WeakMap<Outcome, ((line: number) => Token[] | undefined) | undefined>();

/** Gives nothing until the highlighter has come. Without it, the code stays plain. */
export function tokensOf(outcome: Outcome, line: number, onReady: () => void): Token[] | undefined {
  const { shown, text } = outcome;
  if (shown && text && !highlighters.has(outcome)) {
    highlighters.set(outcome, undefined);
    import("./syntax.ts")
      .then(({ highlighter }) => highlighters.set(outcome, highlighter(shown, text)))
      .then(onReady, () => undefined);
  }
  return highlighters.get(outcome)?.(line);
}

/** Small shares are the usual hot lines, so they must show. */
export const heatStyle = (heat: number): string =>
  `--heat: ${Math.round(Math.sqrt(Math.abs(heat)) * 100)}; --hue: var(${heat < 0 ? "--cooler" : "--hotter"})`;

/** A font's own box-drawing characters leave gaps between lines. */
function renderLanes(lanes: string): TemplateResult {
  const [middle, half] = [LINE_HEIGHT / 2 + 0.5, LANE_WIDTH / 2];
  const strokes = [`h-${half}`, `h${half}`, `V0`, `V${LINE_HEIGHT}`];
  const path = [...lanes].map((piece, index) => {
    const centre = `M${index * LANE_WIDTH + half} ${middle}`;
    if (piece === "►") return `${centre}m-${half} 0h6m-4 -3l4 3l-4 3`;
    return strokes
      .map((stroke, side) => (PIECES.indexOf(piece) & (1 << side) ? centre + stroke : ""))
      .join("");
  });
  return html`<svg
    class="lanes"
    aria-hidden="true"
    width=${lanes.length * LANE_WIDTH + 4}
    height=${LINE_HEIGHT}
  >
    ${svg`<path d=${path.join("")} />`}
  </svg>`;
}

export function renderCode({ short, shortPlace }: Label, code: CodeLine, tokens?: Token[]): TemplateResult {
  let end = 0;
  const coloured = tokens?.map(
    ([length, kind]) => html`<span class=${kind}>${short.slice(end, (end += length))}</span>`,
  );
  const kind = code.isIdle ? "idle" : code.gutter ? "" : "between";
  return html`<div role="gridcell" class="code ${kind}">
    <span class="gutter">${code.gutter}</span>${code.lanes ? renderLanes(code.lanes) : nothing}
    <span class="short">${coloured}${short.slice(end)}</span><span class="place">${shortPlace}</span>
  </div>`;
}

export function renderMarks(
  { marks }: ListingOutline,
  count: number,
  go: (row: number) => void,
): TemplateResult {
  const mark = ([row, heat]: [number, number]): TemplateResult =>
    html`<i
      .style=${`top: ${((row + 0.5) / count) * 100}%; ${heatStyle(heat)}`}
      @click=${() => go(row)}
    ></i>`;
  return html`<div class="marks" aria-hidden="true" .style=${`max-height: ${count * LINE_HEIGHT}px`}>
    ${marks.map(mark)}
  </div>`;
}

/** The hot row after this one or before it, going round at the ends. */
export function nextMark({ marks }: ListingOutline, row: number, isBack: boolean): number | undefined {
  const rows = marks.map(([marked]) => marked);
  return isBack ? (rows.findLast((it) => it < row) ?? rows.at(-1)) : (rows.find((it) => it > row) ?? rows[0]);
}
