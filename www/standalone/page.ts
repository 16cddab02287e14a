// The layout of an exported HTML file. docs/command-line.md describes it for other programs.
import type { ViewState } from "../engine/state.ts";

export const REPORT_VERSION = 1;

/** The elements that hold each part, by id. */
export const IDS = {
  manifest: "proflens-report",
  script: "proflens-script",
  worker: "proflens-worker",
  wasm: "proflens-wasm",
} as const;

/** The viewer as one module that can stand inside a script element. */
export interface Script {
  code: string;
  /** As a Content-Security-Policy names it. */
  hash: string;
}

/** What runs in the file. The worker and the wasm come from `pack`. */
export interface Program {
  script: Script;
  worker: string[];
  wasm: string[];
}

interface Description {
  name: string;
  state: ViewState;
  /** The author's, shown above the viewer. */
  title?: string;
  note?: string;
  /** Set if it is not to follow the reader's system. */
  theme?: "light" | "dark";
}

export interface Report extends Description {
  /** Each file's original bytes, from `pack`. */
  files: { name: string; packed: string[] }[];
  /** If binaries were added: the profile with their names, and then the baseline, as the file's own engine saves them. */
  named?: string[][];
  baseline?: Report["files"];
  /** Source files, named by their paths in the profile. */
  sources?: Report["files"];
}

export interface Manifest extends Description {
  version: number;
  files: { name: string; element: string }[];
  baseline?: Manifest["files"];
  sources?: Manifest["files"];
  named?: string[];
}

const STYLE = `
html, body { height: 100%; margin: 0; }
body { font: 15px / 1.5 system-ui, sans-serif; }
main { display: flex; flex-direction: column; height: 100%; }
main proflens-viewer { flex: 1 0 420px; height: auto; }
header { padding: 12px 16px; border-bottom: 1px solid #8884; overflow-wrap: anywhere; }
header h1 { margin: 0; font-size: 20px; }
header p { max-width: 100ch; max-height: 30vh; margin: 2px 0 0; overflow: auto; white-space: pre-wrap; }
main > h1 { position: absolute; clip-path: inset(50%); width: 1px; height: 1px; margin: 0; overflow: hidden; }
main > p { margin: 0; padding: 2em; }`;

/** Every source is the file itself or a blob made from it, so nothing can reach the network. */
const policy = (script: Script): string =>
  `default-src 'none'; script-src '${script.hash}' 'wasm-unsafe-eval' blob:; worker-src blob:; ` +
  "connect-src blob:; img-src blob: data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

const htmlText = (text: string): string =>
  text
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, "\uFFFD")
    .replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

const dataBlock = (id: string, packed: string[]): string[] => [
  `<script type="application/gzip;base64" id="${id}">\n`,
  ...packed,
  "\n</script>\n",
];

/** The whole file, in pieces to be written one after the other. */
export function assemblePage(
  { script, worker, wasm }: Program,
  { files, baseline, named, sources = [], ...description }: Report,
): string[] {
  const fileId = (index: number): string => `proflens-file-${index}`;
  const namedId = (index: number): string => `proflens-named-${index}`;
  const sourceId = (index: number): string => `proflens-source-${index}`;
  const manifest: Manifest = {
    version: REPORT_VERSION,
    ...description,
    files: files.map(({ name }, index) => ({ name, element: fileId(index) })),
    baseline: baseline?.map(({ name }, index) => ({ name, element: fileId(files.length + index) })),
    sources:
      sources.length > 0 ? sources.map(({ name }, index) => ({ name, element: sourceId(index) })) : undefined,
    named: named?.map((_, index) => namedId(index)),
  };
  const title = htmlText(description.title ?? description.name);
  const note = description.note?.split(/\r?\n/).map(htmlText).join("\n");
  const heading = `<h1>${title}</h1>${note ? `<p tabindex="0">${note}</p>` : ""}`;
  return [
    `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy(script)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="${description.theme ?? "light dark"}">
<title>${title} · proflens</title>
<link rel="icon" href="data:,">
<style>${STYLE}
</style>
</head>
<body>
<main>
${(description.title ?? note) ? `<header>${heading}</header>` : heading}
<p role="status">Opening ${title}… If this stays, the file is cut short or scripts are switched off here.</p>
</main>
<script type="application/json" id="${IDS.manifest}">${JSON.stringify(manifest).replaceAll("<", "\\u003c")}</script>
`,
    ...[...files, ...(baseline ?? [])].flatMap(({ packed }, index) => dataBlock(fileId(index), packed)),
    ...(named ?? []).flatMap((packed, index) => dataBlock(namedId(index), packed)),
    ...sources.flatMap(({ packed }, index) => dataBlock(sourceId(index), packed)),
    ...dataBlock(IDS.worker, worker),
    ...dataBlock(IDS.wasm, wasm),
    `<script type="module" id="${IDS.script}" data-hash="${script.hash}">${script.code}</script>\n`,
    "</body>\n</html>\n",
  ];
}
