// The profiles that proflens and its peers are timed on. They stay in target/bench/.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import path from "node:path";
import { isInstalled } from "./programs.js";
import { say } from "./report.js";
import { FOLDER } from "./workloads.js";

const NEEDS = {
  "callgrind-big.out": ["valgrind", "g++"],
  "callgrind-default.out": ["valgrind", "g++"],
  "callgrind-callers.out": ["valgrind", "g++"],
  "massif-big.out": ["valgrind", "perl"],
  "massif-wide.out": ["valgrind", "g++"],
  "dtrace-big.txt": ["perl"],
  "heaptrack-perl.zst": ["heaptrack", "perl"],
  "heaptrack-random.zst": ["heaptrack", "gcc"],
  "large-program": ["valgrind", "g++"],
};

/** @typedef {keyof typeof NEEDS} Name */

/**
 * Its path, unless a program that records it is not installed.
 * @param {Name} name
 */
export function recording(name) {
  const file = path.join(FOLDER, name);
  if (existsSync(file)) return file;
  const missing = NEEDS[name].find((program) => !isInstalled(program));
  if (missing) return void say(`Skipping ${name}, which needs ${missing}`);
  say(`Recording ${name}`);
  mkdirSync(FOLDER, { recursive: true });
  execFileSync(path.join(import.meta.dirname, "record.sh"), [name], { cwd: FOLDER, stdio: "inherit" });
  return file;
}

/** The profiles that this machine can record. */
export function recordings() {
  const names = /** @type {Name[]} */ (Object.keys(NEEDS)).filter((name) => /\.(out|txt)$/.test(name));
  return names.flatMap((name) => {
    const file = recording(name);
    return file ? [{ name, file }] : [];
  });
}
