import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { compare, open } from "proflens";
import { fixture, HOSTILE_PROFILE, proflens, serving, written } from "./command.js";

const [BEFORE, AFTER] = ["examples/callgrind.out", "callgrind/shop-after.out.gz"].map(fixture);
const [HEAP, HEAP_AFTER] = ["examples/massif.out", "massif/shop-after.out.gz"].map(fixture);

const costs = (entries) =>
  `events: Ir\nfl=a.c\n${Object.entries(entries)
    .map(([name, cost]) => `fn=${name}\n1 ${cost}\n`)
    .join("")}`;

test("compare() ranks changes, and concurrent calls keep their own baselines", async () => {
  const [a, b, c] = await Promise.all(
    [{ main: 10, old: 5 }, { main: 40 }, { main: 30, fresh: 100 }].map((entries) => open(costs(entries))),
  );
  const results = await Promise.all([
    compare(a, c),
    compare(b, c),
    compare(c, a, { limit: 1 }),
    compare(c, c),
  ]);
  const [fromA, fromB, back, same] = results.map(({ rows }) =>
    rows.map(({ name, delta }) => `${name} ${delta}`),
  );
  assert.deepEqual(fromA, ["fresh 100", "main 20", "old -5"]);
  assert.deepEqual(
    results[0].rows.map(({ status }) => status),
    ["new", "both", "gone"],
  );
  assert.deepEqual(fromB, ["fresh 100", "main -10"]);
  assert.deepEqual([back, results[2].other, results[2].delta], [["fresh -100"], -15, -115]);
  assert.deepEqual(same.sort(), ["fresh 0", "main 0"]);
  assert.deepEqual([(await a.top()).total, (await c.top()).total], [15, 130]);
  await a.close();
  await assert.rejects(compare(a, c), { name: "ProfileError", message: /closed/ });
  await assert.rejects(compare({}, c), { name: "ProfileError" });
});

test("compare() refuses a pair with nothing in common, and both stay usable", async () => {
  const [heap, calls] = await Promise.all([open(readFileSync(HEAP)), open(costs({ main: 7 }))]);
  await assert.rejects(compare(heap, calls), { name: "ProfileError", message: /metric/ });
  assert.equal((await compare(calls, calls)).after, 7);
  assert.equal((await heap.info()).format, "massif");
});

test("diff finds what the second build changed", () => {
  const { status, stdout } = proflens(["diff", BEFORE, AFTER, "--json", "--metric", "Ir"]);
  assert.equal(status, 0);
  const { rows, delta, findings } = JSON.parse(stdout);
  const row = (name) => rows.find((row) => row.name.includes(name));
  assert.deepEqual(row("find_coupon").inclusive, { before: 298189, after: 6393697, delta: 6095508 });
  assert.equal(row("audit_order").status, "new");
  assert.equal(
    rows.reduce((sum, row) => sum + row.delta, 0),
    delta,
  );
  assert.ok(findings.some(({ text }) => text.includes("find_coupon")));
  assert.match(
    proflens(["diff", BEFORE, AFTER, "--sort", "inclusive"]).stdout,
    /298,189 +6,393,697 .*find_coupon/,
  );
});

test("diff exits 1 only past the limit, in every form", (t) => {
  const [before, at, past] = written(t, ...[1000, 1050, 1051].map((main) => costs({ main })));
  const run = (...args) => proflens(["diff", ...args, "--max-increase", "5%"]);
  assert.deepEqual([run(before, at).status, run(past, before).status], [0, 0]);
  for (const [form, verdict] of [
    [[], /^Failed\./m],
    [["--markdown"], /^\*\*Failed\.\*\*/m],
    [["--json"], /"passes": false/],
  ]) {
    const { status, stdout } = run(before, past, ...form);
    assert.equal(status, 1);
    assert.match(stdout, verdict);
  }
});

test("check goes by the true maximum, and by every budget", (t) => {
  const snapshot = (index, heap, tree) =>
    `snapshot=${index}\ntime=${index}\nmem_heap_B=${heap}\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=${tree}\n`;
  const [file] = written(
    t,
    `desc: (none)\ncmd: ./a\ntime_unit: i\n${snapshot(0, 1024, "peak\nn0: 1024 (heap allocation functions)")}${snapshot(1, 1030, "empty")}`,
  );
  assert.equal(proflens(["check", file, "--max", "heap=1030"]).status, 0);
  const { status, stdout } = proflens(["check", file, "--max", "heap=1KiB", "--max", "heap=1MiB", "--json"]);
  assert.equal(status, 1);
  assert.deepEqual(
    JSON.parse(stdout).budgets.map(({ passes, value, limit }) => [passes, value, limit]),
    [
      [false, 1030, 1024],
      [true, 1030, 1 << 20],
    ],
  );
});

test("what is cut off, unreadable or mistyped exits 2", (t) => {
  const whole = readFileSync(HEAP);
  const [cut, junk] = written(t, whole.subarray(0, whole.length >> 1), "not a profile\n");
  for (const [args, message] of [
    [["check", cut, "--max", "heap=1GiB"], /cut off/],
    [["diff", HEAP, cut], /cut off/],
    [["diff", cut, HEAP, "--max-increase", "900%"], /cut off/],
    [["diff", junk, HEAP], /1\.out/],
    [["diff", HEAP, BEFORE], /metric/],
    [["diff", HEAP], /two profiles/],
    [["diff", "-", "-"], /only once/],
    [["diff", HEAP, HEAP, "--max-increase", "much"], /cannot be read/],
    [["check", HEAP], /Give a budget/],
    [["check", HEAP, "--max", "heep=1GiB"], /no metric "heep"/],
    [["check", HEAP, "--max", "heap=3ms"], /does not fit/],
  ]) {
    const { status, stdout, stderr } = proflens(args);
    assert.deepEqual([status, stdout], [2, ""], args.join(" "));
    assert.match(stderr, message);
  }
});

test("names stay text in a pull request", (t) => {
  const files = written(t, costs({ main: 1 }), HOSTILE_PROFILE);
  const { status, stdout } = proflens(["diff", ...files, "--markdown"]);
  assert.equal(status, 0);
  assert.match(stdout, /onerror/);
  assert.doesNotMatch(stdout.replace(/(`+).*?\1/g, ""), /(?<!\\)<(img|script)/);
  assert.ok(!stdout.includes("\x1b"));
});

test("chart, html and the server take a baseline", async (t) => {
  assert.match(proflens(["chart", HEAP_AFTER, "--baseline", HEAP]).stdout, /<svg[^]*before/i);
  const page = proflens(["html", AFTER, "--baseline", BEFORE]).stdout;
  const { baseline } = JSON.parse(/id="proflens-report">(.*?)<\/script>/.exec(page)[1]);
  assert.deepEqual(baseline, [{ name: "callgrind.out", element: "proflens-file-1" }]);

  const [kept] = written(t, costs({ main: 1 }));
  assert.equal(proflens(["chart", AFTER, "--baseline", kept, "-o", kept]).status, 2);
  assert.equal(readFileSync(kept, "utf8"), costs({ main: 1 }));

  const { url, stop } = await serving([AFTER, "--baseline", kept, "--no-open", "--port", "0"]);
  t.after(stop);
  const address = new URL(new URLSearchParams(url.hash.slice(1)).get("baseline"), url);
  assert.equal(await (await fetch(address)).text(), costs({ main: 1 }));
});

test("compare() folds libraries when asked, and its findings always do", async () => {
  const run = (cost) => open(Buffer.from(`app\`main;app\`pack;libz.so.1\`deflate ${cost}\napp\`main 30\n`));
  const [before, after] = await Promise.all([run(70), run(210)]);
  const { rows, findings } = await compare(before, after);
  assert.equal(rows[0].name, "deflate");
  assert.equal(findings[0].text, "pack +140, +200%, all in deflate.");
  assert.equal((await compare(before, after, { foldLibraries: true })).rows[0].name, "pack");
});
