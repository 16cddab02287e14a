import { CHART_OPTIONS, chartOptions, drawChart } from "../common/chart.ts";
import { markdownOf, paragraphsOf } from "../common/markdown.ts";
import { type Command, ALL_ROWS, engineFlags, limitOf, refuseTogether } from "../common/options.ts";
import { print, save } from "../common/output.ts";
import { readTrend } from "../common/runs.ts";
import { tableLines } from "../common/table.ts";
import { aligned, jsonOf, printableLines } from "../common/text.ts";
import { increaseOf, setExitCode, verdictLines, verdictOf } from "../common/verdict.ts";
import { pageOf, requestOf, tableOf } from "../common/view.ts";

const FUNCTIONS_TO_READ = 10;

export const trend: Command = {
  usage: "FILE...",
  summary: "Print how many runs changed, and where",
  details: [
    "The runs keep their order, unless all names have a number after the same prefix: then they are sorted by it.",
    "One file's runs are its intervals or dumps.",
    "A file that cannot be read, or has lost data, is named and left out.",
    "--max-increase holds the last run to the one before, as diff does. It also exits with 2 if a run is left out.",
  ],
  options: [
    "json",
    "markdown",
    "output",
    "max-increase",
    "allow-incomplete",
    "keep-order",
    "section",
    "metric",
    "limit",
    ...engineFlags(({ compares }) => compares),
    ...CHART_OPTIONS,
    "format",
  ],

  async run(files, options) {
    refuseTogether(options, "json", "markdown");
    const { output, metric } = options;
    const most = increaseOf(options);
    const [limit, frame] = [limitOf(options), chartOptions(options)];

    const { engine, view, name } = await readTrend(files, options);
    const { scope } = view.screen;
    const section = options.section === undefined ? undefined : scope.section;
    const held = { section, metric, filter: scope.filter, allowIncomplete: !!options["allow-incomplete"] };
    const budget =
      most === undefined ? undefined : await engine.call("trendBudget", { ...held, limit: most });
    if (budget) setExitCode([budget]);
    if (output) await save(output, [await drawChart(engine, view, frame, [name])], files);
    if (output === "-") return;

    if (options.json) return print(jsonOf({ ...(await engine.call("trend", { scope, limit })), budget }));
    const { facts, findings = [], metrics } = view.section;
    const title = `${metrics.find(({ value }) => value === (metric ?? view.section.metric))?.text}: ${name}`;
    const tables = [
      [tableOf(view, "runs"), ALL_ROWS],
      [tableOf(view, "trendRows"), limit ?? FUNCTIONS_TO_READ],
    ] as const;
    if (options.markdown) {
      const markdown = markdownOf(engine);
      const paragraphs = [
        await markdown.heading(title),
        budget ? [`**${verdictOf(budget)}.** ${await markdown.text(budget.text)}`] : [],
        await markdown.list(budget?.sections ? verdictLines(budget) : []),
        await markdown.facts(facts),
        await markdown.list(findings.map(({ text }) => text)),
      ];
      await print(paragraphsOf(paragraphs));
      for (const [table, rows] of tables) {
        const exported = await engine.call("export", { ...requestOf(table, rows), format: "markdown" });
        await print(`\n${printableLines(exported)}`);
      }
      return;
    }
    const pages = await Promise.all(tables.map(([table, rows]) => pageOf(engine, table, rows)));
    await print(
      paragraphsOf([
        [title],
        aligned(
          facts.map(({ label, value }) => [label, value]),
          "left",
        ),
        findings.map(({ text }) => `- ${text}`),
        ...pages.map(tableLines),
        budget ? verdictLines(budget) : [],
      ]),
    );
  },
};
