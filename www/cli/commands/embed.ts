import { basename } from "node:path";
import { naturally } from "../../engine/runs.ts";
import { chartOptions, drawChart } from "../common/chart.ts";
import { UsageError } from "../common/errors.ts";
import { STANDARD_STREAM, titleOf } from "../common/input.ts";
import { type Command, limitOf } from "../common/options.ts";
import { protectInputs, save } from "../common/output.ts";
import { readView } from "../common/runs.ts";

/** The element's own, and about the text column of a docs page. */
const SIZE = { width: "720", height: "320" };
const COLOR = /\b(fill|stroke)="(#[0-9a-f]{6})"/g;

export const embed: Command = {
  usage: "FILE",
  summary: "Print the element for a docs page, with its chart inside",
  details: [
    "The chart shows at once, in the page's theme. The engine is fetched when the reader points at it.",
    "Put the profile beside the page, or say where it is with --base.",
  ],
  options: ["output", "base", "view", "section", "metric", "top", "baseline", "width", "height", "format"],

  async run(files, given) {
    const options = { ...SIZE, ...given };
    const { output = STANDARD_STREAM, baseline = [], base = "" } = options;
    const [light, dark] = [chartOptions(options), chartOptions({ ...options, theme: "dark" })];
    const isTrend = options.view === "trend" && files.length > 1;
    if ([...files, ...baseline].includes(STANDARD_STREAM))
      throw new UsageError("A page fetches its profile, so name a file.");
    if ((files.length > 1 && !isTrend) || baseline.length > 1)
      throw new UsageError("An element shows one file, or several with --view trend.");
    await protectInputs(output, [...files, ...baseline]);

    const top = limitOf(options);
    const { engine, view } = await readView(files, options);
    const shown = { ...view, state: { ...view.state, top } };
    const names = [files, baseline].map(titleOf);
    const draw = (frame: typeof light): Promise<string> =>
      drawChart(engine, shown, { ...frame, isCropped: true }, names);
    const picture = inBothThemes(await draw(light), await draw(dark));

    const addressOf = (path: string): string =>
      base.replace(/([^/])$/, "$1/") + encodeURIComponent(basename(path));
    const attributes = {
      [isTrend ? "trend" : "src"]: files.toSorted(naturally).map(addressOf).join(" "),
      baseline: baseline.map(addressOf)[0],
      view: view.screen.view,
      section: options.section,
      metric: options.metric,
      top,
      format: options.format,
      loading: "interaction",
      style: `display: block; height: ${light.height}px; margin: 1em 0`,
    };
    const written = Object.entries(attributes).flatMap(([name, value]) =>
      value === undefined
        ? []
        : `${name}="${String(value).replace(/[&"<>]/g, (it) => `&#${it.charCodeAt(0)};`)}"`,
    );
    // Markdown leaves a `div` alone up to the first blank line.
    await save(output, [
      `<div>\n<proflens-viewer ${written.join(" ")}>\n${picture}</proflens-viewer>\n</div>\n`,
    ]);
  },
};

/** The two drawings differ only in their colours. A browser without `light-dark()` keeps the light ones. */
function inBothThemes(light: string, dark: string): string {
  const darkColors = [...dark.matchAll(COLOR)].map((match) => match[2]);
  let at = 0;
  return light
    .replace(
      COLOR,
      (attribute, name: string, color: string) =>
        `${attribute} style="${name}:light-dark(${color},${darkColors[at++]})"`,
    )
    .replace("<svg ", '<svg style="max-width: 100%; max-height: 100%; height: auto" ');
}
