import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { CLI, fixture, proflens, scratch, serving } from "./command.js";
import { build, EDITED, lacksValgrind as skip } from "./recording.js";

function project(t) {
  const cwd = scratch(t);
  build(cwd);
  const run = (args, status = 0, input = "") => {
    const result = proflens(["run", ...args], { cwd, input });
    assert.equal(result.status, status, result.stderr);
    return result;
  };
  return { cwd, run, kept: () => readdirSync(path.join(cwd, ".proflens/runs")) };
}

test(
  "the program keeps its arguments, input and output, and the findings follow with their source",
  { skip },
  (t) => {
    const { cwd, run } = project(t);
    const { stdout, stderr } = run(["./app", "echo", "$HOME --heap"], 0, "x");
    assert.match(stdout, /^\$HOME --heap x\n/);
    assert.match(stdout, /app\.c:7 +add_up +for \(long i = 0/);
    assert.match(
      stderr,
      /valgrind -q --tool=callgrind --trace-children=yes .* \.\/app echo '\$HOME --heap'\n/,
    );
    assert.equal(readFileSync(path.join(cwd, ".proflens/.gitignore"), "utf8"), "*\n");
  },
);

test("a script's child is recorded, for time and for memory, and a fork counts once", { skip }, (t) => {
  const { cwd, run } = project(t);
  writeFileSync(path.join(cwd, "bench.sh"), '#!/bin/sh\n./app "$1"\necho done\n', { mode: 0o755 });
  assert.match(run(["--", "./bench.sh", "fork"]).stdout, /add_up takes[^]* 1 call +app\.c:16/);
  assert.match(run(["--heap", "--", "./bench.sh", "leak"]).stdout, /main keeps growing.*app\.c:18/);
});

test("inlined library code goes to its exact line, with no word of a binary", { skip }, (t) => {
  const { cwd, run } = project(t);
  const program = `#include <numeric>
#include <vector>
int main(int count, char **) {
  std::vector<long> values(100000, count);
  volatile long total = 0;
  for (int round = 0; round < 100; round++)
    total = std::accumulate(values.begin(), values.end(), long(total), std::multiplies<long>());
}
`;
  writeFileSync(path.join(cwd, "sum.cc"), program);
  if (spawnSync("g++", ["-g", "-O2", "sum.cc", "-o", "sum"], { cwd }).error) return t.skip("needs g++");
  const { stdout } = run(["./sum"]);
  assert.match(stdout, /main takes \d+%, from sum\.cc:7\./);
  assert.doesNotMatch(stdout, /around|add the binary/);
});

test("a crash is reported, and its profile is kept but never compared with", { skip }, (t) => {
  const { run, kept } = project(t);
  run(["./app", "crash"], 2);
  const { stdout, stderr } = run(["./app", "crash"], 2);
  assert.match(stderr, /\.\/app was ended by SIGSEGV/);
  assert.match(stdout, /add_up takes/);
  assert.doesNotMatch(stdout, /Since the run/);
  assert.match(run(["./missing"], 2).stderr, /wrote no profile/);
  assert.equal(kept().length, 2);
});

test("Ctrl+C ends the program and keeps the profile", { skip }, async (t) => {
  const { cwd, kept } = project(t);
  const child = spawn(process.execPath, [CLI, "run", "./app", "wait"], { cwd, detached: true });
  await once(child.stdout, "data");
  process.kill(-child.pid, "SIGINT");
  const [chunks, [code]] = await Promise.all([child.stdout.toArray(), once(child, "exit")]);
  assert.match(chunks.join(""), /add_up takes/);
  assert.deepEqual([code, kept().length], [0, 1]);
});

test("three sizes show the quadratic loop", { skip }, (t) => {
  const { run } = project(t);
  const { stdout } = run(["--sizes", "100,200,400", "--max-exponent", "1.5", "--", "./app", "{}"], 1);
  assert.match(stdout, /^- pair_up grows as n², from app\.c:11/m);
  assert.match(run(["--sizes", "1,2,2", "./app", "{}"], 2).stderr, /given twice/);
  assert.match(run(["--sizes", "1,2,4", "./app"], 2).stderr, /Write \{\}/);
});

test(
  "after an edit, the comparison names the new line, and the old run keeps its own source",
  { skip },
  (t) => {
    const { cwd, run, kept } = project(t);
    run(["./app"]);
    build(cwd, EDITED);
    const [, changes] = run(["./app"]).stdout.split("Since the run");
    assert.match(changes, /app\.c:18 +main +add_up\(900000\)/);
    assert.match(changes, /Edited: app\.c[^]* 0 +5,400,0\d\d +\+5,400,0\d\d +\+18 +add_up\(900000\)/);
    const old = proflens(["info", path.join(".proflens/runs", kept()[0], "callgrind.out")], { cwd });
    assert.match(old.stdout, /app\.c:16 +main +add_up\(300000\)/);

    const later = new Date(Date.now() + 60_000);
    utimesSync(path.join(cwd, "app.c"), later, later);
    assert.match(run(["./app"]).stderr, /app\.c was edited after \.\/app was built/);
    cpSync(path.join(cwd, ".proflens/runs", kept()[1], "callgrind.out"), path.join(cwd, "copy.out"));
    assert.match(
      proflens(["info", "copy.out"], { cwd }).stderr,
      /app\.c was edited after the profile was recorded/,
    );
  },
);

test("runs of version 1 are compared with, and the last 20 stay", { skip }, async (t) => {
  const { cwd, run, kept } = project(t);
  const old = (day) => path.join(cwd, `.proflens/runs/2020-01-${day}T00-00-00-000Z-1`);
  for (let day = 10; day < 32; day++)
    cpSync(fixture("../tests/frozen/run-v1"), old(day), { recursive: true });
  assert.match(run(["./app"]).stdout, /Since the run of 2020-01-[^]*add_up/);
  assert.deepEqual([kept().length, existsSync(old(12)), existsSync(old(13))], [20, false, true]);

  const { url, stop } = await serving([path.join(old(13), "callgrind.out"), "--no-open", "--port=0"], {
    cwd,
  });
  t.after(stop);
  const list = new URL(new URLSearchParams(url.hash.slice(1)).get("related"), url);
  const { files } = await (await fetch(list)).json();
  assert.match(await (await fetch(new URL(files[0].url, list))).text(), /add_up\(100000\)/);
});

test("without Valgrind it says how to install it, and a program as a file points to run", (t) => {
  const { status, stderr } = proflens(["run", "--", "./app"], { cwd: scratch(t), env: { PATH: "" } });
  assert.deepEqual([status, /apt install valgrind/.test(stderr)], [2, true]);
  assert.match(proflens([process.execPath, "a b"]).stderr, /proflens run -- \S+ 'a b'/);
});
