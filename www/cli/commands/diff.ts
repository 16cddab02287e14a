import { UsageError } from "../common/errors.ts";
import { shortNamesOf } from "../common/input.ts";
import { type Command, engineFlags } from "../common/options.ts";
import { readWithBaseline } from "../common/profile.ts";
import { increaseOf, questionOf, refusalOf, report } from "../common/report.ts";

export const diff: Command = {
  usage: "BEFORE AFTER",
  summary: "Print what changed between two runs",
  details: [
    "Text and Markdown have 20 rows by default, JSON all of them.",
    "Without --section, --max-increase holds each run or other section to its counterpart.",
    "With --function it holds that function's self cost. A name that neither run has exits with 2.",
    "The exit code is 1 past --max-increase, and 2 if a profile is unreadable or cut off.",
    "With --max-increase it is also 2 if the increase may be over by what was not measured.",
  ],
  options: [
    "max-increase",
    "function",
    "inclusive",
    "allow-incomplete",
    "json",
    "markdown",
    "section",
    "baseline-section",
    "metric",
    "view",
    "by",
    "sort",
    "shares",
    "limit",
    "top",
    ...engineFlags("filter"),
    "binary",
    "source",
    "format",
  ],

  async run(files, options) {
    const [before, after] = files;
    if (before === undefined || after === undefined || files.length > 2) {
      throw new UsageError("Name two profiles: the one before, and the one after.");
    }
    const question = questionOf("diff", options, increaseOf(options));
    const refuses = question.budgets.length > 0 ? refusalOf(options) : "truncated";
    const read = await readWithBaseline([after], { ...options, baseline: [before], refuses });
    await report(read, question, (options.markdown ? files.map(shortNamesOf(files)) : files).join(" → "));
  },
};
