import { basename } from "node:path";
import { spareEngine } from "../../engine/load.ts";
import { nodePlatform } from "../../engine/node-platform.ts";
import { FAILURE, UsageError } from "../common/errors.ts";
import { type Command, type Options } from "../common/options.ts";
import { print, tell } from "../common/output.ts";
import { readProfile } from "../common/profile.ts";
import { textOf } from "../common/related.ts";
import { sourceFolders } from "../common/sources.ts";
import { type Plan, type Recorded, recordRun } from "../recording/record.ts";
import { type KeptRun, profileOf, prune, runBefore, sourcesOf } from "../recording/store.ts";
import { commandLine, requireValgrind } from "../recording/valgrind.ts";
import { openPage, portOf } from "../serving/page.ts";
import { showingOfRun } from "../serving/showings.ts";
import { trend } from "./trend.ts";

/** Stands for the size in the program's arguments. */
const SIZE = "{}";

export const run: Command = {
  usage: "-- PROGRAM [ARGUMENT]...",
  summary: "Record a program under Valgrind, and say what stands out and what changed",
  details: [
    "Runs are kept in .proflens, and each is compared with the last one of the same command.",
    `With --sizes the program runs once for each, which takes the place of ${SIZE} in its arguments.`,
    "Ctrl+C ends the program and keeps the profile. The exit code is 2 if the program fails.",
  ],
  options: ["heap", "sizes", "max-exponent", "valgrind", "source", "open", "port", "no-open"],
  takesProgram: true,

  async run(command, options) {
    const [sizes, port] = [await sizesOf(command, options), portOf(options)];
    requireValgrind(command);
    const plan: Plan = {
      tool: options.heap ? "massif" : "callgrind",
      options: options.valgrind ?? [],
      command,
      sourceFolders: await sourceFolders(options.source),
    };
    const runs: KeptRun[] = [];
    let last: Recorded | undefined;
    for (const size of sizes ?? [SIZE]) {
      last?.engine.close();
      const ids = runs.map(({ folder }) => basename(folder));
      const series: Plan["series"] = (id) => ({ ids: [...ids, id], sizes: String(sizes) });
      const sized = command.map((word) => word.replaceAll(SIZE, size));
      last = await recordRun({
        ...plan,
        command: sized,
        size: sizes && size,
        series: size === sizes?.at(-1) ? series : undefined,
      });
      runs.push(last.run);
      if (!last.run.isWhole) break;
    }
    if (!last) return;
    await print("\n");
    if (sizes && last.run.isWhole) {
      const asked = { sizes: String(sizes), "max-exponent": options["max-exponent"], source: options.source };
      await trend.run(runs.map(profileOf), { ...asked, "keep-order": true });
    } else await explain(last);
    await prune(runs.map(({ folder }) => folder));
    tell(`The profile is kept as ${profileOf(last.run)}.`);
    if (last.failure) tell(last.failure);
    // A limit that was not judged must not pass.
    if (last.failure || (last.isInterrupted && options["max-exponent"])) process.exitCode = FAILURE;
    if (options.open) await openPage(await showingOfRun(last.run, plan.sourceFolders), port, options);
  },
};

/** Checks the command line, before time is spent on a run. */
async function sizesOf(command: string[], options: Options): Promise<string[] | undefined> {
  if (command.length === 0)
    throw new UsageError("Name the program to record, as in: proflens run -- ./app input");
  const idle = (["port", "no-open"] as const).find((name) => options[name] && !options.open);
  if (idle) throw new UsageError(`--${idle} needs --open.`);
  if (options["max-exponent"] && !options.sizes) throw new UsageError("--max-exponent needs --sizes.");
  const sizes = options.sizes?.split(",").map((size) => size.trim());
  if (!sizes) return undefined;
  await (await spareEngine(nodePlatform)).call("checkSizes", String(sizes), sizes.length);
  if (sizes.length < 2) throw new UsageError("--sizes needs two sizes or more, as in 1000,2000,4000.");
  if (!command.some((word) => word.includes(SIZE)))
    throw new UsageError(`Write ${SIZE} where the size goes, as in: ./app ${SIZE}`);
  return sizes;
}

async function explain({ run: kept, engine }: Recorded): Promise<void> {
  const before = await runBefore(kept);
  const reading = before && readProfile([profileOf(before)], { isQuiet: true }).catch(() => undefined);
  const earlier = new Map((before ? await sourcesOf(before) : []).map((file) => [file.name, file]));
  for (const file of await sourcesOf(kept)) {
    const old = earlier.get(file.name);
    await engine.call("setSource", {
      file: file.name,
      text: await textOf(file),
      earlier: old && (await textOf(old).catch(() => undefined)),
    });
  }
  const brief = async (title: string): Promise<void> =>
    print(
      (
        await engine.call("print", {
          command: "run",
          state: {},
          flags: [],
          format: "text",
          title,
          budgets: [],
        })
      ).text,
    );
  await brief(commandLine(kept.command));
  const baseline = await reading;
  if (!before || !baseline) return;
  await engine.call("setBaseline", await baseline.call("save"));
  await print("\n");
  await brief(`Since the run of ${new Date(before.started).toLocaleString("sv")}`);
}
