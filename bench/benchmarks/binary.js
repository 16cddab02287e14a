// Adds a binary of over 200 MB to the open profiles of its stripped copy.
/** @import { Table } from "../report.js" */
import { statSync } from "node:fs";
import { choose, onSite, timeToLoad } from "../browser.js";
import { takeLongestTask, untilQuiet } from "../probe.js";
import { recording } from "../recordings.js";
import { longTaskRow, median, megabytes, RUNS, say, timeRow } from "../report.js";

const MOST_MS = 5000;

/** @returns {Promise<Table>} */
export default async function binary() {
  const program = recording("large-program");
  if (!program) return { subject: "Valgrind or g++ is not installed.", rows: [] };
  return onSite(async (page) => {
    await page.evaluate(() => localStorage.setItem("proflens.recents.v1", "off"));
    const rows = [];
    let longest = 0;
    for (const tool of ["massif", "callgrind"]) {
      const [profile, times] = [`${program}.${tool}`, /** @type {number[]} */ ([])];
      for (let run = 1; run <= RUNS; run++) {
        say(`Naming ${tool}'s profile, run ${run} of ${RUNS}`);
        await timeToLoad(page, () => choose(page, profile));
        await untilQuiet(page);
        await takeLongestTask(page);
        const start = performance.now();
        await choose(page, program);
        await page
          .locator("proflens-viewer .details dd", { hasText: /^large-program$/ })
          .waitFor({ state: "attached" });
        await untilQuiet(page);
        times.push(performance.now() - start);
        longest = Math.max(longest, await takeLongestTask(page));
      }
      rows.push(timeRow(`A ${tool} profile of ${megabytes(statSync(profile).size)}`, median(times), MOST_MS));
    }
    const subject = `From choosing a binary of ${megabytes(statSync(program).size)} to the named view. Medians of ${RUNS} runs.`;
    return { subject, rows: [...rows, longTaskRow(longest)] };
  });
}
