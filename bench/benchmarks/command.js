// `proflens top` beside Valgrind's own report.
/** @import { Table } from "../report.js" */
import { inRepository } from "../../www/build/paths.js";
import { isInstalled, timeToExit } from "../programs.js";
import { recording } from "../recordings.js";
import { median, RUNS, say, speedupRow, timeRow } from "../report.js";

const PEER = "callgrind_annotate";

/** @returns {Promise<Table>} */
export default async function command() {
  const file = recording("callgrind-big.out");
  if (!file) return { subject: "Valgrind is not installed.", rows: [] };
  const [ours, theirs] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
  for (let run = 1; run <= RUNS; run++) {
    say(`Printing the top functions, run ${run} of ${RUNS}`);
    ours.push(timeToExit(process.execPath, [inRepository("dist/cli.js"), "top", file]));
    if (isInstalled(PEER)) theirs.push(timeToExit(PEER, [file]));
  }
  const rows =
    theirs.length > 0
      ? [
          speedupRow("`proflens top`", median(ours), median(theirs), 15),
          timeRow(`\`${PEER}\``, median(theirs)),
        ]
      : [timeRow("`proflens top`", median(ours))];
  return { subject: `On callgrind-big.out, from start to exit. Medians of ${RUNS} runs.`, rows };
}
