import type { Connection } from "../../engine/connection.ts";
import type { Applied, DrawRequest, Theme } from "../../engine/generated/protocol.ts";
import { UsageError } from "./errors.ts";
import { choiceOf, integerOf, type Options } from "./options.ts";
import { printableLines } from "./text.ts";

export const CHART_OPTIONS = ["width", "height", "theme"] as const;

/** The viewer's default colours. */
const COLORS: Record<"light" | "dark", Omit<Theme, "font">> = {
  light: { background: [255, 255, 255], text: [27, 31, 39], muted: [91, 100, 114], accent: [31, 98, 208] },
  dark: { background: [20, 23, 28], text: [230, 233, 238], muted: [154, 164, 178], accent: [125, 177, 255] },
};

type Frame = Pick<DrawRequest, "width" | "height" | "theme" | "isCropped">;

export function chartOptions(options: Options): Frame {
  if (/\.(png|jpe?g|gif|webp|pdf)$/i.test(options.output ?? "")) {
    throw new UsageError(`Charts are written as SVG, which ${options.output} would not be taken for.`);
  }
  const colors = COLORS[choiceOf("theme", options.theme, ["light", "dark"]) ?? "light"];
  return {
    width: integerOf("width", options.width, 200, 16_000) ?? 900,
    height: integerOf("height", options.height, 120, 16_000) ?? 420,
    theme: { ...colors, font: "system-ui, sans-serif" },
  };
}

/** `names` are those of the profile's files and of the baseline's. */
export async function drawChart(
  engine: Connection,
  { state, panel }: Applied,
  frame: Frame,
  names: string[],
): Promise<string> {
  return printableLines(await engine.call("svg", { state, panel, names, ...frame }));
}
