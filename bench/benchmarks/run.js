// What `proflens run` adds to Valgrind's own time.
/** @import { Table } from "../report.js" */
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { inRepository } from "../../www/build/paths.js";
import { median, megabytes, RUNS, timeRow } from "../report.js";

const FUNCTIONS = 9000;

/** A program whose profile has about 5 MB. */
function program() {
  const each = (/** @type {(at: number) => string} */ line) =>
    Array.from({ length: FUNCTIONS }, (_, at) => line(at)).join("\n");
  const body =
    "for (int i = 0; i < n; i++) {\n if (i % 3) total += i * n;\n else total ^= i + n;\n if (total & 8) total -= n / 3;\n}";
  return `volatile long total;\n${each((at) => `void step_${at}(int n) {\n${body}\n}`)}\nint main(void) {\n${each((at) => `step_${at}(${9 + (at % 50)});`)}\n}\n`;
}

/** @returns {Promise<Table>} */
export default async function run() {
  const cwd = mkdtempSync(path.join(tmpdir(), "proflens-bench-"));
  writeFileSync(path.join(cwd, "app.c"), program());
  spawnSync("gcc", ["-g", "app.c", "-o", "app"], { cwd });
  const once = () => {
    const start = performance.now();
    const { stderr } = spawnSync(process.execPath, [inRepository("dist/cli.js"), "run", "./app"], {
      cwd,
      encoding: "utf8",
    });
    const [, seconds, kept] = /Recorded in (\S+) s[^]* kept as (\S+)\./.exec(stderr) ?? [];
    if (!kept) throw new Error(`proflens run failed: ${stderr}`);
    return {
      ms: performance.now() - start - Number(seconds) * 1000,
      bytes: statSync(path.join(cwd, kept)).size,
    };
  };
  const { bytes } = once();
  const added = median(Array.from({ length: RUNS }, () => once().ms));
  rmSync(cwd, { recursive: true });
  return {
    subject: `A profile of ${megabytes(bytes)}, with the comparison to the run before. The median of ${RUNS} runs.`,
    rows: [timeRow("Time beyond Valgrind's", added, 1000)],
  };
}
