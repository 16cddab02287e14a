// Turns pointers, wheels and keys into changes of a chart's horizontal range.
import type { Drawn, Rect } from "../../engine/generated/protocol.ts";

export type Range = [number, number];

/** A shorter drag is a click by an unsteady hand. */
const LEAST_DRAG = 6;
/** Doubles cannot place boxes in a much smaller part. */
const NARROWEST = 1e-11;

export interface Drag {
  from: [number, number];
  to: [number, number];
  /** The range and the scroll position when it began. */
  range: Range;
  scroll: number;
  isOnMinimap: boolean;
  /** It moves the chart, in place of marking a part of it. */
  pans: boolean;
  hasMoved: boolean;
}

export function startDrag(
  at: [number, number],
  drawn: Drawn | undefined,
  scroll: number,
  pans: boolean,
): Drag {
  const isOnMinimap = at[1] < (drawn?.minimap?.bottom ?? 0);
  return { from: at, to: at, range: drawn?.span ?? [0, 1], scroll, isOnMinimap, pans, hasMoved: false };
}

export function moveDrag(drag: Drag, to: [number, number]): void {
  drag.to = to;
  drag.hasMoved ||= Math.hypot(to[0] - drag.from[0], to[1] - drag.from[1]) >= LEAST_DRAG;
}

/** A finger that moves more up or down than sideways scrolls the page. */
export const isSwipe = ({ from, to, hasMoved }: Drag): boolean =>
  hasMoved && Math.abs(to[1] - from[1]) > Math.abs(to[0] - from[0]);

export const shareAt = (x: number, { left, right }: Rect): number => (x - left) / (right - left);
export const valueAt = (share: number, [from, to]: Range): number => from + share * (to - from);

/** The part of the plot that is being dragged over. */
export function brushOf(drag: Drag, plot: Rect): Rect | undefined {
  const left = Math.max(plot.left, Math.min(drag.from[0], drag.to[0]));
  const right = Math.min(plot.right, Math.max(drag.from[0], drag.to[0]));
  return right - left >= LEAST_DRAG ? { ...plot, left, right } : undefined;
}

export function panned([from, to]: Range, widths: number): Range {
  return [from + widths * (to - from), to + widths * (to - from)];
}

/** On a minimap, a drag that starts inside the range moves it, and any other draws a new one. */
export function draggedOnMinimap({ from, to, range }: Drag, plot: Rect, whole: Range): Range | undefined {
  const [pressed = 0, now = 0] = [from, to].map(([x]) =>
    valueAt(Math.min(1, Math.max(0, shareAt(x, plot))), whole),
  );
  const [start, end] = range;
  if (end - start < whole[1] - whole[0] && pressed >= start && pressed <= end)
    return [start + now - pressed, end + now - pressed];
  return pressed === now ? undefined : [Math.min(pressed, now), Math.max(pressed, now)];
}

/** Keeps the point at `share` of the width in place. */
export function zoomed(range: Range, factor: number, share = 0.5): Range {
  const [anchor, width] = [valueAt(share, range), Math.max(NARROWEST, (range[1] - range[0]) / factor)];
  return [anchor - share * width, anchor + (1 - share) * width];
}

/** Slides a range back inside the whole. Nothing is left of one that covers it. */
export function within([from, to]: Range, [least, most]: Range): Range | undefined {
  const width = to - from;
  const start = Math.min(Math.max(from, least), most - width);
  return width >= (most - least) * (1 - 1e-9) ? undefined : [start, start + width];
}

/** `share` is where the zoom is anchored. */
export function rangeAfterKey(
  { key, shiftKey }: KeyboardEvent,
  range: Range,
  share?: number,
): Range | undefined {
  if (key === "+" || key === "=") return zoomed(range, 2, share);
  if (key === "-") return zoomed(range, 0.5, share);
  if (key === "0") return [-Infinity, Infinity];
  if (shiftKey && key === "ArrowLeft") return panned(range, -0.2);
  if (shiftKey && key === "ArrowRight") return panned(range, 0.2);
  return undefined;
}
