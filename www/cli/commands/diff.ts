import type { Budget } from "../../engine/generated/protocol.ts";
import { scopeIn, tableOf } from "../../viewer/specs.ts";
import { OVER_BUDGET, UsageError } from "../errors.ts";
import { shortNameOf } from "../input.ts";
import { type Command, limitOf, type Options, refuseTogether } from "../options.ts";
import { print } from "../output.ts";
import { readPair } from "../profile.ts";
import { tableLines } from "../table.ts";
import { aligned, jsonOf, linesOf, markdownOf, printableLines } from "../text.ts";
import { verdictLines, verdictOf } from "../verdict.ts";
import { arrangementOf, pageOf, sectionsOf, viewOf } from "../view.ts";

const ROWS_TO_READ = 20;

/** The sections whose rows are listed: the first pair that fails. JSON is always about the first section. */
function listedSections(budget: Budget | undefined, { json }: Options): Options {
  const sections = budget?.sections ?? [];
  const paired = json
    ? []
    : sections.filter((each) => each.section !== null && each.baselineSection !== null);
  const listed = paired.find(({ passes }) => !passes) ?? paired[0] ?? sections[0];
  if (!listed) return {};
  return { section: listed.section?.toString(), "baseline-section": listed.baselineSection?.toString() };
}

export const diff: Command = {
  usage: "BEFORE AFTER",
  summary: "Print what changed between two runs",
  details: [
    `Text and Markdown have ${ROWS_TO_READ} rows by default, JSON all of them.`,
    "Without --section, --max-increase holds each run or other section to its counterpart.",
    "The exit code is 1 past --max-increase, and 2 if a profile is unreadable or cut off.",
    "With --max-increase it is also 2 if a profile has lost data in any other way.",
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

    const most = options["max-increase"];

    const { engine, baseline } = await readPair([after], {
      ...options,
      baseline: [before],
      refuses: most === undefined ? "truncated" : "lostData",
    });
    const budget =
      most === undefined
        ? undefined
        : await engine.call("budget", {
            ...(await sectionsOf(engine, options, baseline)),
            metric: options.metric,
            limit: most,
          });
    const listed = listedSections(budget, options);
    const { state, section } = await viewOf(
      engine,
      { ...options, ...listed, view: "top" },
      !options.json,
      baseline,
    );
    const { against, facts, findings = [] } = section;
    const pair = { scope: scopeIn(state, section), against: against ?? { section: 0 } };
    // Before printing, since a reader that closes the pipe ends the process.
    if (budget?.passes === false) process.exitCode = OVER_BUDGET;

    if (options.json) {
      const changes = await engine.call("compare", { ...pair, by: state.by, limit });
      return print(jsonOf({ ...changes, findings, budget }));
    }
    const table = tableOf(state, section);
    const metric = section.metrics.find(({ value }) => value === section.metric)?.text ?? section.metric;
    const which = budget?.sections ? `, section ${pair.against.section} → ${state.section}` : "";
    const verdicts = budget ? verdictLines(budget) : [];
    if (options.markdown) {
      const request = { table, arrangement: arrangementOf(state), limit: limit ?? ROWS_TO_READ };
      const blocks = [
        [`### ${markdownOf(`${metric}: ${shortNameOf(before)} → ${shortNameOf(after)}${which}`)}`],
        budget ? [`**${verdictOf(budget)}.** ${markdownOf(budget.text)}`] : [],
        verdicts.length > 1 ? verdicts.map((line) => `- ${markdownOf(line)}`) : [],
        [facts.map(({ label, value }) => `${label}: **${markdownOf(value)}**`).join(" · ")],
        findings.map(({ text }) => `- ${markdownOf(text)}`),
      ];
      const rows = await engine.call("export", { ...request, format: "markdown" });
      return print(`${paragraphsOf(blocks)}\n${printableLines(rows)}`);
    }
    await print(
      paragraphsOf([
        [`${metric}: ${before} → ${after}${which}`],
        aligned(
          facts.map(({ label, value }) => [label, value]),
          "left",
        ),
        findings.map(({ text }) => `- ${text}`),
        tableLines(await pageOf(engine, table, state, limit ?? ROWS_TO_READ)),
        verdicts,
      ]),
    );
  },
};

const paragraphsOf = (blocks: string[][]): string => blocks.map(linesOf).filter(Boolean).join("\n");
