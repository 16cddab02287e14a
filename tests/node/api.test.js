import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createReadStream, openAsBlob, readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { compare, open } from "proflens";

const fixture = (name) => new URL(`../../fixtures/${name}`, import.meta.url);

async function opened(t, source) {
  const profile = await open(source);
  t.after(() => profile.close());
  return profile;
}

test("a heap profile gives its timeline and its sites at the peak", async (t) => {
  const profile = await opened(t, readFileSync(fixture("examples/massif.out")));
  const { format, warnings, sections } = await profile.info();
  assert.deepEqual([format, warnings, sections[0].metrics[0].total], ["massif", [], 12_135_392]);
  const { snapshots, peak, timeUnit } = await profile.timeline();
  assert.deepEqual([snapshots.length, peak, timeUnit], [100, 58, "instructions"]);
  const { rows } = await profile.top();
  assert.equal(rows.find(({ name }) => name === "open_session()").self, 1_921_024);
});

test("what a limit leaves out is given as other", async (t) => {
  const profile = await opened(t, readFileSync(fixture("examples/callgrind.out")));
  const { total, other, rows } = await profile.top({ limit: 1 });
  assert.deepEqual([rows.length, rows[0].self, rows[0].calls], [1, 10_017_670, 9000]);
  assert.deepEqual([total, other], [38_675_745, 38_675_745 - 10_017_670]);
});

test("per-thread files form one profile", async (t) => {
  const files = ["01", "02", "03"].map((thread) => readFileSync(fixture(`callgrind/threads.out-${thread}`)));
  const { rows } = await (await opened(t, files)).top();
  assert.equal(rows.find(({ name }) => name === "step").calls, 4000);
});

test("a value that a number cannot hold is a bigint", async (t) => {
  const profile = await opened(t, "events: Ir\nfn=big\n1 9007199254740993\nfn=small\n1 2\n");
  const { rows } = await profile.top();
  assert.deepEqual(
    rows.map((row) => row.self),
    [9007199254740993n, 2],
  );
});

test("histograms have open ends as null", async (t) => {
  const text = [
    "value  ------------- Distribution ------------- count",
    "< 0 |@ 1",
    "0 |@@ 2",
    ">= 5 |@@@ 3",
    "",
  ];
  const [{ buckets }] = await (await opened(t, text.join("\n"))).histograms();
  assert.deepEqual(buckets, [
    { low: null, high: 0, count: 1 },
    { low: 0, high: 5, count: 2 },
    { low: 5, high: null, count: 3 },
  ]);
});

test("every kind of source gives the same profile", async (t) => {
  const path = fixture("examples/dtrace.txt");
  const bytes = readFileSync(path);
  const wanted = await (await opened(t, bytes)).top();
  const stream = Readable.toWeb(createReadStream(path));
  for (const source of [
    new Blob([bytes]),
    await openAsBlob(path),
    stream,
    gzipSync(bytes),
    bytes.toString(),
  ]) {
    assert.deepEqual(await (await opened(t, source)).top(), wanted);
  }
});

test("bad input and bad questions reject with a ProfileError", async (t) => {
  const refusal = (code, message) => ({ name: "ProfileError", code, message });
  await assert.rejects(open(new Uint8Array()), refusal("unreadable", /empty/));
  await assert.rejects(open("PERFILE2\0\0"), refusal("unreadable", /perf script/));
  await assert.rejects(open(42), refusal("bad-option", /must be a Blob/));
  const profile = await opened(t, readFileSync(fixture("callgrind/calls.out")));
  await assert.rejects(profile.top({ metric: "nope" }), refusal("unanswerable", /choose from Ir/));
  await assert.rejects(profile.top({ section: 3 }), refusal("unanswerable", /no section 3/));
  await assert.rejects(profile.top({ by: "colour" }), refusal("bad-option", /colour/));
  await assert.rejects(profile.timeline(), refusal("unanswerable", /no timeline/));
  const heap = await opened(t, readFileSync(fixture("examples/massif.out")));
  await assert.rejects(compare(heap, profile), refusal("incomparable", /metric/));
  assert.equal((await profile.info()).format, "callgrind");
  await profile.close();
  await assert.rejects(profile.info(), refusal("closed", /closed/));
});

test("loading can be cancelled", async () => {
  const controller = new AbortController();
  const endless = new ReadableStream({ pull: () => controller.abort() }, { highWaterMark: 0 });
  await assert.rejects(open(endless, { signal: controller.signal }), { name: "AbortError" });
});

test("a profile that is left open does not keep the process alive", () => {
  const script = `import { open } from "proflens";
    console.log((await (await open("events: Ir\\nfn=f\\n1 7\\n")).top()).total)`;
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", script], { timeout: 60_000 });
  assert.equal(printed.toString().trim(), "7");
});
