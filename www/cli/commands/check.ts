import { UsageError } from "../common/errors.ts";
import { type Command, engineFlags, integerOf } from "../common/options.ts";
import { print } from "../common/output.ts";
import { readProfile } from "../common/profile.ts";
import { jsonOf, linesOf } from "../common/text.ts";
import { heldOf, refusalOf, setExitCode, verdictLines } from "../common/verdict.ts";

function splitBudget(text: string): [metric: string, limit: string] {
  const at = text.lastIndexOf("=");
  if (at < 1) throw new UsageError(`--max takes a metric and a limit, such as heap=200MiB, not "${text}".`);
  return [text.slice(0, at), text.slice(at + 1)];
}

export const check: Command = {
  usage: "FILE... --max NAME=LIMIT",
  summary: "Hold the profile's totals, or one function, to a budget",
  details: [
    "Without --section, each run or other section that has the metric is held to the limit.",
    "A heap is held to its true maximum, which may be above the marked peak.",
    "--function takes a whole name, with or without its parameters, and counts its self cost.",
    "The exit code is 1 over budget, and 2 if the profile cannot tell: it may be over by what was not measured.",
  ],
  options: [
    "max",
    "function",
    "inclusive",
    "allow-incomplete",
    "json",
    "section",
    ...engineFlags(({ compares }) => compares),
    "binary",
    "format",
  ],

  async run(files, options) {
    const wanted = (options.max ?? []).map(splitBudget);
    if (wanted.length === 0) throw new UsageError("Give a budget, such as --max heap=200MiB.");

    const engine = await readProfile(files, { ...options, refuses: refusalOf(options) });
    const { sections } = await engine.call("overview");
    const section = integerOf("section", options.section, 0, sections.length - 1);
    const held = await heldOf(engine, options, section);
    const budgets = [];
    for (const [metric, limit] of wanted) {
      budgets.push({ metric, ...(await engine.call("budget", { ...held, section, metric, limit })) });
    }
    const passes = budgets.every((budget) => budget.passes);
    setExitCode(budgets);
    await print(options.json ? jsonOf({ passes, budgets }) : linesOf(budgets.flatMap(verdictLines)));
  },
};
