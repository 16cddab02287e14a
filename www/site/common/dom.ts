/** The element that `selector` names. The page is static, so a miss is a bug. */
export function find<T extends Element>(selector: string, type: new () => T, root: ParentNode = document): T {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${selector}`);
  return element;
}

/** Whether the event is aimed at a text field, even one inside the viewer's shadow DOM. */
export function targetsTextField(event: Event): boolean {
  const [target] = event.composedPath();
  return target instanceof Element && target.matches(":read-write");
}

/** A copy of the element inside a `<template>`. */
export function fromTemplate(selector: string): HTMLElement {
  return find("*", HTMLElement, document.importNode(find(selector, HTMLTemplateElement).content, true));
}
