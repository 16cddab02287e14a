// Which files a profile can make the command hand out.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { proflens, scratch, serving } from "./command.js";

const SECRETS = [
  ".env",
  ".ssh/id_rsa",
  "id_rsa",
  "server.pem",
  "config.json",
  "credentials",
  "src/.old/key.c",
];
const LINKS = { "env.c": ".env", "pem.c": "server.pem", "old.c": "src/.old/key.c", "away.c": "../outside.c" };
const TAKEN = ["alias.c", "src/main.c"];

function write(folder, name, content) {
  mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  writeFileSync(path.join(folder, name), content);
}

/** A project under a hidden folder. Its profile names each file by `nameOf`, and gives all but idle.c cost. */
function project(t, nameOf = (name) => name) {
  const cwd = path.join(scratch(t), ".cache/app");
  for (const name of [...SECRETS, "idle.c", "../outside.c"]) write(cwd, name, "made-up secret");
  write(cwd, "src/main.c", "int main;");
  for (const [name, target] of Object.entries({ ...LINKS, "alias.c": "src/main.c" }))
    symlinkSync(target, path.join(cwd, name));
  const costs = [...SECRETS, ...Object.keys(LINKS), ...TAKEN, "idle.c"].map(
    (name, index) => `fl=${nameOf(name, cwd)}\nfn=f${index}\n1 ${name === "idle.c" ? 0 : 5}\n`,
  );
  write(cwd, "callgrind.out", `events: Ir\n${costs.join("")}`);
  return cwd;
}

const reportOf = (page) => JSON.parse(/id="proflens-report">(.*?)<\/script>/.exec(page)[1]);

for (const [kind, nameOf] of Object.entries({
  relative: (name) => name,
  absolute: (name, cwd) => path.join(cwd, name),
  "another machine's": (name) => `/build/${name}`,
})) {
  test(`html takes only visible source files with cost, from ${kind} paths`, (t) => {
    const cwd = project(t, nameOf);
    const { stdout, stderr } = proflens(["html", "callgrind.out", "--source", "."], { cwd });
    assert.deepEqual(
      reportOf(stdout).sources.map(({ name }) => name),
      TAKEN.map((name) => nameOf(name, cwd)),
    );
    assert.match(stderr, /server\.pem is left out: it is not named like source code/);
    assert.match(stderr, /env\.c is left out: it leads to .*\.env, and its path is hidden/);
  });
}

test("a hidden folder gives its sources once the user names it", (t) => {
  const cwd = project(t);
  const { stdout } = proflens(["html", "callgrind.out", "--source", "src/.old"], { cwd });
  assert.ok(reportOf(stdout).sources.some(({ name }) => name === "src/.old/key.c"));
});

test("the server lists the same files, and checks each again when it is fetched", async (t) => {
  const cwd = project(t);
  const { url, stop } = await serving(["callgrind.out", "--no-open", "--port", "0"], { cwd });
  t.after(stop);
  const list = new URL(new URLSearchParams(url.hash.slice(1)).get("related"), url);
  const { files } = await (await fetch(list)).json();
  assert.deepEqual(
    files.map((file) => file.path),
    TAKEN,
  );
  const fetchAll = () =>
    Promise.all(files.map(async (file) => (await fetch(new URL(file.url, list))).text()));
  const link = (name, target) => {
    rmSync(path.join(cwd, name), { recursive: true });
    symlinkSync(path.resolve(cwd, target), path.join(cwd, name));
  };
  assert.deepEqual(await fetchAll(), ["int main;", "int main;"]);
  write(cwd, "moved.c", "int moved;");
  link("src/main.c", "moved.c");
  assert.deepEqual(await fetchAll(), ["int moved;", "int moved;"]);
  for (const target of Object.values(LINKS)) {
    link("src/main.c", target);
    assert.deepEqual(await fetchAll(), ["Not found.\n", "Not found.\n"], target);
  }
  write(cwd, ".private/main.c", "made-up secret");
  link("src", ".private");
  assert.deepEqual(await fetchAll(), ["Not found.\n", "Not found.\n"]);
});

test("files of one name get an address and a name each", async (t) => {
  const cwd = scratch(t);
  const [main, branch] = ["runs/main/a b.out", "runs/branch/a b.out"];
  for (const name of [main, branch]) write(cwd, name, `main;work ${name.length}\n`);
  const pair = [branch, "--baseline", main];
  const { stdout, stderr } = proflens(["embed", ...pair, "--base", "/p"], { cwd });
  assert.match(stdout, /src="\/p\/branch\/a%20b.out" baseline="\/p\/main\/a%20b.out"/);
  assert.match(stderr, /one name.*\/p\/branch\/a%20b.out/);
  const trend = proflens(["embed", main, branch, "--view", "trend"], { cwd }).stdout;
  assert.deepEqual(/trend="(.*?)"/.exec(trend)[1].split(" ").sort(), ["branch/a%20b.out", "main/a%20b.out"]);

  const { name, baseline } = reportOf(proflens(["html", ...pair], { cwd }).stdout);
  assert.deepEqual([name, baseline[0].name], ["branch/a b.out", "main/a b.out"]);

  const { sources, stop } = await serving([...pair, "--no-open", "--port", "0"], { cwd });
  t.after(stop);
  assert.equal(decodeURIComponent(sources[0].pathname.split("/").at(-1)), "branch/a b.out");
  assert.equal(await (await fetch(sources[0])).text(), `main;work ${branch.length}\n`);
});

test("-o replaces an earlier output, but no input and no other profile", (t) => {
  const cwd = scratch(t);
  const kept = {
    v1: "main;work 1\n",
    "v1.gz": gzipSync("main;work 1\n"),
    damaged: "# callgrind format\nevents: Ir\n",
    "perf.data": "PERFILE2\0\0",
    v2: "events: Ir\nfn=events: Ir; a 1\n1 2\n",
  };
  for (const [name, content] of Object.entries({ ...kept, v3: kept.v2 })) write(cwd, name, content);
  for (const args of [["trend", "v2", "v3"], ...["chart", "html", "embed"].map((name) => [name, "v2"])]) {
    for (const [name, content] of Object.entries(kept)) {
      const { status, stderr } = proflens([...args, "-o", name], { cwd });
      assert.equal(status, 2, `${args[0]} -o ${name}`);
      assert.match(stderr, /-o would overwrite/);
      assert.deepEqual(readFileSync(path.join(cwd, name)), Buffer.from(content));
    }
    for (const time of ["first", "second"])
      assert.equal(proflens([...args, "-o", "output"], { cwd }).status, 0, `${args[0]}, the ${time} time`);
  }
});
