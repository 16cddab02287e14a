import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { open } from "proflens";
import { CLI, fixture, HOSTILE_NAMES, HOSTILE_PROFILE, proflens, scratch } from "./command.js";

const MASSIF = fixture("examples/massif.out");
const CALLGRIND = fixture("examples/callgrind.out");
const DTRACE = fixture("examples/dtrace.txt");
const THREADS = ["01", "02", "03"].map((thread) => fixture(`callgrind/threads.out-${thread}`));

function printed(args, options) {
  const { status, stdout, stderr } = proflens(args, options);
  assert.equal(status, 0, stderr);
  return stdout;
}

function refused(args, message, options) {
  const { status, stdout, stderr } = proflens(args, options);
  assert.deepEqual([status, stdout], [2, ""], args.join(" "));
  assert.match(stderr, message);
}

function reportOf(html) {
  const part = (id) => new RegExp(`<script [^>]*id="${id}">(.*?)</script>`, "s").exec(html)[1];
  const manifest = JSON.parse(part("proflens-report"));
  return {
    ...manifest,
    bytes: manifest.files.map(({ element }) => gunzipSync(Buffer.from(part(element), "base64"))),
  };
}

test("the help names every command, and each command its options", () => {
  for (const command of ["info", "top", "chart", "html", "folded"]) {
    assert.match(printed(["--help"]), new RegExp(`proflens ${command} FILE`));
    assert.match(printed([command, "-h"]), new RegExp(`^Usage: proflens ${command} .*Options:.*--help`, "s"));
  }
  assert.match(printed(["--version"]), /^\d+\.\d+\.\d+\n$/);
});

test("info and top print text", () => {
  assert.match(printed(["info", MASSIF]), /^Format +Massif\n.*Peak heap +11\.6 MiB/s);
  const table = printed(["top", CALLGRIND, "--sort", "calls", "-n", "2"]);
  assert.match(
    table,
    /Self +% +Inclusive.*Function\n4,558,840 +11\.8%.* 911,768 .*next_random\(\).*\n.*add_tax.*\n\n/,
  );
  assert.match(table, /The first 2 of 315 rows/);
  assert.match(printed(["top", DTRACE, "--section", "1"]), /total of 288,724/);
  assert.match(printed(["top", MASSIF, "--view", "heap"]), /Site and callers/);
  assert.match(printed(["top", CALLGRIND, "--by", "line"]), /Line\n4,803,000 +12\.4% +shop\.cc:137/);
});

test("JSON has the API's shapes and values", async (t) => {
  const profile = await open(readFileSync(CALLGRIND));
  t.after(() => profile.close());
  const plain = (value) => JSON.parse(JSON.stringify(value));
  const { sections, ...about } = JSON.parse(printed(["info", CALLGRIND, "--json"]));
  assert.deepEqual(
    { ...about, sections: sections.map((section) => plain({ ...section, findings: undefined })) },
    plain(await profile.info()),
  );
  assert.deepEqual(sections[0].findings, plain(await profile.findings()));
  assert.deepEqual(JSON.parse(printed(["top", CALLGRIND, "--json"])), await profile.top());
  assert.deepEqual(
    JSON.parse(printed(["top", CALLGRIND, "--json", "--metric=Dr", "--by", "line", "--top", "3"])),
    await profile.top({ metric: "Dr", by: "line", limit: 3 }),
  );
});

test("JSON keeps every digit of a large cost", () => {
  const input = "events: Ir\nfn=f\n1 9007199254740993\n";
  assert.match(printed(["top", "-", "--json"], { input }), /"self": 9007199254740993,/);
});

test("allocators are folded in text, JSON and the API, unless asked otherwise", async () => {
  const json = (...args) => JSON.parse(printed(["top", MASSIF, "--json", ...args]));
  const profile = await open(readFileSync(MASSIF));
  assert.deepEqual(json(), await profile.top());
  assert.deepEqual(json("--no-fold-allocators"), await profile.top({ foldAllocators: false }));
  assert.deepEqual(
    [json(), json("--no-fold-allocators")].map(({ rows }) => rows[0].name),
    ["export_report(int)", "allocate"],
  );
  assert.doesNotMatch(printed(["top", MASSIF]), /% {2}allocate\b/);
  assert.match(printed(["top", MASSIF, "--no-fold-allocators"]), /% {2}allocate\b/);
});

test("every view has JSON, with the rows of its CSV", () => {
  const views = /Views +(.*)/.exec(printed(["info", CALLGRIND]))[1].split(", ");
  assert.ok(views.length > 4);
  for (const view of views) {
    const args = [
      "top",
      CALLGRIND,
      "--view",
      view,
      "-n",
      "2",
      ...(view === "callers" ? ["--function", "count_in_stock"] : []),
    ];
    const { rows } = JSON.parse(printed([...args, "--json"]));
    assert.equal(
      printed([...args, "--csv"])
        .trim()
        .split("\r\n").length,
      rows.length + 1,
      view,
    );
  }
});

test("top prints CSV and Markdown, and folded prints stacks that add up", () => {
  assert.match(printed(["top", CALLGRIND, "--csv"]), /count_in_stock\(\).*10017670/);
  assert.match(
    printed(["top", CALLGRIND, "--markdown", "-n", "1"]),
    /^\|.*count\\?_in\\?_stock.*10,017,670/m,
  );
  const counts = printed(["folded", DTRACE]).match(/\d+$/gm);
  assert.equal(
    counts.reduce((sum, count) => sum + Number(count), 0),
    20_592,
  );
});

test("standard input may be compressed, and several files form one profile", () => {
  const piped = printed(["top", "-"], { input: gzipSync(readFileSync(MASSIF)) });
  assert.equal(piped, printed(["top", MASSIF]));
  const { rows } = JSON.parse(printed(["top", "--json", ...THREADS]));
  assert.equal(rows.find(({ name }) => name === "step").calls, 4000);
});

test("a warning goes to standard error, and the output stays clean", () => {
  const input = readFileSync(MASSIF).subarray(0, 200_000);
  const { status, stdout, stderr } = proflens(["info", "-", "--json"], { input });
  assert.deepEqual([status, JSON.parse(stdout).truncated], [0, true]);
  assert.match(stderr, /^proflens: warning: /);
});

test("unreadable input exits with 2 and names the file", (t) => {
  const notes = path.join(scratch(t), "notes.txt");
  writeFileSync(notes, "Dear diary,\n");
  refused(["info", "absent.out"], /absent\.out could not be read: no such file/);
  refused(["info", path.dirname(notes)], /it is a folder/);
  refused(["top", notes], /notes\.txt: No profile was recognised/);
  refused(["top", CALLGRIND, notes], /notes\.txt/);
  refused(["top", "-"], /standard input: /, { input: "" });
  refused(["top", CALLGRIND, "--format", "nonsense"], /nonsense/);
});

test("bad usage exits with 2, and nothing falls back on a default", () => {
  refused(["tpo", MASSIF], /tpo could not be read.*\n.*proflens --help/);
  refused(["top"], /Name a profile/);
  refused(["top", "-", "-"], /only once/);
  refused(["top", MASSIF, "--wide"], /no option --wide.*\n.*proflens top --help/);
  refused(["top", MASSIF, "--metric", "--json"], /--metric needs a value/);
  refused(["top", MASSIF, "--limit", "1.5"], /whole number/);
  refused(["top", MASSIF, "--json", "--csv"], /cannot be used together/);
  refused(
    ["top", CALLGRIND, "--function", "main"],
    /--function does not apply to the table of the view "top"/,
  );
  refused(["trend", MASSIF, MASSIF, "--width", "500"], /--width needs -o/);
  refused(["top", CALLGRIND, "--metric", "ir"], /The choices are: Ir, Dr/);
  refused(["top", CALLGRIND, "--sort", "speed"], /The choices are: self/);
  refused(["top", CALLGRIND, "--snapshot", "1"], /heap snapshots/);
  refused(["top", DTRACE, "--section", "3"], /from 0 to 2/);
  refused(["chart", CALLGRIND, "--view", "heap"], /--view cannot be "heap"/);
  refused(["chart", CALLGRIND, "--function", "count_"], /fits \d+ functions: count_in_stock/);
  refused(["chart", CALLGRIND, "--function", "nowhere"], /No function/);
  refused(["chart", CALLGRIND, "-o", "chart.png"], /SVG/);
});

test("an output never replaces the profile, and a failure leaves no file", (t) => {
  const cwd = scratch(t);
  copyFileSync(MASSIF, path.join(cwd, "massif.out"));
  refused(["html", "massif.out", "-o", "./massif.out"], /is an input/, { cwd });
  refused(["chart", "massif.out", "-o", "absent/a.svg"], /could not be written: no such file/, { cwd });
  refused(["chart", "massif.out", "-o", "a.svg", "--metric", "x"], /--metric/, { cwd });
  assert.deepEqual(readFileSync(path.join(cwd, "massif.out")), readFileSync(MASSIF));
  assert.equal(existsSync(path.join(cwd, "a.svg")), false);
});

test("a closed pipe ends the command quietly", async () => {
  const child = spawn(process.execPath, [CLI, "html", MASSIF]);
  child.stdout.once("data", () => child.stdout.destroy());
  const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
  assert.deepEqual([status, errors], [0, []]);
});

test("chart draws the chosen view at the chosen size and theme", () => {
  const heap = printed(["chart", MASSIF, "--width", "640", "--theme", "dark"]);
  assert.match(heap, /<svg [^>]*width="640".*#14171c.*open_session/is);
  const ranked = printed(["chart", CALLGRIND, "--sort", "calls", "--top", "2"]);
  assert.match(ranked, /next_random.*add_tax/s);
  assert.doesNotMatch(ranked, /count_products/);
});

test("html holds each file's bytes and the view, and not the folders", () => {
  const html = printed(["html", ...THREADS, "--function", "step", "--top", "5", "--theme", "dark"]);
  const { version, name, theme, state, files, bytes } = reportOf(html);
  assert.deepEqual([version, name, theme], [1, "threads.out-01 and 2 more", "dark"]);
  assert.deepEqual([state.view, state.top, state.selected.name], ["top", 5, "step"]);
  assert.deepEqual(
    files.map((file) => file.name),
    THREADS.map((file) => path.basename(file)),
  );
  assert.deepEqual(
    bytes,
    THREADS.map((file) => readFileSync(file)),
  );
  const input = gzipSync(readFileSync(MASSIF));
  assert.deepEqual(reportOf(printed(["html", "-"], { input })).bytes, [input]);
});

test("hostile names stay text in every output", () => {
  const run = (command, ...args) => printed([command, "-", ...args], { input: HOSTILE_PROFILE });
  const outputs = {
    info: run("info"),
    infoJson: run("info", "--json"),
    text: run("top"),
    json: run("top", "--json"),
    csv: run("top", "--csv"),
    markdown: run("top", "--markdown"),
    svg: run("chart", "--width", "1600"),
    folded: printed(["folded", "-"], {
      input: HOSTILE_NAMES.map((name) => `main;${name.replace(";", "")} 1\n`).join(""),
    }),
    error: proflens(["top", "-", "--metric", HOSTILE_NAMES[3]], { input: HOSTILE_PROFILE }).stderr,
  };
  for (const [kind, output] of Object.entries(outputs)) {
    assert.doesNotMatch(output.replace(/\r?\n/g, ""), /[\p{Cc}\p{Bidi_Control}]/u, kind);
  }
  assert.ok(outputs.text.includes(HOSTILE_NAMES[0]) && outputs.text.includes("\uFFFD[2J"));
  assert.deepEqual(
    JSON.parse(outputs.json).rows.map(({ name }) => name),
    HOSTILE_NAMES,
  );
  assert.doesNotMatch(outputs.csv, /(^|,)"?=1\+1/m);
  assert.match(outputs.svg, /&lt;img src=x/);
  assert.doesNotMatch(outputs.svg, /<img|<script|<!--/);
  const html = run("html", "--function", HOSTILE_NAMES[1]);
  assert.equal(reportOf(html).state.selected.name, HOSTILE_NAMES[1]);
  assert.doesNotMatch(html, /<script>alert/);
});
