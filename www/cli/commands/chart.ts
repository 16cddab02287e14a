import type { Theme } from "../../engine/generated/protocol.ts";
import { UsageError } from "../common/errors.ts";
import { STANDARD_STREAM } from "../common/input.ts";
import { choiceOf, type Command, integerOf, limitOf } from "../common/options.ts";
import { protectInputs, save } from "../common/output.ts";
import { readPair } from "../common/profile.ts";
import { printableLines } from "../common/text.ts";
import { BASELINE_OPTIONS, checkSort, tableOf, VIEW_OPTIONS, viewOf } from "../common/view.ts";

/** The viewer's default colours. */
const COLORS: Record<"light" | "dark", Omit<Theme, "font">> = {
  light: { background: [255, 255, 255], text: [27, 31, 39], muted: [91, 100, 114], accent: [31, 98, 208] },
  dark: { background: [20, 23, 28], text: [230, 233, 238], muted: [154, 164, 178], accent: [125, 177, 255] },
};

export const chart: Command = {
  usage: "FILE... -o chart.svg",
  summary: "Draw a view's chart as SVG",
  details: ["The view is the one that the profile opens in, or top if --by, --sort or --limit is given."],
  options: ["output", ...VIEW_OPTIONS, ...BASELINE_OPTIONS, "width", "height", "theme", "binary", "format"],

  async run(files, options) {
    const { output = STANDARD_STREAM } = options;
    if (/\.(png|jpe?g|gif|webp|pdf)$/i.test(output)) {
      throw new UsageError(`Charts are written as SVG, which ${output} would not be taken for.`);
    }
    const width = integerOf("width", options.width, 200, 16_000) ?? 900;
    const height = integerOf("height", options.height, 120, 16_000) ?? 420;
    const colors = COLORS[choiceOf("theme", options.theme, ["light", "dark"]) ?? "light"];
    const theme = { ...colors, font: "system-ui, sans-serif" };
    const top = limitOf(options);
    await protectInputs(output, [...files, ...(options.baseline ?? []), ...(options.binary ?? [])]);

    const { engine, baseline } = await readPair(files, options);
    const view = await viewOf(engine, options, true, baseline);
    await checkSort(engine, tableOf(view));
    const panel = view.screen.panels.find(({ chart }) => chart)?.id;
    if (!panel) throw new UsageError("This view has no chart. `proflens top` prints its table.");
    const svg = await engine.call("svg", { state: { ...view.state, top }, panel, width, height, theme });
    await save(output, [printableLines(svg)]);
  },
};
