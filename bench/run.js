// Runs benchmarks on what is in dist/, and prints Markdown. Usage: node bench/run.js [--check] [NAME...]
// Each file in benchmarks/ is one, and its default export gives a table. `--check` only checks the names.
/** @import { Table } from "./report.js" */
import { readdirSync } from "node:fs";
import { loadavg } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { describeMachine, markdownOf } from "./report.js";

const { values, positionals } = parseArgs({
  options: { check: { type: "boolean" } },
  allowPositionals: true,
});
const known = readdirSync(path.join(import.meta.dirname, "benchmarks")).map((file) => path.parse(file).name);
const unknown = positionals.find((name) => !known.includes(name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${known.join(", ")}.`);
  process.exit(1);
}

if (!values.check) {
  console.log(describeMachine());
  for (const name of positionals.length > 0 ? positionals : known) {
    /** @type {{ default: () => Promise<Table> }} */
    const benchmark = await import(`./benchmarks/${name}.js`);
    const table = markdownOf(await benchmark.default());
    console.log(`\n## ${name}\n\n${table}\n\nLoad average at the end: ${loadavg()[0]?.toFixed(1)}.`);
  }
}
