// Zooming and panning a flame graph of a million nodes, one wheel event each frame.
/** @import { Table } from "../report.js" */
import { choose, onSite, pause, timeToLoad } from "../browser.js";
import { probeOf, takeLongestTask, untilQuiet } from "../probe.js";
import { longTaskRow, median, percentile, say, timeRow } from "../report.js";
import { workload } from "../workloads.js";

const NODES = 1_000_000;
const FRAMES = 300;

/** @returns {Promise<Table>} */
export default async function flame() {
  const file = await workload("folded", NODES);
  say("Zooming and panning");
  return onSite(async (page) => {
    await timeToLoad(page, () => choose(page, file));
    await page.getByRole("tab", { name: "Flame graph" }).click();
    await pause(page);
    await untilQuiet(page);
    await takeLongestTask(page);
    const { draws, gaps } = await (
      await probeOf(page)
    ).evaluate(async ({ calls }, frames) => {
      const canvas = document.querySelector("proflens-viewer")?.shadowRoot?.querySelector("canvas");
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
          .flatMap(({ method, sent, answered }) => (method === "draw" ? [answered - sent] : [])),
        gaps: times.slice(1).map((time, at) => time - (times[at] ?? 0)),
      };
    }, FRAMES);
    return {
      subject: `${NODES.toLocaleString("en")} nodes, drawn without a GPU. A drawing runs from its request to its bitmap.`,
      rows: [
        timeRow("A drawing, median", median(draws), 16),
        timeRow("A drawing, 95th percentile", percentile(draws, 95), 16),
        { measure: "Frames with a new drawing", result: `${draws.length} of ${FRAMES}` },
        timeRow("Between frames, 95th percentile", percentile(gaps, 95)),
        longTaskRow(await takeLongestTask(page)),
      ],
    };
  });
}
