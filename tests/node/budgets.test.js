// Budgets over profiles of several runs or aggregations, and over profiles that have lost data.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { proflens, scratch, written } from "./command.js";

const snapshot = (number, heap, tree) =>
  `#-----------\nsnapshot=${number}\n#-----------\ntime=${number}\nmem_heap_B=${heap}\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=${tree}\n`;
const peak = (heap) => `peak\nn1: ${heap} (heap allocation functions)\n n0: ${heap} 0x1: grow (a.c:1)`;
const massif = (command, heap, number = 1) =>
  `desc: (none)\ncmd: ${command}\ntime_unit: i\n${snapshot(0, 0, "empty")}${snapshot(number, heap, peak(heap))}`;
/** One file with the runs appended, from each one's command and heap. */
const runs = (...all) => all.map(([command, heap]) => massif(command, heap)).join("");
const dhat = (cmd, tb) =>
  JSON.stringify({
    dhatFileVersion: 2,
    mode: "heap",
    verb: "Allocated",
    bklt: false,
    bkacc: false,
    tu: "instrs",
    Mtu: "Minstr",
    cmd,
    pid: tb,
    te: 9,
    pps: [{ tb, tbk: 1, fs: [1] }],
    ftbl: ["[root]", "0x1: grow (a.c:1)"],
  }) + "\n";
const table = (title, value) => `${title}:\n\n${"  read".padEnd(60)}${String(value).padStart(10)}\n\n`;
const stacks = (count) =>
  `\n              app\`work+0x1\n              app\`main+0x2\n${String(count).padStart(17)}\n\n`;

/** The exit code, and each pair as the section before, the one after, and the increase. */
function increases(t, before, after, ...options) {
  const { status, stdout, stderr } = proflens(["diff", ...written(t, before, after), "--json", ...options]);
  assert.notEqual(status, 2, stderr);
  const { budget } = JSON.parse(stdout);
  assert.equal(budget.passes, status === 0);
  return [status, ...budget.sections.map((each) => [each.baselineSection, each.section, each.value])];
}

test("check holds every run to the limit, and names the one that fails", (t) => {
  const all = [massif("cc x.c", 100), massif("/usr/lib/cc1 x.c", 4000), massif("as x.s", 200)];
  for (const files of [written(t, ...all), written(t, all.join(""))]) {
    const run = (...options) => proflens(["check", ...files, ...options]);
    const { status, stdout } = run("--max", "heap=1000");
    assert.equal(status, 1);
    assert.match(stdout, /^Passed\..*\nFailed\. In section 1 \(.*: cc1 x\.c\): .*\nPassed\..*\n$/);
    const { passes, budgets } = JSON.parse(run("--max", "heap=1000", "--json").stdout);
    assert.deepEqual([passes, budgets.length, budgets[0].passes, budgets[0].value], [false, 1, false, 4000]);
    assert.deepEqual(
      budgets[0].sections.map(({ value }) => value),
      [100, 4000, 200],
    );
    assert.equal(run("--max", "heap=4000").status, 0);
    assert.equal(run("--max", "heap=1000", "--section", "2").status, 0);
  }
});

test("a profile of one section is reported with no word of sections", (t) => {
  const [file] = written(t, massif("app", 100));
  const { budgets } = JSON.parse(proflens(["check", file, "--max", "heap=100", "--json"]).stdout);
  const text = "Heap at its maximum: 100 B, within the limit of 100.";
  assert.deepEqual(budgets, [
    { metric: "heap", passes: true, outcome: "passed", text, value: 100, limit: 100 },
  ]);
});

test("sections that lack the metric are passed over, unless all do", (t) => {
  const [before, after] = written(t, table("Bytes", 9000) + stacks(10), table("Bytes", 9000) + stacks(50));
  assert.equal(proflens(["check", after, "--max", "count=50"]).status, 0);
  assert.match(proflens(["check", after, "--max", "count=49"]).stdout, /^Failed\. In section 1 .*\n$/);
  const { status, stdout } = proflens(["diff", before, after, "--metric", "count", "--max-increase", "39"]);
  assert.equal(status, 1);
  assert.match(stdout, /^Failed\. In section 1 /m);
  for (const args of [
    ["check", after, "--max", "heap=1"],
    ["diff", before, after, "--metric", "heap", "--max-increase", "1"],
  ]) {
    const refused = proflens(args);
    assert.equal(refused.status, 2);
    assert.match(refused.stderr, /no metric "heap"\. The choices are: value, count\./);
  }
});

test("diff pairs runs by command, whatever their order and their temporary files", (t) => {
  const before = runs(["cc1 a.c -o /tmp/q1.s", 9000], ["/old/cc1 b.c -o /tmp/q2.s", 1000], ["ld", 50]);
  const after = runs(["ld", 50], ["/new/cc1 b.c -o /tmp/z1.s", 8000], ["cc1 a.c -o /tmp/z2.s", 2000]);
  const limit = ["--max-increase", "5%"];
  assert.deepEqual(increases(t, before, after, ...limit), [1, [2, 0, 0], [1, 1, 7000], [0, 2, -7000]]);
  assert.deepEqual(increases(t, before, after, ...limit, "--section", "2"), [0, [0, 2, -7000]]);
  const chosen = ["--section", "2", "--baseline-section", "1"];
  assert.deepEqual(increases(t, before, after, ...limit, ...chosen), [1, [1, 2, 1000]]);
  const { stdout } = proflens(["diff", ...written(t, before, after), ...limit]);
  assert.match(stdout, /^.*, section 1 → 1\n[^]*\+700\.0% .* grow[^]*^Failed\. In section 1 .*b\.c/m);

  const [one, other] = [dhat("a", 10) + dhat("b", 90), dhat("b", 90) + dhat("a", 20)];
  assert.deepEqual(increases(t, one, other, ...limit), [1, [1, 0, 0], [0, 1, 10]]);
});

test("runs of one command are paired by size", (t) => {
  const workers = (...heaps) => runs(...heaps.map((heap) => ["worker", heap]));
  const run = (after) => increases(t, workers(100, 900), after, "--max-increase", "5%");
  assert.deepEqual(run(workers(900, 100)), [0, [1, 0, 0], [0, 1, 0]]);
  assert.deepEqual(run(workers(900, 800)), [1, [1, 0, 0], [0, 1, 700]]);
});

test("a run with no counterpart counts from zero, and is named", (t) => {
  const [few, more] = [runs(["app", 900]), runs(["<b>helper", 300], ["app", 900])];
  assert.deepEqual(increases(t, few, more, "--max-increase", "50%"), [1, [null, 0, 300], [0, 1, 0]]);
  assert.deepEqual(increases(t, more, few, "--max-increase", "0"), [0, [1, 0, 0], [0, null, -300]]);
  const files = written(t, few, more);
  const { status, stdout } = proflens(["diff", ...files, "--max-increase", "300B", "--markdown"]);
  assert.equal(status, 0);
  assert.match(stdout, /^- \*\*Passed\.\*\* .*\\<b\\>helper\), which has no counterpart before/m);
});

test("aggregations are paired by title, and intervals in order", (t) => {
  const run = (before, after) => increases(t, before, after, "--max-increase", "5%");
  const [reads, writes] = [(value) => table("Reads", value), (value) => table("Writes", value)];
  assert.deepEqual(run(reads(90) + writes(10), writes(20) + reads(90)), [1, [1, 0, 10], [0, 1, 0]]);
  const ticks = (first, ...values) => values.map((value, at) => table(`Tick t${first + at}`, value)).join("");
  assert.deepEqual(run(ticks(1, 90, 10), ticks(7, 10, 90)), [1, [0, 0, -80], [1, 1, 80]]);
});

test("no limit is applied to a profile that has lost data, though it does not end early", (t) => {
  const [whole, holed] = written(t, massif("app", 100), massif("app", 100, 5));
  const { truncated, warnings } = JSON.parse(proflens(["info", holed, "--json"]).stdout);
  assert.deepEqual([truncated, warnings[0].lostData], [false, true]);
  for (const args of [
    ["check", holed, "--max", "heap=1GiB"],
    ["check", whole, holed, "--max", "heap=1GiB", "--section", "0"],
    ["diff", whole, holed, "--max-increase", "5%"],
    ["diff", holed, whole, "--max-increase", "5%"],
  ]) {
    const { status, stdout, stderr } = proflens(args);
    assert.deepEqual([status, stdout], [2, ""], args.join(" "));
    const refusal = stderr.trimEnd().split("\n").at(-1);
    for (const part of ["has lost data", holed, warnings[0].message])
      assert.ok(refusal.includes(part), refusal);
  }
  assert.equal(proflens(["diff", whole, holed]).status, 0);
});

test("a limit that the profile cannot decide exits with 2, unless another fails or the user allows it", (t) => {
  const [late, holed] = written(t, massif("app", 100) + snapshot(2, 9000, "empty"), massif("app", 100, 5));
  const check = (...options) =>
    proflens(["check", late, "--function", "grow", "--max", "heap=1kB", ...options]);
  assert.equal(check().status, 2);
  assert.match(check().stdout, /^Unknown\. .*between 100 B and 8\.79 KiB.*--detailed-freq=1/);
  const { passes, budgets } = JSON.parse(check("--json").stdout);
  assert.deepEqual([passes, budgets[0].outcome], [false, "unknown"]);
  assert.equal(check("--max", "heap=99").status, 1);
  assert.equal(check("--allow-incomplete").status, 0);
  assert.equal(proflens(["check", holed, "--max", "heap=100", "--allow-incomplete"]).status, 0);
  assert.equal(
    proflens(["trend", holed, late, "--keep-order", "--max-increase", "5%", "--allow-incomplete"]).status,
    1,
  );
  assert.match(proflens(["diff", late, late, "--allow-incomplete"]).stderr, /needs --max-increase/);
});

test("a trend keeps the order of its runs, unless all are numbered alike", (t) => {
  const cwd = scratch(t);
  const run = (...names) => {
    for (const [at, name] of names.entries())
      writeFileSync(path.join(cwd, name), massif("app", 100 * (at + 1)));
    const { status, stderr } = proflens(["trend", ...names, "--max-increase", "5%"], { cwd });
    return [status, /sorted by their numbers/.test(stderr)];
  };
  for (const kept of ["before after", "v2 b1", "91fe 3ac0", "run-2 run-10", "1-old 1-new"])
    assert.deepEqual(run(...kept.split(" ")), [1, false], kept);
  for (const sorted of ["run-10 run-2", "v1.10 v1.9", "v2.0.out v1.11.out", "12-ab3 9-fe1"])
    assert.deepEqual(run(...sorted.split(" ")), [0, true], sorted);
});

test("a trend holds every section to the limit", (t) => {
  const files = written(t, runs(["a", 900], ["b", 100]), runs(["a", 900], ["b", 800]));
  const { status, stdout } = proflens(["trend", ...files, "--max-increase", "5%"]);
  assert.equal(status, 1);
  assert.match(stdout, /^Passed\. In section 0 .*\nFailed\. In section 1 /m);
  assert.equal(proflens(["trend", ...files, "--max-increase", "5%", "--section", "0"]).status, 0);

  const ticks = [10, 10, 80].map((writes, at) => table(`Reads ${at}`, 5) + table(`Writes ${at}`, writes));
  const within = proflens(["trend", ...written(t, ticks.join("")), "--max-increase", "5%"]);
  assert.match(within.stdout, /^Passed\. In Reads 2: .*\nFailed\. In Writes 2: /m);
});
