import { html, type TemplateResult } from "lit";

const EDGE_GAP = 8;

/** Puts a menu under its button, or above it if there is no room, inside the window. */
function place(event: Event): void {
  const menu = event.target as HTMLElement;
  if (!menu.matches(":popover-open")) return void menu.style.removeProperty("translate");
  const { right, top, bottom } = (menu.previousElementSibling ?? menu).getBoundingClientRect();
  const fitsBelow = bottom + menu.offsetHeight + EDGE_GAP < innerHeight;
  const y = fitsBelow ? bottom + 4 : top - menu.offsetHeight - 4;
  menu.style.translate = `${Math.round(Math.max(EDGE_GAP, right - menu.offsetWidth))}px ${Math.round(Math.max(EDGE_GAP, y))}px`;
}

/** A button with a box that opens above the page. `id` must be unique within the viewer. */
export function menu(id: string, text: string, label: string, content: unknown): TemplateResult {
  return html`<button class="quiet" popovertarget=${id} aria-label=${label} title=${label}>${text}</button>
    <div class="menu" id=${id} popover role="group" aria-label=${label} @toggle=${place}>${content}</div>`;
}

export function menuItem(text: string, act: () => unknown): TemplateResult {
  const click = (event: Event): void => {
    (event.target as Element).closest<HTMLElement>(".menu")?.hidePopover();
    act();
  };
  return html`<button class="item" @click=${click}>${text}</button>`;
}
