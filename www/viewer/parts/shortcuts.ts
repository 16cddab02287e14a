import { html, type TemplateResult } from "lit";
import { addRule } from "./filters.ts";
import { menu } from "./menu.ts";
import type { TablePanel } from "./table-panel.ts";
import type { ViewContext } from "./view-context.ts";

const SHEET: readonly (readonly [string, string])[] = [
  ["1 … 9", "Switch to a view"],
  ["/", "Search"],
  ["f", "Focus on the selected function"],
  ["h", "Hide it and what it calls"],
  ["m", "Merge it into its callers"],
  ["u", "Undo the last change of filters"],
  ["n N", "In source or assembly: next hot line, previous"],
  ["Esc", "Clear the selection"],
  ["↑ ↓ Enter", "In a table or chart: move, select"],
  ["← → *", "In a tree: close, open, open the hot path"],
  ["+ − 0", "In a chart: zoom in, out, reset"],
  ["Shift ← →", "In a zoomed chart: pan"],
  ["?", "Show this sheet"],
];

export function renderShortcuts(): TemplateResult {
  const row = ([keys, effect]: readonly [string, string]): TemplateResult =>
    html`<dt><kbd>${keys}</kbd></dt>
      <dd>${effect}</dd>`;
  return menu("keys", "?", "Keyboard shortcuts", html`<dl class="sheet">${SHEET.map(row)}</dl>`);
}

/** Handles a key that was pressed inside the viewer. Keys elsewhere on the page never come here. */
export function pressKey(event: KeyboardEvent, frame: Element, context: ViewContext): void {
  const { key, ctrlKey, metaKey, altKey } = event;
  const isTyping = (event.composedPath()[0] as Element).matches("select, :read-write");
  const isUndo = key === "z" && (ctrlKey || metaKey);
  if (isTyping || event.defaultPrevented || (!isUndo && (ctrlKey || metaKey || altKey))) return;
  const { selected } = context.latest();
  const view = /^[1-9]$/.test(key) ? context.section.views[Number(key) - 1]?.value : undefined;
  const action = ({ f: "focus", h: "hide", m: "merge" } as const)[key];
  const listing = frame.querySelector<TablePanel>(".listing");
  // What had the focus may be gone after the change, and the next key would then miss the viewer.
  const keepFocus = (): void => frame.querySelector<HTMLElement>(".view")?.focus({ preventScroll: true });
  if (view) {
    keepFocus();
    context.update({ view });
  } else if (action && selected) addRule(context, action, selected);
  else if (isUndo || key === "u") context.undo?.();
  else if (key.toLowerCase() === "n" && listing) listing.stepToMark(key === "N");
  else if (key === "/") frame.querySelector<HTMLElement>("input[type=search]")?.focus();
  else if (key === "?") frame.querySelector<HTMLElement>("[aria-controls=keys]")?.click();
  else if (key === "Escape" && selected) context.select(null);
  else return;
  event.preventDefault();
  event.stopPropagation();
}
