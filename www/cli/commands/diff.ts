import type { Budget } from "../../engine/generated/protocol.ts";
import { UsageError } from "../common/errors.ts";
import { shortNamesOf } from "../common/input.ts";
import { markdownOf, paragraphsOf } from "../common/markdown.ts";
import { type Command, engineFlags, limitOf, type Options, refuseTogether } from "../common/options.ts";
import { print } from "../common/output.ts";
import { readPair } from "../common/profile.ts";
import { tableLines } from "../common/table.ts";
import { aligned, jsonOf, printableLines } from "../common/text.ts";
import { heldOf, increaseOf, refusalOf, setExitCode, verdictLines, verdictOf } from "../common/verdict.ts";
import { pageOf, requestOf, ROWS_TO_READ, sectionsOf, tableOf, type View, viewOf } from "../common/view.ts";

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
    "by",
    "sort",
    "shares",
    "limit",
    "top",
    ...engineFlags(({ compares }) => compares),
    "binary",
    "format",
  ],

  async run(files, options) {
    const [before, after] = files;
    if (before === undefined || after === undefined || files.length > 2) {
      throw new UsageError("Name two profiles: the one before, and the one after.");
    }
    for (const name of ["markdown", "sort", "shares"] as const) refuseTogether(options, "json", name);
    const limit = limitOf(options);

    const most = increaseOf(options);

    const { engine, baseline } = await readPair([after], {
      ...options,
      baseline: [before],
      refuses: most === undefined ? "truncated" : refusalOf(options),
    });
    const sections = await sectionsOf(engine, options, baseline);
    const budget =
      most === undefined
        ? undefined
        : await engine.call("budget", {
            ...sections,
            ...(await heldOf(engine, options, sections.section)),
            metric: options.metric,
            limit: most,
          });
    const listed = listedSections(budget, options);
    const open = (view: string): Promise<View> =>
      viewOf(engine, { ...options, ...listed, view, function: undefined }, !options.json, baseline);
    const rows = await open("top");
    // Two peaks can be different moments, so heaps are ranked over the whole run.
    const isByRun =
      rows.section.views.some(({ value }) => value === "sites") &&
      !(options.json ?? options.by ?? options.sort);
    const view = isByRun ? await open("sites") : rows;
    const { state, screen, section } = view;
    const { facts, findings = [] } = section;
    const pair = { scope: screen.scope, against: screen.against ?? { section: 0 } };
    if (budget) setExitCode([budget]);

    if (options.json) {
      const changes = await engine.call("compare", { ...pair, by: state.by, limit });
      return print(jsonOf({ ...changes, findings, budget }));
    }
    const table = tableOf(view);
    const metric = section.metrics.find(({ value }) => value === section.metric)?.text ?? section.metric;
    const which = budget?.sections ? `, section ${pair.against.section} → ${state.section}` : "";
    const verdicts = budget ? verdictLines(budget) : [];
    if (options.markdown) {
      const markdown = markdownOf(engine);
      const paragraphs = [
        await markdown.heading(`${metric}: ${files.map(shortNamesOf(files)).join(" → ")}${which}`),
        budget ? [`**${verdictOf(budget)}.** ${await markdown.text(budget.text)}`] : [],
        await markdown.list(verdicts.length > 1 ? verdicts : []),
        await markdown.facts(facts),
        await markdown.list(findings.map(({ text }) => text)),
      ];
      const exported = await engine.call("export", { ...requestOf(table, limit), format: "markdown" });
      return print(`${paragraphsOf(paragraphs)}\n${printableLines(exported)}`);
    }
    await print(
      paragraphsOf([
        [`${metric}: ${before} → ${after}${which}`],
        aligned(
          facts.map(({ label, value }) => [label, value]),
          "left",
        ),
        findings.map(({ text }) => `- ${text}`),
        tableLines(await pageOf(engine, table, limit)),
        verdicts,
      ]),
    );
  },
};
