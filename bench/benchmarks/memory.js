// Opens and closes a large profile twenty times in one page.
/** @import { Page } from "@playwright/test" */
/** @import { Table } from "../report.js" */
import { readFileSync } from "node:fs";
import { choose, onSite, pause, SMALL_FILE, timeToLoad } from "../browser.js";
import { probeOf, untilQuiet } from "../probe.js";
import { recording } from "../recordings.js";
import { median, megabytes, say } from "../report.js";

const ROUNDS = 20;
/** Less than half of what one profile that stayed behind would add. */
const MOST_GROWTH = 10e6;

/**
 * The memory of the pages' processes, which hold the workers too, as Linux counts it.
 * @param {Page} page
 */
async function residentBytes(page) {
  await page.requestGC();
  const session = await page.context().browser()?.newBrowserCDPSession();
  const { processInfo = [] } = (await session?.send("SystemInfo.getProcessInfo")) ?? {};
  await session?.detach();
  const renderers = processInfo.filter(({ type }) => type === "renderer");
  const sizes = renderers.map(
    ({ id }) => /^RssAnon:\s*(\d+)/m.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1],
  );
  return sizes.reduce((sum, kilobytes) => sum + Number(kilobytes) * 1024, 0);
}

/** @returns {Promise<Table>} */
export default async function memory() {
  const file = recording("dtrace-big.txt");
  if (!file) return { subject: "Perl is not installed.", rows: [] };
  say(`Opening and closing ${ROUNDS} times`);
  return onSite(async (page) => {
    // So that each round parses the file.
    await page.evaluate(() => localStorage.setItem("proflens.recents.v1", "off"));
    const sizes = [];
    for (let round = 0; round < ROUNDS; round++) {
      await timeToLoad(page, () => choose(page, file));
      await untilQuiet(page);
      await timeToLoad(page, () => choose(page, SMALL_FILE));
      await pause(page);
      sizes.push(await residentBytes(page));
    }
    const [early, late] = [median(sizes.slice(5, 10)), median(sizes.slice(-5))];
    const workers = await (await probeOf(page)).evaluate((probe) => probe.workers.length);
    return {
      subject:
        "dtrace-big.txt, closed each time by opening a small file. Private memory of the page's process.",
      rows: [
        { measure: "After rounds 1 to 5, median", result: megabytes(median(sizes.slice(0, 5))) },
        { measure: "After rounds 6 to 10", result: megabytes(early) },
        {
          measure: `After rounds ${ROUNDS - 4} to ${ROUNDS}`,
          result: megabytes(late),
          target: { text: `at most ${megabytes(MOST_GROWTH)} more`, isMet: late - early <= MOST_GROWTH },
        },
        { measure: "Workers at the end", result: String(workers) },
      ],
    };
  });
}
