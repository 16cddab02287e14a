import { chartOptions, drawChart } from "../common/chart.ts";
import { UsageError } from "../common/errors.ts";
import { type Bytes, chunksOf, shortNamesOf, STANDARD_STREAM, titleOf } from "../common/input.ts";
import type { Command } from "../common/options.ts";
import { save, tell } from "../common/output.ts";
import { areRuns, readView } from "../common/runs.ts";
import { applyFlags } from "../common/view.ts";

/** The element's own, and about the text column of a docs page. */
const SIZE = { width: "720", height: "320" };
/** A phone gets a picture of its own, since a wide one's text shrinks with it. The viewer's styles choose. */
const PHONE = { width: 340, below: 540 };
/** Each shape is a line of the SVG, with one colour. */
const SHAPE = /^(<[^>]* (fill|stroke)=")(#[0-9a-f]{6})(".*)$/gm;
/** What MDX, which reads Markdown inside tags, or a template would act on. `a_b` and `a::b` are safe. */
const MARKUP = /[{}*`~$[\]\\|@]|(?<![a-z\d])_|_(?![a-z\d])|(?<!:):(?!:)/gi;
const IN_ATTRIBUTE = /[&"<>{}]/g;

const escaped = (text: string, unsafe: RegExp): string =>
  text.replace(unsafe, (character) => `&#${character.charCodeAt(0)};`);

export const embed: Command = {
  usage: "FILE",
  summary: "Print the element for a docs page, with its chart inside",
  details: [
    "The chart shows at once, in the page's theme. The engine is fetched when the reader points at it.",
    "Put the profile beside the page, or say where it is with --base.",
  ],
  options: [
    "output",
    "base",
    "view",
    "section",
    "metric",
    "top",
    "sizes",
    "baseline",
    "width",
    "height",
    "format",
  ],

  async run(files, given) {
    const options = { ...SIZE, ...given };
    const { output = STANDARD_STREAM, baseline = [], base = "" } = options;
    const [light, dark] = [chartOptions(options), chartOptions({ ...options, theme: "dark" })];
    const isTrend = areRuns(files, options);
    if ([...files, ...baseline].includes(STANDARD_STREAM))
      throw new UsageError("A page fetches its profile, so name a file.");
    if ((files.length > 1 && !isTrend) || baseline.length > 1)
      throw new UsageError("An element shows one file, or several with --view trend.");

    // A trend's runs are read in their order.
    const runs: string[] = [];
    async function* read(path: string): AsyncGenerator<Bytes> {
      runs.push(path);
      yield* chunksOf(path);
    }
    const profile = await readView(files, { ...options, read });
    const [{ engine }, shown] = [profile, await applyFlags(profile, options, "first")];
    const names = [titleOf(files, baseline), titleOf(baseline, files)];
    const pictureAt = async (width: number, attributes: string): Promise<string> => {
      const draw = (frame: typeof light): Promise<string> =>
        drawChart(engine, shown, { ...frame, width, isCropped: true }, names);
      return forPage(inBothThemes(await draw(light), await draw(dark)), width, light.height, attributes);
    };
    const pictures =
      light.width < PHONE.below
        ? await pictureAt(light.width, 'display="block"')
        : (await pictureAt(light.width, 'display="block" data-fits="wide"')) +
          (await pictureAt(PHONE.width, 'display="none" data-fits="phone"'));

    const inputs = [...runs, ...baseline];
    const nameOf = shortNamesOf(inputs);
    // The user's own braces stay, as in `{{ site.baseurl }}`.
    const folder = escaped(base.replace(/([^/])$/, "$1/"), /[&"<>]/g);
    const addressOf = (path: string): string =>
      folder + encodeURIComponent(nameOf(path)).replaceAll("%2F", "/");
    const attributes = {
      [isTrend ? "trend" : "src"]: runs.map(addressOf).join(" "),
      baseline: baseline.map(addressOf)[0],
      view: (await engine.call("screen", shown.state)).view,
      section: options.section,
      metric: options.metric && escaped(options.metric, IN_ATTRIBUTE),
      top: shown.state.top,
      sizes: shown.state.sizes,
      format: options.format,
      loading: "interaction",
      height: light.height,
    };
    const written = Object.entries(attributes).flatMap(([name, value]) =>
      value === undefined ? [] : `${name}="${value}"`,
    );
    // Nothing has a `style`, which React takes only as an object. Markdown leaves a `p` alone up to a blank line.
    const element = `<proflens-viewer ${written.join(" ")}>\n${pictures}</proflens-viewer>`;
    await save(output, [`<p>\n${element}\n</p>\n`], inputs);
    if (inputs.some((path) => nameOf(path).includes("/")))
      tell(`Two files have one name, so the page fetches them as: ${inputs.map(addressOf).join(", ")}`);
  },
};

/** The two drawings differ only in their colours. A browser without `light-dark()` inherits the light ones. */
function inBothThemes(light: string, dark: string): string {
  const darkColors = [...dark.matchAll(SHAPE)].map((match) => match[3]);
  let at = 0;
  return light.replace(
    SHAPE,
    (_, start: string, name: string, color: string, end: string) =>
      `<g ${name}="${color}">${start}light-dark(${color},${darkColors[at++]})${end}</g>`,
  );
}

/** Keeps its text as text, and centres it in a box that holds the element's room until the script has run. */
function forPage(svg: string, width: number, height: number, attributes: string): string {
  const picture = svg
    .replace(/(?<=>)[^<\n]+/g, (text) => escaped(text, MARKUP))
    .replace(/ width="\d+" height="\d+"/, "");
  const box = `width="100%" height="${height}" viewBox="0 0 ${width} ${height}" role="none" ${attributes}`;
  return `<svg ${box}>\n${picture}</svg>\n`;
}
