import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { CLI, ROOT } from "./command.js";

/** V8 then gives a wasm instance 8 MiB, which these names alone exceed. */
const SMALL_MEMORY = "--wasm-max-mem-pages=128";
const input = Array.from({ length: 10_000 }, (_, at) => `main;${"f".repeat(1000)}${at} 1\n`).join("");
const node = (...args) =>
  spawnSync(process.execPath, [SMALL_MEMORY, ...args], { input, encoding: "utf8", cwd: ROOT });

test("the command says that the engine ran out of memory", () => {
  const { status, stderr } = node(CLI, "top", "-");
  assert.deepEqual([status, stderr], [2, "proflens: standard input: The engine ran out of memory.\n"]);
});

test("the API rejects with a code, and opens the next profile", () => {
  const script = `
    import { readFileSync } from "node:fs";
    import { open } from "proflens";
    const { name, code } = await open(readFileSync(0)).catch((error) => error);
    const { total } = await (await open("main;f 7\\n")).top();
    console.log(JSON.stringify([name, code, total]));`;
  const { stdout, stderr } = node("--input-type=module", "-e", script);
  assert.equal(stdout, '["ProfileError","out-of-memory",7]\n', stderr);
});
