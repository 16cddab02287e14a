// The entry of an exported file's script.
import { messageOf } from "../../engine/error.ts";
import { baseName } from "../../engine/paths.ts";
import { addedFile } from "../../viewer/input/added-files.ts";
import { IDS, type Manifest, REPORT_VERSION } from "../page.ts";
import { unpackAssets } from "./assets.ts";
import { partOf, unpackPart } from "./parts.ts";

const unpackFiles = (files: Manifest["files"]): Promise<File[]> =>
  Promise.all(files.map(async ({ name, element }) => new File([await unpackPart(element)], name)));

async function showReport(notice: Element): Promise<void> {
  const {
    version,
    files,
    baseline,
    named = [],
    sources = [],
    theme,
    ...options
  } = JSON.parse(partOf(IDS.manifest).text) as Manifest;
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
  // They stand for the binaries, which the file does not hold.
  const binaries = await Promise.all(named.map((element) => unpackPart(element)));
  const { load, startEngine } = await import("../../engine/load.ts");
  viewer.opener = {
    release: (engine) => engine.close(),
    load(platform, wanted, given = {}) {
      const saved = binaries[[source[0], before?.[0]].indexOf((wanted as File[])[0])];
      return saved && given.format === options.state.format
        ? startEngine(platform, saved.size, given, (engine) => engine.call("restoreIndex", saved))
        : load(platform, wanted, { ...given, binaries: [] });
    },
  };
  await viewer.load(source, { ...options, baseline: before, binaries });
  viewer.addFiles(
    sources.map(({ name, element }) => addedFile(name, () => unpackPart(element), baseName(name))),
  );
}

const notice = document.querySelector("[role=status]");
if (notice) {
  showReport(notice).catch((error: unknown) => {
    notice.textContent = `This report could not be opened. ${messageOf(error)}`;
  });
}
