import assert from "node:assert/strict";
import { test } from "node:test";
import { compare, open } from "proflens";
import { proflens } from "./command.js";

const call = (name, tid, ts, dur) => ({ ph: "X", name, pid: 1, tid, ts, dur });
const TRACE = JSON.stringify([
  { ph: "M", name: "thread_name", pid: 1, tid: 2, args: { name: "pool" } },
  call("main", 1, 50, 10),
  call("work", 1, 52, 4),
  call("work", 2, 55, 1.1),
]);

const run = (...args) => proflens([args[0], "-", ...args.slice(1)], { input: TRACE });
const selfOf = ({ rows }) => rows.map((row) => [row.name, row.self]);

test("top() clips calls to a range, and groups by thread", async () => {
  const profile = await open(TRACE);
  assert.deepEqual(selfOf(await profile.top({ from: 1000, to: 5500n })), [
    ["work", 4000],
    ["main", 1000],
  ]);
  assert.deepEqual(selfOf(await profile.top({ by: "thread", from: 6000 })), [
    ["Thread [1]", 4000],
    ["pool [2]", 100],
  ]);
  assert.deepEqual(await profile.top({ from: 20_000 }), { total: 0, other: 0, rows: [] });
  await assert.rejects(profile.top({ from: 2, to: 1 }), { name: "ProfileError" });
  await assert.rejects(compare(profile, profile, { by: "thread" }), /cannot be compared/);
  assert.deepEqual((await compare(profile, profile)).rows.map((row) => row.calls.after).sort(), [1, 2]);
  await profile.close();
});

test("the command takes times with units, threads and a least duration", () => {
  const top = (...args) => selfOf(JSON.parse(run("top", "--json", ...args).stdout));
  assert.deepEqual(top("--from", "1000", "--to", "5.5us"), [
    ["work", 4000],
    ["main", 1000],
  ]);
  assert.deepEqual(top("--thread", "pool"), [["work", 1100]]);
  assert.deepEqual(top("--thread", "2", "--min-duration", "1.1us"), [["work", 1100]]);
  assert.deepEqual(top("--min-duration", "5us"), [
    ["main", 10_000],
    ["(other: hidden)", 1100],
  ]);
  assert.equal(run("folded", "--threads-apart", "--to", "2us").stdout, "Thread [1];main 2000\n");
  assert.match(
    run("top", "--view", "durations", "--csv").stdout,
    /^"work",,2,5100,5100,1100,4000,2550,2050\.61,/m,
  );
  assert.match(run("chart").stdout, /Timeline of 2 threads.*pool \[2\]/s);
});

test("the command refuses a time or a thread that it cannot apply", () => {
  const refusals = [
    [run("top", "--from", "soon"), /--from takes a time/],
    [run("top", "--from", "2", "--to", "1"), /--to is before --from/],
    [run("top", "--thread", "9"), /No thread is "9".*pool \[2\]/],
    [
      proflens(["top", "-", "--to", "1"], { input: "main;work 3\nmain 1\n" }),
      /needs a profile with timestamps/,
    ],
  ];
  for (const [{ status, stderr }, message] of refusals) {
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});
