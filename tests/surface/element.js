// What a page can see of <proflens-viewer>.
import { expect } from "@playwright/test";
import { TINY } from "../browser/site-support.js";

/** Each attribute with its property's default, and what the property is after `attribute="1"`. */
export const describeAttributes = (page) =>
  page.evaluate(async () => {
    const lines = [];
    for (const name of customElements.get("proflens-viewer").observedAttributes.toSorted()) {
      const [read, written] = [0, 1].map(() => document.createElement("proflens-viewer"));
      const initial = JSON.stringify(read[name]);
      read.setAttribute(name, "1");
      written[name] = "1";
      document.body.append(written);
      await new Promise(requestAnimationFrame);
      const reflects = written.hasAttribute(name) ? ", follows the property" : "";
      written.remove();
      lines.push(`${name}: ${initial} by default, "1" gives ${JSON.stringify(read[name])}${reflects}`);
    }
    return lines;
  });

export const describeVariables = (viewer) =>
  viewer.evaluate(({ shadowRoot }) => {
    const sheets = [...shadowRoot.adoptedStyleSheets, ...shadowRoot.styleSheets];
    const css = sheets.flatMap((sheet) => [...sheet.cssRules].map((rule) => rule.cssText)).join("\n");
    return [...new Set(css.match(/--proflens-[\w-]+/g))].sort();
  });

/** All that an empty viewer fires while a load fails, a load works and the reader changes the view. */
export async function describeEvents(viewer) {
  const events = await viewer.evaluateHandle(async (element, profile) => {
    const events = [];
    element.dispatchEvent = (event) => {
      const traits = ["bubbles", "cancelable", "composed"].filter((trait) => event[trait]);
      const detail = Object.entries(event.detail).map(([key, value]) => `${key}: ${typeof value}`);
      events.push(`${event.type}: ${traits.join(", ")}; detail {${detail.sort().join(", ")}}`);
      return HTMLElement.prototype.dispatchEvent.call(element, event);
    };
    await element.load("Dear diary,");
    await element.load(profile);
    return events;
  }, TINY);
  const tab = viewer.getByRole("tab").last();
  await tab.click();
  await expect(tab).toHaveAttribute("aria-selected", "true");
  return [...new Set(await events.jsonValue())].sort();
}
