// A file of 1 GB against one of a tenth its size, in each of the three main formats.
/** @import { Row, Table } from "../report.js" */
import { choose, onSite, timeToLoad } from "../browser.js";
import { probeOf, takeLongestTask, wasmMemory } from "../probe.js";
import { longTaskRow, median, megabytes, RUNS, say, timeRow } from "../report.js";
import { workload } from "../workloads.js";

const BYTES = 1e9;
const MOST_SLOWDOWN = 12;

/** @param {string} file */
const openOnce = (file) =>
  onSite(async (page) => {
    // A copy of each gigabyte among the recent profiles would only wear the disk.
    await page.evaluate(() => localStorage.setItem("proflens.recents.v1", "off"));
    await takeLongestTask(page);
    const ms = await timeToLoad(page, () => choose(page, file));
    const reports = await (await probeOf(page)).evaluate(({ progress }) => progress);
    return { ms, reports, memory: await wasmMemory(page), task: await takeLongestTask(page) };
  });

/** @returns {Promise<Table>} */
export default async function gigabyte() {
  /** @type {Row[]} */
  const rows = [];
  let longestTask = 0;
  for (const format of ["callgrind", "massif", "dtrace"]) {
    const [tenth, whole] = [await workload(format, BYTES / 10), await workload(format, BYTES)];
    const runs = [];
    for (let run = 1; run <= RUNS; run++) {
      say(`Opening 100 MB and 1 GB of ${format}, run ${run} of ${RUNS}`);
      runs.push({ small: (await openOnce(tenth)).ms, ...(await openOnce(whole)) });
    }
    const [small, large] = [median(runs.map((run) => run.small)), median(runs.map((run) => run.ms))];
    const [memory, reportsPerSecond] = [
      Math.max(...runs.map((run) => run.memory)),
      Math.min(...runs.map((run) => run.reports / (run.ms / 1000))),
    ];
    const { result } = timeRow("", large);
    rows.push(timeRow(`${format}, 100 MB`, small), {
      measure: `${format}, 1 GB`,
      result: `${result}, ${(large / small).toFixed(1)}x as long; ${megabytes(memory)} of wasm memory`,
      target: {
        text: `at most ${MOST_SLOWDOWN}x, with progress twice a second`,
        isMet: large / small <= MOST_SLOWDOWN && reportsPerSecond >= 2,
      },
    });
    longestTask = Math.max(longestTask, ...runs.map((run) => run.task));
  }
  return {
    subject: `First view of generated files. Medians of ${RUNS} runs.`,
    rows: [...rows, longTaskRow(longestTask)],
  };
}
