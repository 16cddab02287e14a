// Writes dist/ from the sources and the built wasm. Usage: node www/build/bundle.js WASM [--dev]
/** @import { Rolldown } from "vite" */
import { createHash } from "node:crypto";
import { copyFile, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { build } from "vite";
import { common, forBrowsers, forScript } from "./common.js";
import { linkedCrates, noticesOf, packagesOf } from "./notices.js";
import { writeServiceWorker } from "./offline.js";
import { inRepository } from "./paths.js";
import { copyAssets, dropDefaultWasmUrl, keepAssetUrls } from "./plugins.js";

const { values, positionals } = parseArgs({ options: { dev: { type: "boolean" } }, allowPositionals: true });
const [wasm] = positionals;
if (!wasm) throw new Error("Name the built .wasm file, or run `cargo xtask build`.");
const minify = !values.dev;
const engineBuild = createHash("sha256")
  .update(await readFile(wasm))
  .digest("hex");

/**
 * Bundles one entry point into a script in dist/.
 * @param {{ entry: string, name: string, format: "es" | "iife", minify: boolean }} script
 */
function bundleScript({ entry, name, format, minify }) {
  return build({
    ...forScript,
    plugins: [dropDefaultWasmUrl(), keepAssetUrls()],
    build: {
      ...forBrowsers,
      lib: { entry: inRepository(entry), formats: [format], name: "proflens", fileName: () => name },
      emptyOutDir: false,
      minify,
      reportCompressedSize: false,
      // For an ES library Vite would leave the whitespace in, but docs pages load this file as it is.
      rolldownOptions: {
        external: [/^node:/],
        output: { chunkFileNames: "proflens-export.js", ...(minify && { minify }) },
      },
    },
  });
}

function bundleSite() {
  return build({
    ...common,
    root: inRepository("www/site"),
    base: "./",
    define: { ENGINE_BUILD: JSON.stringify(engineBuild) },
    plugins: [dropDefaultWasmUrl(), copyAssets()],
    build: {
      ...forBrowsers,
      outDir: inRepository("dist/site"),
      emptyOutDir: true,
      minify,
      reportCompressedSize: false,
      // A strict Content-Security-Policy refuses data: URLs.
      assetsInlineLimit: 0,
      modulePreload: { polyfill: false },
    },
  });
}

await rm(inRepository("dist"), { recursive: true, force: true });
await mkdir(inRepository("dist"));
await Promise.all([
  copyFile(wasm, inRepository("dist/proflens.wasm")),
  bundleScript({ entry: "www/engine/worker.ts", name: "proflens-worker.js", format: "iife", minify }),
  bundleScript({ entry: "www/viewer/index.ts", name: "proflens.js", format: "es", minify }),
  bundleScript({ entry: "www/engine/node.ts", name: "node.js", format: "es", minify: false }),
]);
// The site holds every npm package that the scripts do, and some of its own.
const { output } = /** @type {Rolldown.RolldownOutput} */ (await bundleSite());
const modules = output.flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
const notices = noticesOf([...linkedCrates(), ...packagesOf(modules)]);
for (const folder of ["dist", "dist/site"]) {
  await writeFile(inRepository(`${folder}/THIRD-PARTY-NOTICES.txt`), notices);
}
// Last, because it lists every file of the site.
await writeServiceWorker(inRepository("dist/site"));
