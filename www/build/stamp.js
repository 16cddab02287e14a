// Tells whether dist/ is a release build of the sources as they are now.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { inRepository } from "./paths.js";

const STAMP = inRepository("dist/sources.sha256");
const SOURCES = [
  ...[".cargo", "Cargo.lock", "Cargo.toml", "crate", "tools", "wasm-pack.toml"],
  ...["fixtures/examples", "package-lock.json", "package.json", "tsconfig.json", "www"],
];
const GENERATED = "www/engine/generated";

/**
 * @param {string} name
 * @returns {string[]}
 */
function filesUnder(name) {
  const found = statSync(inRepository(name), { throwIfNoEntry: false });
  if (!found || name === GENERATED) return [];
  if (!found.isDirectory()) return [name];
  const entries = readdirSync(inRepository(name)).sort();
  return entries.flatMap((entry) => filesUnder(`${name}/${entry}`));
}

function hashOfSources() {
  const hash = createHash("sha256");
  for (const name of SOURCES.flatMap(filesUnder)) {
    hash.update(`\0${name}\0`).update(readFileSync(inRepository(name)));
  }
  return hash.digest("hex");
}

export const stampRelease = () => writeFileSync(STAMP, hashOfSources());

export const isReleaseCurrent = () => existsSync(STAMP) && readFileSync(STAMP, "utf8") === hashOfSources();
