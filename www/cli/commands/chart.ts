import { CHART_OPTIONS, chartOptions, drawChart } from "../common/chart.ts";
import { STANDARD_STREAM, titleOf } from "../common/input.ts";
import type { Command } from "../common/options.ts";
import { save } from "../common/output.ts";
import { readView } from "../common/runs.ts";
import { applyFlags, BASELINE_OPTIONS, VIEW_OPTIONS } from "../common/view.ts";

export const chart: Command = {
  usage: "FILE... -o chart.svg",
  summary: "Draw a view's chart as SVG",
  details: ["The view is the one that the profile opens in, or top if --by, --sort or --limit is given."],
  options: ["output", ...VIEW_OPTIONS, ...BASELINE_OPTIONS, ...CHART_OPTIONS, "binary", "format"],

  async run(files, options) {
    const { output = STANDARD_STREAM, baseline = [] } = options;
    const frame = chartOptions(options);
    const read = await readView(files, options);
    const names = [titleOf(files, baseline), titleOf(baseline, files)];
    const svg = await drawChart(read.engine, await applyFlags(read, options, "chart"), frame, names);
    await save(output, [svg], [...files, ...baseline, ...(options.binary ?? [])]);
  },
};
