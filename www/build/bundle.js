// Writes dist/ from the sources and the built wasm. Usage: node www/build/bundle.js WASM... [--dev]
/** @import { Rolldown } from "vite" */
import { createHash } from "node:crypto";
import { copyFile, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { build } from "vite";
import { bundleScript, common, forBrowsers } from "./common.js";
import { linkedCrates, noticesOf, packagesOf } from "./notices.js";
import { writeServiceWorker } from "./offline.js";
import { inRepository } from "./paths.js";
import { copyAssets, dropDefaultWasmUrl, EARLY_CHUNK, keepAssetUrls, orderScripts } from "./plugins.js";

const { values, positionals } = parseArgs({ options: { dev: { type: "boolean" } }, allowPositionals: true });
if (positionals.length === 0) throw new Error("Name the built .wasm files, or run `cargo xtask build`.");
const minify = !values.dev;
const hash = createHash("sha256");
for (const wasm of positionals) hash.update(await readFile(wasm));
const engineBuild = hash.digest("hex");

/** The parts of the viewer that are fetched when they are needed, by their modules' names. */
const LATE_PARTS = new Map([
  ["writer", "proflens-export.js"],
  ["syntax", "proflens-syntax.js"],
]);

/** @param {Parameters<typeof bundleScript>[0]} script */
function bundleLibrary(script) {
  const plugins = [dropDefaultWasmUrl, keepAssetUrls()];
  return bundleScript({
    ...script,
    plugins,
    output: { chunkFileNames: ({ name }) => LATE_PARTS.get(name) ?? "proflens-[name].js" },
  });
}

function bundleSite() {
  return build({
    ...common,
    root: inRepository("www/site"),
    base: "./",
    define: { ENGINE_BUILD: JSON.stringify(engineBuild) },
    plugins: [dropDefaultWasmUrl, copyAssets, orderScripts],
    build: {
      ...forBrowsers,
      outDir: inRepository("dist/site"),
      emptyOutDir: true,
      minify,
      // A strict Content-Security-Policy refuses data: URLs.
      assetsInlineLimit: 0,
      modulePreload: { polyfill: false },
      rolldownOptions: { output: { codeSplitting: { groups: [EARLY_CHUNK] } } },
    },
  });
}

await rm(inRepository("dist"), { recursive: true, force: true });
await mkdir(inRepository("dist"));
await Promise.all([
  ...positionals.map((wasm) => copyFile(wasm, inRepository(`dist/${basename(wasm, "_bg.wasm")}.wasm`))),
  bundleLibrary({ entry: "www/engine/worker.ts", name: "proflens-worker.js", format: "iife", minify }),
  bundleLibrary({ entry: "www/viewer/index.ts", name: "proflens.js", minify }),
  bundleLibrary({ entry: "www/engine/node.ts", name: "node.js", minify: false }),
]);
// The site holds every npm package that the scripts do, and some of its own.
const { output } = /** @type {Rolldown.RolldownOutput} */ (await bundleSite());
const modules = output.flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
const notices = noticesOf([...linkedCrates("proflens-wasm", "proflens-binary-wasm"), ...packagesOf(modules)]);
for (const folder of ["dist", "dist/site"]) {
  await writeFile(inRepository(`${folder}/THIRD-PARTY-NOTICES.txt`), notices);
}
// Last, because it lists every file of the site.
await writeServiceWorker(inRepository("dist/site"));
