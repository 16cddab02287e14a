// `proflens trend` on a long history.
/** @import { Table } from "../report.js" */
import { inRepository } from "../../www/build/paths.js";
import { costOfNode } from "../programs.js";
import { median, megabytes, RUNS, timeRow } from "../report.js";
import { workload } from "../workloads.js";

const FILES = 100;
const MOST_BYTES = 300e6;

/** @returns {Promise<Table>} */
export default async function trend() {
  const files = Array(FILES).fill(await workload("callgrind", 3e6));
  const costs = Array.from({ length: RUNS }, () =>
    costOfNode([inRepository("dist/cli.js"), "trend", ...files]),
  );
  const memory = median(costs.map(({ bytes }) => bytes));
  return {
    subject: `${FILES} Callgrind files of 3 MB, from start to exit. Medians of ${RUNS} runs.`,
    rows: [
      timeRow("Time", median(costs.map(({ ms }) => ms)), 10_000),
      {
        measure: "Peak memory of the process",
        result: megabytes(memory),
        target: { text: `at most ${megabytes(MOST_BYTES)}`, isMet: memory <= MOST_BYTES },
      },
    ],
  };
}
