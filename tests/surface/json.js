// The keys of every result, from profiles that between them make each optional key appear.
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { compare, open, trend } from "proflens";
import { fixture } from "../node/command.js";
import { printed } from "./run.js";

const CALLS = "events: Ir\nob=app\nfl=a.c\nfn=main\n1 30\ncfn=work\ncalls=2 5\n1 70\nfn=work\n5 70\n";
const SLOWER_CALLS = `${CALLS}fn=retry\n9 500\n`;
const TABLE = "@calls[read]: 30\n@calls[write]: 70\n";
const TABLES = `${TABLE}\n@errors[open]: 5\n`;
const histogramOf = (...counts) =>
  [
    "@size:",
    ...["(..., 0)", "[0, 10)", "[10, 20)", "[20, ...)"].map((bucket, at) => `${bucket} ${counts[at]} |@ |`),
    "",
  ].join("\n");
const [SMALL, LARGE] = [histogramOf(1, 900, 5, 1), histogramOf(1, 5, 900, 1)];
const DAMAGED = `${CALLS}?!\n`;

/** Their findings have every field of a link. The legacy report has a warning without a line. */
const RECORDED = [
  "massif/never-frees.out",
  "massif-legacy/editor.txt",
  "findings/grid.callgrind.gz",
  "examples/dtrace.txt",
  "dhat/heap.out",
  "contention/c2c.txt",
];

const kindOf = (value) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);

/** A line for each path in these values. `?` marks a key that some of its objects lack. */
function pathsOf(values, at) {
  const kinds = [...new Set(values.map(kindOf))].sort();
  const objects = values.filter((value) => kindOf(value) === "object");
  const items = values.filter(Array.isArray).flat();
  const keys = [...new Set(objects.flatMap(Object.keys))].sort();
  const fields = keys.flatMap((key) => {
    const present = objects.filter((object) => key in object).map((object) => object[key]);
    return pathsOf(present, `${at}.${key}${present.length < objects.length ? "?" : ""}`);
  });
  const inside = [...fields, ...(items.length > 0 ? pathsOf(items, `${at}[]`) : [])];
  return inside.length > 0 && kinds.length === 1 ? inside : [`  ${at}: ${kinds.join(" | ")}`, ...inside];
}

async function describe(results) {
  const parts = Object.entries(results).map(async ([title, values]) =>
    [title, ...pathsOf(await Promise.all(values), "")].join("\n"),
  );
  return Promise.all(parts);
}

export async function describeResults() {
  const sources = [CALLS, TABLES, SMALL, DAMAGED, ...RECORDED.map((name) => readFileSync(fixture(name)))];
  const profiles = await Promise.all(sources.map((source) => open(source)));
  const [calls, table, histogram, , heap] = profiles;
  const everySection = async (profile, method) => {
    const { sections } = await profile.info();
    return Promise.all(sections.map((_, section) => profile[method]({ section })));
  };
  const ofAll = async (method) => (await Promise.all(profiles.map((it) => everySection(it, method)))).flat();
  const results = {
    "info()": await Promise.all(profiles.map((profile) => profile.info())),
    "top()": [...(await ofAll("top")), await calls.top({ by: "line" })],
    "timeline()": [await heap.timeline()],
    "histograms()": [await histogram.histograms()],
    "findings()": await ofAll("findings"),
    "compare()": [await compare(calls, calls), await compare(table, table)],
    "trend()": [await trend([CALLS, "Dear diary,", CALLS, SLOWER_CALLS])],
  };
  await Promise.all(profiles.map((profile) => profile.close()));
  return describe(results);
}

/** Writes its profiles into `folder`. */
export function describeOutputs(folder) {
  const [calls, slower, table, tables, damaged, small, large] = [
    CALLS,
    SLOWER_CALLS,
    TABLE,
    TABLES,
    DAMAGED,
    SMALL,
    LARGE,
  ].map((text, index) => {
    writeFileSync(path.join(folder, `${index}.out`), text);
    return path.join(folder, `${index}.out`);
  });
  const json = async (...args) => JSON.parse(await printed(...args, "--json"));
  const manifest = async (...args) =>
    JSON.parse(/ id="proflens-report">(.*?)<\/script>/s.exec(await printed("html", ...args))[1]);
  const limit = ["--max-increase", "5%"];
  return describe({
    "info --json": [damaged, tables, ...RECORDED.map(fixture)].map((file) => json("info", file)),
    "top --json": [json("top", calls), json("top", table), json("top", calls, "--by", "line")],
    "diff --json": [
      json("diff", calls, slower, ...limit),
      json("diff", small, large),
      json("diff", table, tables, ...limit),
      json("diff", tables, table, ...limit),
    ],
    "trend --json": [json("trend", calls, slower), json("trend", calls, slower, ...limit)],
    "check --json": [json("check", calls, "--max", "Ir=1"), json("check", tables, "--max", "value=1")],
    "html, in #proflens-report": [manifest(calls), manifest(slower, "--baseline", calls, "--theme", "dark")],
  });
}
