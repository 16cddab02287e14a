// The licence notices of the third-party code in the built files, from the packages' own licence files.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { inRepository } from "./paths.js";

/** @typedef {{ name: string, version: string, license: string, folder: string, authors?: string[] }} Package */

const WASM_TARGET = "wasm32-unknown-unknown";
const LICENCE_FILE = /^(licen[cs]e|copying|copyright|notice)/i;

/** @param {string[]} args */
const cargo = (args) =>
  execFileSync("cargo", args, { cwd: inRepository("."), encoding: "utf8", maxBuffer: Infinity });

/**
 * The crates that are linked into the wasm. Macros and build scripts leave no code of their own in it.
 * @param {string[]} modules
 * @returns {Package[]}
 */
export function linkedCrates(...modules) {
  const edges = ["--target", WASM_TARGET, "--edges", "normal,no-proc-macro"];
  const tree = cargo([
    "tree",
    "--quiet",
    ...modules.map((name) => `--package=${name}`),
    "--prefix",
    "none",
    ...edges,
  ]);
  const linked = new Set(tree.match(/^\S+ v\S+/gm));
  /** @type {{ packages: (Package & { source: string | null, manifest_path: string })[] }} */
  const { packages } = JSON.parse(
    cargo(["metadata", "--quiet", "--format-version", "1", "--filter-platform", WASM_TARGET]),
  );
  return packages
    .filter(({ name, version, source }) => source !== null && linked.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: path.dirname(crate.manifest_path) }));
}

/**
 * The npm packages that a bundle's modules come from.
 * @param {string[]} modules
 * @returns {Package[]}
 */
export function packagesOf(modules) {
  const folders = modules.flatMap((id) => /^[^\0].*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? []);
  return [...new Set(folders)].map((folder) => ({
    ...JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8")),
    folder,
  }));
}

/** @param {string} file */
const readText = (file) => readFileSync(file, "utf8").replace(/\r\n?/g, "\n").trim();

/**
 * The terms of the MIT licence, for code that comes without a copy.
 * @param {string} holder
 */
const mitLicence = (holder) =>
  readText(inRepository("LICENSE-MIT")).replace(/^Copyright.*$/m, () => `Copyright (c) ${holder}`);

/**
 * Where a package offers a choice of licences, MIT is taken.
 * @param {Package} dependency
 */
function licenceText({ name, license, folder, authors }) {
  const files = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && LICENCE_FILE.test(entry.name))
    .map((entry) => entry.name)
    .sort();
  const mitSuffices = /\bMIT\b/.test(license) && !/\bAND\b/.test(license);
  const mit = mitSuffices ? files.filter((file) => /MIT/i.test(file)) : [];
  const chosen = mit.length > 0 ? mit : files;
  if (chosen.length > 0) return chosen.map((file) => readText(path.join(folder, file))).join("\n\n");
  if (mitSuffices) return mitLicence(authors?.join(", ") || `the authors of ${name}`);
  if (license === "0BSD") return "This licence asks for no notice.";
  throw new Error(`${name} has no licence file in ${folder}, so its notice cannot be written.`);
}

/**
 * Packages with the same text share one copy of it.
 * @param {Package[]} packages
 */
export function noticesOf(packages) {
  const standardLibrary = "The Rust standard library (MIT OR Apache-2.0)";
  const users = new Map([[mitLicence("The Rust Project Contributors"), new Set([standardLibrary])]]);
  for (const dependency of packages.toSorted((a, b) => a.name.localeCompare(b.name, "en"))) {
    const text = licenceText(dependency);
    const title = `${dependency.name} ${dependency.version} (${dependency.license})`;
    users.set(text, (users.get(text) ?? new Set()).add(title));
  }
  const entries = [...users].map(([text, titles]) => `${[...titles].join("\n")}\n\n${text}`);
  const lead = "proflens is licensed under MIT or Apache-2.0. It includes the software below.";
  return `${[lead, ...entries].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
