// Bundles the viewer for exported HTML files into target/standalone/, where bundle.js and package.js find it.
// Usage: node www/build/standalone.js [--dev]
/** @import { Plugin, Rolldown } from "vite" */
import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { normalizePath } from "vite";
import { bundleScript } from "./common.js";
import { linkedCrates, noticesOf, packagesOf } from "./notices.js";
import { inRepository } from "./paths.js";

const minify = !parseArgs({ options: { dev: { type: "boolean" } } }).values.dev;

const STAND_INS = new Map(
  Object.entries({
    "www/engine/assets.ts": "www/standalone/inside/assets.ts",
    "www/standalone/script.ts": "www/standalone/inside/script.ts",
  }).map(([usual, inside]) => [normalizePath(inRepository(usual)), normalizePath(inRepository(inside))]),
);

/** @type {Plugin} */
const useStandIns = {
  name: "use-stand-ins",
  enforce: "pre",
  async resolveId(source, importer) {
    return STAND_INS.get((await this.resolve(source, importer))?.id ?? "");
  },
};

const [{ output }] = /** @type {[Rolldown.RolldownOutput]} */ (
  await bundleScript({
    entry: "www/standalone/inside/main.ts",
    name: "standalone.js",
    plugins: [useStandIns],
    output: { codeSplitting: false },
    write: false,
    minify,
  })
);
if (output.length > 1) throw new Error(`An exported file cannot load ${output[1]?.fileName}: inline it.`);

const dependencies = [...linkedCrates("proflens-wasm"), ...packagesOf(output[0].moduleIds)];
const code = `${output[0].code}\n/*\n${noticesOf(dependencies).replaceAll("*/", "* /")}*/\n`
  // The HTML parser acts on these marks even in a script. They occur only in literals and comments.
  .replace(/<(?=!--|\/script)/gi, "\\x3c")
  // It would also alter these characters, and the hash would no longer match.
  .replace(/\r\n?/g, "\n")
  .replaceAll("\0", "\\x00");
const hash = `sha256-${createHash("sha256").update(code).digest("base64")}`;

await mkdir(inRepository("target/standalone"), { recursive: true });
await writeFile(inRepository("target/standalone/script.json"), JSON.stringify({ code, hash }));
