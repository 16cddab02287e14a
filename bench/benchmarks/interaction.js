// What a user does next with each large file: change the view and the metric, sort, search and select.
/** @import { Page } from "@playwright/test" */
/** @import { Row, Table } from "../report.js" */
import { choose, onSite, pause, timeToLoad } from "../browser.js";
import { probeOf, takeLongestTask, untilQuiet } from "../probe.js";
import { recordings } from "../recordings.js";
import { longTaskRow, median, percentile, say, timeRow } from "../report.js";

const MOST_MS = 50;
/** A quick user's time between one result and the next action. */
const THINKING_MS = 500;
const SEARCHES = ["a", "al", "all", ""];

/** @typedef {{ selector: string, nth: number, value?: string }} Action */

/**
 * The milliseconds until the frame that shows the last answer. Findings come later, and do not count.
 * @type {(page: Page, action: Action) => Promise<number>}
 */
async function timeToPaint(page, action) {
  await untilQuiet(page);
  await page.waitForTimeout(THINKING_MS);
  return (await probeOf(page)).evaluate(async ({ pending }, { selector, nth, value }) => {
    const controls = document.querySelector("proflens-viewer")?.shadowRoot?.querySelectorAll(selector);
    const control = /** @type {HTMLInputElement} */ (controls?.[nth]);
    const start = performance.now();
    if (value === undefined) control.click();
    else {
      control.value = value;
      control.dispatchEvent(
        new Event(control.localName === "select" ? "change" : "input", { bubbles: true }),
      );
    }
    // A task that is queued in a frame runs once that frame is painted.
    const painted = () =>
      new Promise((resolve) =>
        requestAnimationFrame(() => {
          const wasAnswered = [...pending.values()].every(({ method }) => method === "findings");
          setTimeout(() =>
            resolve(wasAnswered && [...pending.values()].every(({ method }) => method === "findings")),
          );
        }),
      );
    while (!(await painted()));
    return performance.now() - start;
  }, action);
}

/** @param {Page} page */
async function useEveryView(page) {
  /** @type {{ what: string, ms: number }[]} */
  const times = [];
  const views = await page.getByRole("tab").allInnerTexts();
  const metrics = page.getByLabel("Metric").locator("option");
  const names = await metrics.evaluateAll((options) =>
    options.map((option) => option.getAttribute("value") ?? ""),
  );
  for (const [nth, view] of [...views.entries(), /** @type {const} */ ([0, views[0]])].slice(1)) {
    /** @type {(what: string, action: Action) => Promise<void>} */
    const act = async (what, action) => {
      if ((await page.locator(`proflens-viewer ${action.selector}`).count()) <= action.nth) return;
      times.push({ what: `${what} ${view}`, ms: await timeToPaint(page, action) });
    };
    await act("showing", { selector: "[role=tab]", nth });
    for (const nth of [0, 2, 1]) await act("sorting", { selector: "[role=columnheader] button", nth });
    for (const value of SEARCHES) await act("searching", { selector: "input[type=search]", nth: 0, value });
    for (const nth of [2, 1]) await act("selecting in", { selector: ".body [role=row]", nth });
    if (names.length < 2) continue;
    await act("changing the metric of", {
      selector: "[aria-label=Metric]",
      nth: 0,
      value: names[(nth + 1) % names.length],
    });
  }
  return times;
}

/** @returns {Promise<Table>} */
export default async function interaction() {
  /** @type {Row[]} */
  const rows = [];
  let longestTask = 0;
  for (const { name, file } of recordings()) {
    say(`Using every view of ${name}`);
    const times = await onSite(async (page) => {
      await timeToLoad(page, () => choose(page, file));
      await pause(page);
      await takeLongestTask(page);
      const found = await useEveryView(page);
      longestTask = Math.max(longestTask, await takeLongestTask(page));
      return found.sort((a, b) => b.ms - a.ms);
    });
    const all = times.map(({ ms }) => ms);
    say(
      `The slowest: ${times
        .slice(0, 8)
        .map(({ what, ms }) => `${what} ${Math.round(ms)}`)
        .join(", ")}`,
    );
    rows.push(
      timeRow(`${name}: 95th percentile of ${all.length} actions`, percentile(all, 95), MOST_MS),
      timeRow("· Median", median(all)),
      timeRow(`· Slowest: ${times[0]?.what}`, all[0] ?? NaN),
    );
  }
  return {
    subject: "From the action to the frame that shows its result.",
    rows: [...rows, longTaskRow(longestTask)],
  };
}
