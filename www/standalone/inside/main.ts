// The entry of an exported file's script.
import { messageOf } from "../../engine/error.ts";
import { IDS, type Manifest, REPORT_VERSION } from "../page.ts";
import { unpackAssets } from "./assets.ts";
import { partOf, unpackPart } from "./parts.ts";

const unpackFiles = (files: Manifest["files"]): Promise<File[]> =>
  Promise.all(files.map(async ({ name, element }) => new File([await unpackPart(element)], name)));

async function showReport(notice: Element): Promise<void> {
  const { version, files, baseline, theme, ...options } = JSON.parse(partOf(IDS.manifest).text) as Manifest;
  if (version !== REPORT_VERSION) throw new Error(`Its version, ${version}, is not known to this viewer.`);
  const [source, before] = await Promise.all([
    unpackFiles(files),
    baseline && unpackFiles(baseline),
    unpackAssets(),
  ]);
  await import("../../viewer/index.ts");
  const viewer = document.createElement("proflens-viewer");
  viewer.setAttribute("layout", "full");
  if (theme) viewer.theme = theme;
  notice.replaceWith(viewer);
  await viewer.load(source, { ...options, baseline: before });
}

const notice = document.querySelector("[role=status]");
if (notice) {
  showReport(notice).catch((error: unknown) => {
    notice.textContent = `This report could not be opened. ${messageOf(error)}`;
  });
}
