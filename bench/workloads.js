// Generated profiles, which stay in target/bench/ until their generator changes.
import { createHash } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { inRepository } from "../www/build/paths.js";
import { say } from "./report.js";

export const FOLDER = inRepository("target/bench");

/**
 * The path of a workload. The default export of `generators/NAME.js` yields its text, given its size.
 * @param {string} name
 * @param {number} size
 */
export async function workload(name, size) {
  const generator = new URL(`./generators/${name}.js`, import.meta.url);
  const source = await readFile(generator);
  const stem = `${name}-${size}-`;
  const file = path.join(FOLDER, stem + createHash("sha256").update(source).digest("hex").slice(0, 8));
  if (existsSync(file)) return file;

  say(`Writing ${path.relative(process.cwd(), file)}`);
  await mkdir(FOLDER, { recursive: true });
  for (const old of await readdir(FOLDER)) if (old.startsWith(stem)) await rm(path.join(FOLDER, old));
  /** @type {{ default: (size: number) => Iterable<string> }} */
  const { default: generate } = await import(generator.href);
  // An interrupted run must not leave what passes for the whole file.
  await pipeline(generate(size), createWriteStream(`${file}.part`));
  await rename(`${file}.part`, file);
  return file;
}
