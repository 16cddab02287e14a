import { readFileSync } from "node:fs";
import path from "node:path";
import { test as base, expect } from "@playwright/test";

export { expect };

/** Playwright's `test`, with the site already open. An uncaught error in the page fails the test. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
    await page.goto("./");
    await use(page);
    expect(errors, "uncaught errors in the page").toEqual([]);
  },
});

/** The path of a file under fixtures/. */
export const fixture = (name) => path.join(import.meta.dirname, "../../fixtures", name);

export const fixtureText = (name) => readFileSync(fixture(name), "utf8");

/** A file for `chooseFiles`, from text or bytes. */
export const fileOf = (name, content) => ({
  name,
  mimeType: "application/octet-stream",
  buffer: Buffer.from(content),
});

export const viewerOf = (page) => page.locator("proflens-viewer");

/** Runs `action` and waits for the load that it starts. Gives `{ loaded: true }` or `{ error: message }`. */
export async function outcomeOf(page, action) {
  const waiting = await page.evaluateHandle(() => ({
    outcome: new Promise((resolve) => {
      document.addEventListener("proflens-load", () => resolve({ loaded: true }), { once: true });
      document.addEventListener("proflens-error", (event) => resolve({ error: event.detail.message }), {
        once: true,
      });
    }),
  }));
  await action();
  return waiting.evaluate(({ outcome }) => outcome);
}

/** Gives the file input a path, a `fileOf`, or a list of either, and returns the outcome. */
export const chooseFiles = (page, files) =>
  outcomeOf(page, () => page.locator("input[type=file]").setInputFiles(files));

/** Opens files that must load, and returns the painted viewer. */
export async function openProfile(page, files) {
  expect(await chooseFiles(page, files)).toEqual({ loaded: true });
  return viewerOf(page);
}

/** Opens the "Massif", "Callgrind" or "DTrace" example from the start screen, and returns the painted viewer. */
export async function openExample(page, format) {
  const button = page.getByRole("button", { name: `Open example: ${format}` });
  expect(await outcomeOf(page, () => button.click())).toEqual({ loaded: true });
  return viewerOf(page);
}
