import { scopeIn, tableOf } from "../../viewer/specs.ts";
import { OVER_BUDGET, UsageError } from "../errors.ts";
import { shortNameOf } from "../input.ts";
import { type Command, limitOf, refuseTogether } from "../options.ts";
import { print } from "../output.ts";
import { readPair } from "../profile.ts";
import { tableLines } from "../table.ts";
import { aligned, jsonOf, linesOf, markdownOf, printableLines } from "../text.ts";
import { arrangementOf, pageOf, viewOf } from "../view.ts";

const ROWS_TO_READ = 20;

export const diff: Command = {
  usage: "BEFORE AFTER",
  summary: "Print what changed between two runs",
  details: [
    `Text and Markdown have ${ROWS_TO_READ} rows by default, JSON all of them.`,
    "The exit code is 1 past --max-increase, and 2 if a profile is unreadable or cut off.",
  ],
  options: [
    "max-increase",
    "json",
    "markdown",
    "section",
    "baseline-section",
    "metric",
    "by",
    "sort",
    "shares",
    "limit",
    "top",
    "fold-allocators",
    "no-fold-allocators",
    "format",
  ],

  async run(files, options) {
    const [before, after] = files;
    if (before === undefined || after === undefined || files.length > 2) {
      throw new UsageError("Name two profiles: the one before, and the one after.");
    }
    for (const name of ["markdown", "sort", "shares"] as const) refuseTogether(options, "json", name);
    const limit = limitOf(options);

    const { engine, baseline } = await readPair([after], {
      ...options,
      baseline: [before],
      needsWhole: true,
    });
    const { state, section } = await viewOf(engine, { ...options, view: "top" }, !options.json, baseline);
    const { against, facts, findings = [] } = section;
    const pair = { scope: scopeIn(state, section), against: against ?? { section: 0 } };
    const most = options["max-increase"];
    const budget = most === undefined ? undefined : await engine.call("budget", { ...pair, limit: most });
    // Before printing, since a reader that closes the pipe ends the process.
    if (budget?.passes === false) process.exitCode = OVER_BUDGET;

    if (options.json) {
      const changes = await engine.call("compare", { ...pair, by: state.by, limit });
      return print(jsonOf({ ...changes, findings, budget }));
    }
    const table = tableOf(state, section);
    const metric = section.metrics.find(({ value }) => value === section.metric)?.text ?? section.metric;
    const verdict = budget?.passes ? "Passed" : "Failed";
    if (options.markdown) {
      const request = { table, arrangement: arrangementOf(state), limit: limit ?? ROWS_TO_READ };
      const blocks = [
        [`### ${markdownOf(`${metric}: ${shortNameOf(before)} → ${shortNameOf(after)}`)}`],
        budget ? [`**${verdict}.** ${markdownOf(budget.text)}`] : [],
        [facts.map(({ label, value }) => `${label}: **${markdownOf(value)}**`).join(" · ")],
        findings.map(({ text }) => `- ${markdownOf(text)}`),
      ];
      const rows = await engine.call("export", { ...request, format: "markdown" });
      return print(`${paragraphsOf(blocks)}\n${printableLines(rows)}`);
    }
    await print(
      paragraphsOf([
        [`${metric}: ${before} → ${after}`],
        aligned(
          facts.map(({ label, value }) => [label, value]),
          "left",
        ),
        findings.map(({ text }) => `- ${text}`),
        tableLines(await pageOf(engine, table, state, limit ?? ROWS_TO_READ)),
        budget ? [`${verdict}. ${budget.text}`] : [],
      ]),
    );
  },
};

const paragraphsOf = (blocks: string[][]): string => blocks.map(linesOf).filter(Boolean).join("\n");
