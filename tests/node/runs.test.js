import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { open, trend } from "../../dist/node.js";
import { fixture, HOSTILE_PROFILE, proflens, scratch, serving } from "./command.js";

const named = (start) =>
  readdirSync(fixture("runs"))
    .filter((name) => name.startsWith(start))
    .map((name) => fixture(`runs/${name}`));
const LEDGER = [7, 8, 9, 10, 11, 12].map((number) => fixture(`runs/ledger-${number}.out.gz`));
const [BEFORE, AFTER] = LEDGER.slice(2);

function output(args, status = 0) {
  const result = proflens(args);
  assert.equal(result.status, status, result.stderr);
  return result.stdout;
}

test("trend orders runs by their numbers, and names the step with its cause", () => {
  const text = output(["trend", ...named("ledger")]);
  assert.match(text, /^- \+\d+% at ledger-10 .* mostly in post_entry: \+/m);
  assert.match(text, /ledger-9\n.*ledger-10\n/);
  assert.match(output(["trend", ...LEDGER.toReversed(), "--keep-order"]), /^- -\d+% at ledger-9 /m);
  assert.match(output(["trend", ...LEDGER, "--markdown"]), /^\| ledger-10 \| [\d,]+ \| \+/m);
});

test("the command, open profiles and files give one trend, whose steps are those of diff", async () => {
  const printed = JSON.parse(output(["trend", ...LEDGER, "--json"]));
  const files = LEDGER.map((file) => new File([readFileSync(file)], file));
  const profiles = await Promise.all(files.map((file) => open(file)));
  for (const runs of [files, profiles])
    assert.deepEqual(JSON.parse(JSON.stringify(await trend(runs))), printed);
  assert.equal((await profiles[0].info()).format, "callgrind");
  assert.equal(printed.runs[3].delta, JSON.parse(output(["diff", BEFORE, AFTER, "--json"])).delta);
  assert.deepEqual(printed.findings[0].link.step, [2, 3]);
  const folded = await trend(files, { foldLibraries: true, limit: 2, names: ["a"] });
  assert.deepEqual(
    [folded.runs[0].name, ...folded.rows.map(({ name }) => name)],
    ["a", "audit", "post_entry"],
  );
});

test("an unreadable run is named and left out, and exits with 2 under a limit", () => {
  const args = ["trend", ...LEDGER, fixture("runs/ledger-9b.out")];
  const { status, stdout, stderr } = proflens(args);
  assert.equal(status, 0);
  assert.match(stderr, /ledger-9b.out is left out. It could not be read/);
  assert.match(stdout, /7 \(1 left out\)/);
  output([...args, "--max-increase", "500%"], 2);
  output(["trend", ...LEDGER, "--max-increase", "5%"], 0);
  output(["trend", ...LEDGER.slice(0, 4), "--max-increase", "5%"], 1);
});

test("a chart names its program or both runs, and is no taller than its rows", (t) => {
  const chart = path.join(scratch(t), "chart.svg");
  output(["trend", ...LEDGER, "-o", chart]);
  assert.match(readFileSync(chart, "utf8"), /ledger · ledger-7.out.gz and 5 more/);
  assert.match(output(["chart", AFTER, "--baseline", BEFORE]), /ledger-9.out.gz → ledger-10.out.gz/);
  assert.ok(Number(/height="(\d+)"/.exec(output(["chart", AFTER, "-n", "2"]))[1]) < 250);
});

test("check and diff hold one function to a limit, and refuse a name that none has", () => {
  const held = ["--function", "post_entry"];
  output(["check", AFTER, ...held, "--max", "Ir=100000"], 0);
  output(["check", AFTER, ...held, "--inclusive", "--max", "Ir=100000"], 1);
  output(["check", AFTER, ...held, "--fold-libraries", "--max", "Ir=100000"], 1);
  output(["diff", BEFORE, AFTER, "--function", "audit", "--max-increase", "1%"], 0);
  output(["diff", BEFORE, AFTER, "--hide", "post_entry", "--max-increase", "2%"], 0);
  output(["diff", BEFORE, AFTER, ...held, "--inclusive", "--max-increase", "1%"], 1);
  output(["check", AFTER, "--function", "post", "--max", "Ir=1"], 2);
  output(["diff", BEFORE, AFTER, "--function", "post", "--max-increase", "1%"], 2);
});

test("the viewer's filters work on the command line", () => {
  const top = (...flags) => JSON.parse(output(["top", AFTER, "--json", ...flags]));
  const has = ({ rows }, wanted) => rows.some(({ name }) => name === wanted);
  assert.ok(!has(top("--hide", "audit"), "audit"));
  assert.deepEqual(
    top("--focus", "audit").rows.map(({ name }) => name),
    ["audit"],
  );
  assert.equal(top("--merge", "audit").rows[0].name, "main");
  assert.ok(!has(top("--only", "ledger"), "__vfprintf_internal"));
  output(["top", AFTER, "--hide", "no_such_function"], 2);
});

test("info lists processes, largest first, and serving says what the files are", async () => {
  for (const tool of ["massif", "callgrind"]) {
    assert.match(output(["info", ...named(tool)]), /Command\n +\d+ .* forks 2048\n.* forks 256\n.* forks\n/);
    assert.match(output(["info", ...named(tool), "--markdown"]), /^\| forks 2048 \| \d+ \|/m);
  }
  for (const [start, runs] of Object.entries({ ledger: "trend", massif: "processes" })) {
    const { url, stop } = await serving([...named(start), "--no-open", "--port", "0"]);
    await stop();
    assert.match(url.hash, new RegExp(`&runs=${runs}$`));
  }
});

test("info --markdown keeps a profile's text as text", () => {
  const { stdout } = proflens(["info", "-", "--markdown"], { input: HOSTILE_PROFILE });
  assert.match(stdout, /\\<img/);
  assert.doesNotMatch(stdout, /(?<!\\)</);
});

test("intervals that share no function each keep their own costs", async () => {
  const stack = (name, count) => `\n              app\`${name}\n${String(count).padStart(17)}\n`;
  const counts = [30, 10, 20, 5];
  const profile = await open(
    counts.map((count, at) => `\nSecond ${at}:\n${stack(`f${at}`, count)}`).join(""),
  );
  const { runs, rows } = await trend([profile], { limit: 2 });
  assert.deepEqual(
    rows.map(({ name, values }) => [name, ...values]),
    [
      ["f0", 30, 0, 0, 0],
      ["f2", 0, 0, 20, 0],
    ],
  );
  assert.deepEqual(
    runs.map(({ total }) => total),
    counts,
  );
  assert.deepEqual(
    runs.map(({ other }) => other),
    [0, 10, 0, 5],
  );
});

const SIZED = [100, 200, 400].map((size) => fixture(`examples/contacts-${size}.out`));

test("with sizes, the command and the API tell what is quadratic, in any order of the runs", async () => {
  const files = SIZED.map((file) => new File([readFileSync(file)], file));
  const result = await trend(files, { sizes: [100, 200, 400] });
  assert.deepEqual(
    JSON.parse(output(["trend", ...SIZED, "--sizes", "100,200,400", "--json"])),
    JSON.parse(JSON.stringify(result)),
  );
  assert.deepEqual(
    [result.findings[0].kind, result.scaling[0].exponent, result.scaling[0].callsExponent],
    ["superlinear", 2, 1],
  );
  const text = output([
    "trend",
    ...SIZED.toReversed(),
    "--sizes=400,200,100",
    "--source",
    fixture("programs"),
  ]);
  assert.match(text, /^- is_known.* grows as n², from contacts\.cc:35/m);
  assert.match(text, /contacts\.cc:35 .*for \(size_t i = 0; i < count/);
  await assert.rejects(trend(files, { sizes: [1, 2] }), {
    code: "bad-option",
    message: /2 sizes for 3 runs/,
  });
  assert.match(output(["chart", ...SIZED, "--view=trend", "--sizes=100,200,400"]), /Size of the input/);
  assert.match(output(["embed", ...SIZED, "--view=trend", "--sizes=100,200,400"]), /sizes="100,200,400"/);
});

test("--max-exponent fails a quadratic, and passes nothing that was not measured", (t) => {
  const held = (limit, status, files = SIZED) =>
    output(["trend", ...files, "--sizes=100,200,400", "--keep-order", "--max-exponent", limit], status);
  assert.match(held("1.5", 1), /Failed\. Exponent: 2\.00 in is_known/);
  assert.match(held("2.1", 0), /Passed/);
  held("fast", 2);
  held("2.1", 2, [SIZED[0], path.join(scratch(t), "missing"), SIZED[2]]);
  held("2.1", 2, SIZED.toReversed());
  output(["trend", ...SIZED, "--max-exponent=2"], 2);
});

test("runs of one name go by their folders, and those named by commits by their dates", (t) => {
  const folder = scratch(t);
  const write = (name, at) => {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, `main;work ${at < 2 ? 100 : 164}\n`);
    utimesSync(file, 1e9 + at * 100, 1e9 + at * 100);
    return file;
  };
  assert.match(output(["trend", ...["r1/app.out", "r2/app.out", "r3/app.out"].map(write)]), /\+64% at r3 /);
  assert.match(
    output(["trend", ...["f3a9c1e.out", "0b77d2a.out", "9e410cc.out"].map(write).sort()]),
    /\+64% at 9e410cc /,
  );
});
