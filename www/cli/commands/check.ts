import { UsageError } from "../common/errors.ts";
import { type Command, engineFlags } from "../common/options.ts";
import { readWithBaseline } from "../common/profile.ts";
import { budgetOf, questionOf, refusalOf, report } from "../common/report.ts";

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
    "markdown",
    "section",
    ...engineFlags("filter"),
    "binary",
    "format",
  ],

  async run(files, options) {
    const budgets = (options.max ?? []).map((text) => budgetOf(options, ...splitBudget(text)));
    if (budgets.length === 0) throw new UsageError("Give a budget, such as --max heap=200MiB.");
    const question = questionOf("check", options, budgets);
    await report(await readWithBaseline(files, { ...options, refuses: refusalOf(options) }), question, "");
  },
};
