// Zooming and panning a flame graph and a timeline, with one wheel event each frame.
/** @import { Row, Table } from "../report.js" */
import { choose, onSite, pause, timeToLoad } from "../browser.js";
import { probeOf, takeLongestTask, untilQuiet } from "../probe.js";
import { longTaskRow, median, percentile, say, timeRow } from "../report.js";
import { workload } from "../workloads.js";

const FRAMES = 300;

/** @type {(subject: string, file: string, tab: string, mostMs?: number) => Promise<Row[]>} */
const zoomAndPan = (subject, file, tab, mostMs) =>
  onSite(async (page) => {
    say(`Zooming and panning: ${subject}`);
    await timeToLoad(page, () => choose(page, file));
    await page.getByRole("tab", { name: tab }).click();
    await pause(page);
    await untilQuiet(page);
    await takeLongestTask(page);
    const { draws, gaps } = await (
      await probeOf(page)
    ).evaluate(async ({ calls }, frames) => {
      const canvas = document.querySelector("proflens-viewer")?.shadowRoot?.querySelector(".view canvas");
      const [first, times] = [calls.length, /** @type {number[]} */ ([])];
      for (let frame = 0; frame < frames; frame++) {
        times.push(await new Promise(requestAnimationFrame));
        // In, sideways, and out again.
        const move = [{ ctrlKey: true, deltaY: -8 }, { deltaX: 40 }, { ctrlKey: true, deltaY: 8 }][
          Math.floor((frame * 3) / frames)
        ];
        canvas?.dispatchEvent(
          new WheelEvent("wheel", { clientX: 400, clientY: 400, cancelable: true, ...move }),
        );
      }
      return {
        draws: calls
          .slice(first)
          .flatMap(({ chart, sent, answered }) => (chart && chart !== "activity" ? [answered - sent] : [])),
        gaps: times.slice(1).map((time, at) => time - (times[at] ?? 0)),
      };
    }, FRAMES);
    return [
      timeRow(`${subject}: median drawing`, median(draws), mostMs),
      timeRow("· 95th percentile", percentile(draws, 95), mostMs),
      { measure: "· Frames with a new drawing", result: `${draws.length} of ${FRAMES}` },
      timeRow("· Between the page's frames, 95th percentile", percentile(gaps, 95)),
      { ...longTaskRow(await takeLongestTask(page)), measure: "· Longest task of the main thread" },
    ];
  });

/** @returns {Promise<Table>} */
export default async function frames() {
  const [stacks, calls] = [await workload("folded", 1e6), await workload("threads", 2e6)];
  return {
    subject: "Drawn without a GPU. A drawing runs from its request to its bitmap.",
    rows: [
      ...(await zoomAndPan("Flame graph of a million nodes", stacks, "Flame graph", 16)),
      ...(await zoomAndPan("Timeline of 500 threads and 2 million calls", calls, "Timeline")),
    ],
  };
}
