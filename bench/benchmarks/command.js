// The command beside each profiler's own report.
/** @import { Row, Table } from "../report.js" */
import { inRepository } from "../../www/build/paths.js";
import { isInstalled, timeToExit } from "../programs.js";
import { recording } from "../recordings.js";
import { median, RUNS, say, speedupRow, timeRow } from "../report.js";

const CASES = /** @type {const} */ ([
  { name: "callgrind-big.out", verb: "top", peer: "callgrind_annotate", least: 15 },
  { name: "heaptrack-perl.zst", verb: "info", peer: "heaptrack_print", least: 2 },
  { name: "heaptrack-random.zst", verb: "info", peer: "heaptrack_print", least: 2 },
]);

/** @type {(each: typeof CASES[number]) => Row[]} */
function rowsOf({ name, verb, peer, least }) {
  const file = recording(name);
  if (!file) return [];
  const [ours, theirs] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
  for (let run = 1; run <= RUNS; run++) {
    say(`Reporting on ${name}, run ${run} of ${RUNS}`);
    ours.push(timeToExit(process.execPath, [inRepository("dist/cli.js"), verb, file]));
    if (isInstalled(peer)) theirs.push(timeToExit(peer, [file]));
  }
  const measure = `\`proflens ${verb} ${name}\``;
  return theirs.length > 0
    ? [speedupRow(measure, median(ours), median(theirs), least), timeRow(`\`${peer}\``, median(theirs))]
    : [timeRow(measure, median(ours))];
}

/** @returns {Promise<Table>} */
export default async function command() {
  return { subject: `From start to exit. Medians of ${RUNS} runs.`, rows: CASES.flatMap(rowsOf) };
}
