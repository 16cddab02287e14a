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

/** The text of each cell of a table's rows, with white space collapsed. */
export const cellsOf = (rows) =>
  rows.evaluateAll((found) =>
    found.map((row) => [...row.children].map((cell) => cell.textContent.trim().replace(/\s+/g, " "))),
  );

export const rowsOf = (table) => table.locator(".body [role=row]");

/** Where a canvas has exactly this colour: the count of its pixels, and the box around them. */
export const pixelsOf = (canvas, color) =>
  canvas.evaluate((element, wanted) => {
    const { data, width } = element.getContext("2d").getImageData(0, 0, element.width, element.height);
    const found = { count: 0, left: Infinity, right: -1, top: Infinity, bottom: -1 };
    for (let at = 0; at < data.length; at += 4) {
      if (wanted.some((channel, index) => data[at + index] !== channel)) continue;
      const [x, y] = [(at / 4) % width, Math.floor(at / 4 / width)];
      found.count++;
      found.left = Math.min(found.left, x);
      found.right = Math.max(found.right, x + 1);
      found.top = Math.min(found.top, y);
      found.bottom = Math.max(found.bottom, y + 1);
    }
    return { ...found, width: found.right - found.left, height: found.bottom - found.top };
  }, color);

/** The first colours of the light palette. */
export const BLUE = [0x00, 0x72, 0xb2];
export const ORANGE = [0xe6, 0x9f, 0x00];
