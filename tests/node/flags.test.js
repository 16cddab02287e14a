import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { fixture, proflens, ROOT, scratch } from "./command.js";

const ACCESSES = fixture("contention/false-sharing.txt");
const STACKS = "main;a 30\nmain;b 70\n";

function printed(args, input) {
  const { status, stdout, stderr } = proflens(args, { input });
  assert.equal(status, 0, stderr);
  return stdout;
}

/** The named columns of `top --csv`, for cells that hold no comma. */
function columnsOf(args, ...names) {
  const lines = printed(["top", ...args, "--csv"])
    .trim()
    .split(/\r?\n/);
  const [head, ...rows] = lines.map((line) => line.replaceAll('"', "").split(","));
  return rows.map((row) => names.map((name) => row[head.indexOf(name)]).join(" | "));
}

test("--group groups accesses by its keys, in their order", () => {
  assert.deepEqual(columnsOf([ACCESSES, "--group", "pid,snoop", "-n", "2"], "name", "snoop", "hitm"), [
    "7300 | Local HITM | 86",
    "7300 | Remote HITM | 14",
  ]);
});

test("--cacheline lists the accesses of that line alone", () => {
  assert.deepEqual(columnsOf([ACCESSES, "--cacheline", "0x4c2100"], "name", "loads", "stores"), [
    "lock_queue | 11 | 0",
    "lock_queue | 9 | 0",
    "unlock_queue | 0 | 5",
    "unlock_queue | 0 | 5",
  ]);
});

test("--line-size moves an access to the longer line that holds it", () => {
  const { rows } = JSON.parse(
    printed(["top", ACCESSES, "--json", "--by", "cacheline", "--line-size", "128"]),
  );
  // With 64 bytes it is 0x4c2040.
  assert.deepEqual([rows[0].name, rows[0].self], ["0x4c2000", 80]);
});

test("--shares compares shares, so a cost that grew can fall", (t) => {
  const before = path.join(scratch(t), "before.folded");
  writeFileSync(before, STACKS);
  const table = printed(["diff", before, "-", "--shares"], "main;a 100\nmain;b 100\n");
  assert.match(table, /^ +30% +50% +\+20% .* a\n +70% +50% +-20% .* b$/m);
});

test("--height sets the chart's height, and --output takes it off standard output", (t) => {
  const file = path.join(scratch(t), "chart.svg");
  const heap = fixture("massif/never-frees.out");
  assert.equal(printed(["chart", heap, "--height", "333", "--output", file]), "");
  // The title and the legend add to both.
  const heightOf = (svg) => Number(/<svg [^>]*height="(\d+)"/.exec(svg)[1]);
  assert.equal(heightOf(printed(["chart", heap])) - heightOf(readFileSync(file, "utf8")), 420 - 333);
});

test("--snapshot ranks that snapshot in place of the peak", () => {
  const heap = fixture("massif/never-frees.out");
  const [, recorded] = /^snapshot=9\n.*?^mem_heap_B=(\d+)/ms.exec(readFileSync(heap, "utf8"));
  assert.equal(JSON.parse(printed(["top", heap, "--json", "--snapshot", "9"])).total, Number(recorded));
});

test("--format reads what detection does not recognise", () => {
  const input = "main 30\n";
  assert.equal(proflens(["top", "-"], { input }).status, 2);
  assert.equal(JSON.parse(printed(["top", "-", "--json", "--format", "folded"], input)).total, 30);
});

test("--limit all prints the rows past the first 20", () => {
  const input = Array.from({ length: 25 }, (_, index) => `main;step${index} ${index + 1}\n`).join("");
  assert.equal(printed(["top", "-", "--limit", "all"], input).match(/% +step\d+$/gm).length, 25);
});

test("-V prints the package's version", () => {
  assert.equal(printed(["-V"]), `${JSON.parse(readFileSync(path.join(ROOT, "package.json"))).version}\n`);
});

test("--fold-libraries gives a library's cost to its caller, and marks correct it", () => {
  const input = "app`main;app`pack;libz.so.1`deflate 70\napp`main 30\n";
  const first = (...flags) => JSON.parse(printed(["top", "-", "--json", ...flags], input)).rows[0].name;
  assert.equal(first(), "deflate");
  assert.equal(first("--fold-libraries"), "pack");
  assert.equal(first("--fold-libraries", "--mine", "libz.so.1"), "deflate");
  const { status, stderr } = proflens(["top", "-", "--not-mine", "libzz"], { input });
  assert.equal(status, 2);
  assert.match(stderr, /no module, folder or crate "libzz". It has: app, libz\.so\.1/);
});
