import { type TemplateResult } from "lit";
import type { DrawRequest, PageRequest } from "../../engine/generated/protocol.ts";
import { shownName } from "../input/requests.ts";
import type { ViewContext } from "./view-context.ts";
import { menu, menuItem } from "./menu.ts";

/** Sharp in a document, whatever this screen is. */
const PNG_PIXEL_RATIO = 2;
const RANKING_SIZE = { width: 900, height: 600 };
const TABLE_FORMATS = [
  { format: "csv", text: "CSV", extension: "csv", type: "text/csv" },
  { format: "json", text: "JSON", extension: "json", type: "application/json" },
  { format: "markdown", text: "Markdown", extension: "md", type: "text/markdown" },
] as const;

/** Downloads what `make` gives, under the profile's name. */
function saveAs(context: ViewContext, ending: string, make: () => Promise<Blob>): void {
  const save = (blob: Blob): void => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(blob);
    link.download = `${context.origin.name.replace(/[^\p{L}\p{N}._-]+/gu, "-").replace(/^[-.]+|-+$/g, "") || "profile"}${ending}`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  };
  make().then(save).catch(context.fail);
}

export const download = (
  context: ViewContext,
  text: string,
  ending: string,
  make: () => Promise<Blob>,
): TemplateResult => menuItem(text, () => saveAs(context, ending, make));

export const textBlob = async (text: Promise<string>, type: string): Promise<Blob> =>
  new Blob([await text], { type });

function pictureItems(context: ViewContext, kind: string, drawing: () => DrawRequest): TemplateResult[] {
  const { origin } = context;
  const request = (): DrawRequest => ({
    ...drawing(),
    names: [shownName(origin), origin.baseline?.name ?? ""],
  });
  const png = async (): Promise<Blob> => {
    const { bitmap } = await context.engine.call("draw", { ...request(), framed: true }, PNG_PIXEL_RATIO);
    const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
    canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
    return canvas.convertToBlob();
  };
  const svg = (): Promise<Blob> => textBlob(context.engine.call("svg", request()), "image/svg+xml");
  return [download(context, "PNG", `-${kind}.png`, png), download(context, "SVG", `-${kind}.svg`, svg)];
}

export const chartExports = (id: string, ...picture: Parameters<typeof pictureItems>): TemplateResult =>
  menu(id, "Export", "Export the chart", pictureItems(...picture));

export function tableExports(
  id: string,
  context: ViewContext,
  name: string,
  request: () => PageRequest,
  chart?: string,
): TemplateResult {
  const items = TABLE_FORMATS.map(({ format, text, extension, type }) =>
    download(context, text, `-${name}.${extension}`, () =>
      textBlob(context.engine.call("export", { ...request(), format }), type),
    ),
  );
  const { state, theme } = context;
  if (chart)
    items.push(...pictureItems(context, chart, () => ({ state, panel: chart, theme, ...RANKING_SIZE })));
  return menu(id, "Export", "Export the table", items);
}
