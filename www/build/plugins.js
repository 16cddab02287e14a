/** @import { Plugin } from "vite" */

const ASSETS_MODULE = /\/www\/engine\/assets\.ts$/;
const ASSET_URL = /new URL\("\.\/([\w.-]+)", import\.meta\.url\)/g;

/**
 * A plugin that edits the modules whose paths match, before Vite reads them.
 * @type {(name: string, id: RegExp, handler: (code: string) => string) => Plugin}
 */
const editing = (name, id, handler) => ({ name, enforce: "pre", transform: { filter: { id }, handler } });

/**
 * Keeps `new URL("./asset", import.meta.url)` word for word, because a user's bundler finds our assets by that
 * pattern. A placeholder hides each from Vite and the minifier.
 * @returns {Plugin}
 */
export function keepAssetUrls() {
  /** @type {string[]} */
  const hidden = [];
  return {
    ...editing("keep-asset-urls", ASSETS_MODULE, (code) =>
      code.replace(ASSET_URL, (url) => `(__ASSET_URL_${hidden.push(url) - 1}__)`),
    ),
    generateBundle(_options, bundle) {
      for (const file of Object.values(bundle)) {
        if (file.type !== "chunk") continue;
        file.code = file.code.replace(/__ASSET_URL_(\d+)__/g, (_, index) => `(${hidden[Number(index)]})`);
      }
    },
  };
}

/** Points the same URLs at the files in dist/, so that Vite gives the site content-hashed copies. */
export const copyAssets = editing("copy-assets", ASSETS_MODULE, (code) =>
  code.replace(ASSET_URL, 'new URL("../../dist/$1", import.meta.url)'),
);

/** Removes wasm-bindgen's fallback URL, which would bundle the module a second time. The engine always passes one. */
export const dropDefaultWasmUrl = editing(
  "drop-default-wasm-url",
  /\/www\/engine\/generated\/.*\.js$/,
  (code) => code.replace(/new URL\(['"][\w-]+\.wasm['"], import\.meta\.url\)/g, "undefined"),
);

/** The chunk that begins with a link's files. */
export const EARLY_CHUNK = { name: "hosted", test: /\/www\/site\/links\/hosted\.ts$/ };

/**
 * Vite writes the scripts' tags anew. The early chunk must run as soon as it has come, and without `blocking` a link would
 * paint the start screen first.
 * @type {Plugin}
 */
export const orderScripts = {
  name: "order-scripts",
  transformIndexHtml(page) {
    const early = new RegExp(
      `<link rel="modulepreload" crossorigin href="([^"]*/${EARLY_CHUNK.name}-[^"]*)">`,
    );
    const [tag, address] = early.exec(page) ?? [];
    if (!tag) throw new Error("The page has no early chunk.");
    return page
      .replace(tag, "")
      .replace('<script type="module"', '$& blocking="render"')
      .replace("<title>", `<script type="module" async crossorigin src="${address}"></script>\n    $&`);
  },
};
