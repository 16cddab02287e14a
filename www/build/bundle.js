// Writes dist/ from the sources and the built wasm. Usage: node www/build/bundle.js WASM [--dev]
/** @import { Rolldown } from "vite" */
import { createHash } from "node:crypto";
import { copyFile, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { build } from "vite";
import { bundleScript, common, forBrowsers } from "./common.js";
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

/** @param {Parameters<typeof bundleScript>[0]} script */
function bundleLibrary(script) {
  const plugins = [dropDefaultWasmUrl, keepAssetUrls()];
  return bundleScript({ ...script, plugins, output: { chunkFileNames: "proflens-export.js" } });
}

function bundleSite() {
  return build({
    ...common,
    root: inRepository("www/site"),
    base: "./",
    define: { ENGINE_BUILD: JSON.stringify(engineBuild) },
    plugins: [dropDefaultWasmUrl, copyAssets],
    build: {
      ...forBrowsers,
      outDir: inRepository("dist/site"),
      emptyOutDir: true,
      minify,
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
  bundleLibrary({ entry: "www/engine/worker.ts", name: "proflens-worker.js", format: "iife", minify }),
  bundleLibrary({ entry: "www/viewer/index.ts", name: "proflens.js", minify }),
  bundleLibrary({ entry: "www/engine/node.ts", name: "node.js", minify: false }),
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
