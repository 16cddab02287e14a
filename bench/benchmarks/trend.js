// `proflens trend` on a long history, and on large runs with sizes.
/** @import { Table } from "../report.js" */
import { inRepository } from "../../www/build/paths.js";
import { costOfNode } from "../programs.js";
import { median, megabytes, RUNS, timeRow } from "../report.js";
import { workload } from "../workloads.js";

/**
 * @param {string} name
 * @param {string[]} args
 * @param {number} mostMs
 * @param {number} mostBytes
 */
function rowsOf(name, args, mostMs, mostBytes) {
  const costs = Array.from({ length: RUNS }, () =>
    costOfNode([inRepository("dist/cli.js"), "trend", ...args]),
  );
  const memory = median(costs.map(({ bytes }) => bytes));
  return [
    timeRow(`${name}: time`, median(costs.map(({ ms }) => ms)), mostMs),
    {
      measure: `${name}: peak memory of the process`,
      result: megabytes(memory),
      target: { text: `at most ${megabytes(mostBytes)}`, isMet: memory <= mostBytes },
    },
  ];
}

/** @returns {Promise<Table>} */
export default async function trend() {
  const history = Array(100).fill(await workload("callgrind", 3e6));
  const sized = [...Array(10).fill(await workload("callgrind", 50e6)), "--sizes=1,2,3,4,5,6,7,8,9,10"];
  return {
    subject: `Callgrind files, from start to exit. Medians of ${RUNS} runs.`,
    rows: [
      ...rowsOf("100 of 3 MB", history, 10_000, 300e6),
      ...rowsOf("10 of 50 MB, with sizes", sized, 6000, 400e6),
    ],
  };
}
