// Runs the built command as a user would.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { gunzipSync } from "node:zlib";

export const ROOT = path.resolve(import.meta.dirname, "../..");
export const CLI = path.join(ROOT, "dist/cli.js");
export const fixture = (name) => path.join(ROOT, "fixtures", name);

/** The bytes of one of the fixtures' binaries. */
export const built = (name) => gunzipSync(readFileSync(fixture(`programs/built/${name}.gz`)));

/** Gives `{ status, stdout, stderr }`. */
export const proflens = (args, options) =>
  spawnSync(process.execPath, [CLI, ...args], { encoding: "utf8", maxBuffer: Infinity, ...options });

/** A folder that is removed after the test. */
export function scratch(t) {
  const folder = mkdtempSync(path.join(tmpdir(), "proflens-test-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts `proflens FILE...`. Gives the address that it prints, the addresses of its files, and `stop`. */
export async function serving(args, { cli = CLI, input, ...options } = {}) {
  const child = spawn(process.execPath, [cli, ...args], options);
  const exited = once(child, "exit");
  child.stdin.end(input);
  for await (const line of createInterface(child.stdout)) {
    if (!line.startsWith("http")) continue;
    const url = new URL(line);
    const sources = new URLSearchParams(url.hash.slice(1)).getAll("src").map((src) => new URL(src, url));
    return { url, sources, stop: () => (child.kill("SIGINT"), exited) };
  }
  throw new Error(`proflens printed no address: ${await child.stderr.toArray()}`);
}

export const HOSTILE_NAMES = [
  "<img src=x onerror=alert(1)>",
  "</script><script>alert(2)</script><!--",
  "=1+1",
  "\x1b[2J\x1b]0;title\x07red",
  "\x9b31m\u202eevil",
  ']]>&amp;"|`$&',
];

/** A Callgrind profile with each of those names as a function, the first the costliest. */
export const HOSTILE_PROFILE = [
  "# callgrind format",
  `cmd: ${HOSTILE_NAMES.join(" ")}`,
  "events: Ir",
  "fl=a.c",
  ...HOSTILE_NAMES.flatMap((name, index) => [`fn=${name}`, `1 ${100 - index}`]),
  "",
].join("\n");

/** Writes each text to a file, and gives the paths. */
export function written(t, ...texts) {
  const folder = scratch(t);
  return texts.map((text, index) => {
    const file = path.join(folder, `${index}.out`);
    writeFileSync(file, text);
    return file;
  });
}
