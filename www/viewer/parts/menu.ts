import { html, type TemplateResult } from "lit";
import { moveTo } from "./floating.ts";

const EDGE_GAP = 8;

/** What closes each open menu. */
const closers = new WeakMap<Element, () => void>();

/** Puts a menu under its button, or above it if there is no room, inside the window. */
function place(menu: HTMLElement, button: Element): void {
  const { right, top, bottom } = button.getBoundingClientRect();
  const fitsBelow = bottom + menu.offsetHeight + EDGE_GAP < innerHeight;
  const y = fitsBelow ? bottom + 4 : top - menu.offsetHeight - 4;
  moveTo(menu, Math.max(EDGE_GAP, right - menu.offsetWidth), Math.max(EDGE_GAP, y));
}

function open(menu: HTMLElement, button: HTMLElement): void {
  const root = menu.getRootNode() as ShadowRoot;
  root.querySelectorAll(".menu").forEach(closeMenu);
  const listening = new AbortController();
  // What is ticked in a menu may make it longer.
  const resizing = new ResizeObserver(() => place(menu, button));
  const close = (): void => {
    if (menu.contains(root.activeElement)) button.focus({ preventScroll: true });
    menu.hidden = true;
    button.ariaExpanded = "false";
    closers.delete(menu);
    listening.abort();
    resizing.disconnect();
  };
  const closeIfOutside = (event: Event): void => {
    if (!event.composedPath().some((target) => target === menu || target === button)) close();
  };
  const closeOnEscape = (event: KeyboardEvent): void => {
    if (event.key !== "Escape") return;
    // The same key would also clear the selection, and close an expanded viewer.
    if (menu.isConnected) event.preventDefault();
    close();
  };
  // On the document, since Safari gives a clicked button no focus.
  const options = { capture: true, signal: listening.signal };
  menu.ownerDocument.addEventListener("pointerdown", closeIfOutside, options);
  // A document does not see the focus move within a shadow root.
  for (const target of [menu.ownerDocument, root])
    target.addEventListener("focusin", closeIfOutside, options);
  menu.ownerDocument.addEventListener("keydown", closeOnEscape, options);
  closers.set(menu, close);
  menu.hidden = false;
  button.ariaExpanded = "true";
  place(menu, button);
  resizing.observe(menu);
}

/** Closes the menu that holds this element. */
export function closeMenu(inside: Element): void {
  closers.get(inside.closest(".menu") ?? inside)?.();
}

function toggle(event: Event): void {
  const button = event.currentTarget as HTMLElement;
  const menu = button.nextElementSibling as HTMLElement;
  if (menu.hidden) open(menu, button);
  else closeMenu(menu);
}

/** A button with a box that opens above the page. `id` must be unique within the viewer. */
export function menu(id: string, text: string, label: string, content: unknown): TemplateResult {
  return html`<button
      class="quiet"
      aria-controls=${id}
      aria-expanded="false"
      aria-label=${label}
      title=${label}
      @click=${toggle}
    >
      ${text}
    </button>
    <div class="menu floating" id=${id} hidden role="group" aria-label=${label}>${content}</div>`;
}

export function menuItem(text: string, act: () => unknown): TemplateResult {
  const click = (event: Event): void => {
    closeMenu(event.target as Element);
    act();
  };
  return html`<button class="item" @click=${click}>${text}</button>`;
}
