// Menus and tooltips are fixed boxes, since Safari 16.4 has no popovers.

/** Moves a box to a point of the window. It is measured, as an ancestor may be what it is fixed to. */
export function moveTo(box: HTMLElement, x: number, y: number): void {
  box.style.translate = "none";
  const { left, top } = box.getBoundingClientRect();
  box.style.translate = `${Math.round(x - left)}px ${Math.round(y - top)}px`;
}
