// Writes dist/types: the declarations that the public entries reach, needing no other package.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import ts from "typescript";
import { inRepository } from "./paths.js";
import { reachableDeclarations } from "./reachable.js";

const FOLDER = inRepository("dist/types");
const ENTRIES = ["engine/node.d.ts", "viewer/index.d.ts"];
const LIT_IMPORT = /^import (?:type )?\{(.*)\} from "lit(?:\/.*)?";$/gm;
const INLINE_LIT_TYPE = /import\("lit(?:\/[^"]*)?"\)\.\w+(<[^>]*>)?/g;

function emitDeclarations() {
  const configFile = inRepository("www/build/tsconfig.types.json");
  const { config } = ts.readConfigFile(configFile, ts.sys.readFile);
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, path.dirname(configFile));
  /** @type {Map<string, string>} */
  const texts = new Map();
  // Type errors are for `cargo xtask lint` to report.
  const program = ts.createProgram(fileNames, { ...options, noCheck: true, stripInternal: true });
  program.emit(undefined, (file, text) => texts.set(path.resolve(file), withoutLit(text)));
  return texts;
}

/**
 * Lit is bundled, so users do not have its types. To them the element is a plain `HTMLElement`.
 * @param {string} text
 */
function withoutLit(text) {
  /** @param {string} name */
  const standIn = (name) =>
    name === "LitElement"
      ? `declare class ${name} extends HTMLElement {}`
      : `interface ${name}<T = unknown> {}`;
  /** @param {string} names */
  const standIns = (names) => (names.match(/\b(?!type\b)\w+/g) ?? []).map(standIn).join("\n");
  return text.replace(LIT_IMPORT, (_, names) => standIns(names)).replace(INLINE_LIT_TYPE, "unknown");
}

const entries = ENTRIES.map((entry) => path.join(FOLDER, entry));
rmSync(FOLDER, { recursive: true, force: true });
for (const [file, text] of reachableDeclarations(emitDeclarations(), entries)) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
}
