import { CHART_OPTIONS, chartOptions, drawChart } from "../common/chart.ts";
import { UsageError } from "../common/errors.ts";
import { STANDARD_STREAM } from "../common/input.ts";
import { type Command, engineFlags } from "../common/options.ts";
import { print, save } from "../common/output.ts";
import { answer, questionOf, trendBudgetOf } from "../common/report.ts";
import { readTrend, TREND } from "../common/runs.ts";
import { applyFlags } from "../common/view.ts";

export const trend: Command = {
  usage: "FILE...",
  summary: "Print how many runs changed, or what grows faster than its input",
  details: [
    "The runs keep their order, unless all names have a number after the same prefix: then they are sorted by it.",
    "One file's runs are its intervals or dumps.",
    "A file that cannot be read, or has lost data, is named and left out.",
    "--max-increase holds the last run to the one before, as diff does. It also exits with 2 if a run is left out.",
    "With --sizes it says what grows faster than the input. Sizes that do not rise keep the runs in the order given.",
  ],
  options: [
    "json",
    "markdown",
    "output",
    "sizes",
    "max-increase",
    "max-exponent",
    "allow-incomplete",
    "keep-order",
    "section",
    "metric",
    "limit",
    ...engineFlags("filter"),
    ...CHART_OPTIONS,
    "source",
    "format",
  ],

  async run(files, options) {
    const { output } = options;
    const [question, frame] = [questionOf("trend", options, trendBudgetOf(options)), chartOptions(options)];
    const idle = (
      output === STANDARD_STREAM ? (["json", "markdown", "limit"] as const) : output ? [] : CHART_OPTIONS
    ).find((name) => options[name]);
    if (idle) throw new UsageError(`--${idle} ${output ? "does not apply to the chart" : "needs -o"}.`);

    const read = await readTrend(files, options);
    const text = await answer(read, question, read.name);
    if (output) {
      const view = await applyFlags(read, { ...options, view: TREND, limit: undefined }, "chart");
      await save(output, [await drawChart(read.engine, view, frame, [read.name])], files);
    }
    if (output !== STANDARD_STREAM) await print(text);
  },
};
