import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { open } from "../../dist/node.js";
import { built, fixture, proflens, scratch, serving } from "./command.js";

const MASSIF = fixture("stripped/mail.massif.gz");

function write(folder, name, content) {
  const file = path.join(folder, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

test("open() takes binaries, with names or without", async () => {
  const profile = await open(readFileSync(MASSIF), {
    binaries: [new File([built("libarchive.so")], "libarchive.so"), built("mail")],
  });
  const { rows } = await profile.top({ limit: 2 });
  assert.deepEqual(
    rows.map(({ name, self }) => [name, self]),
    [
      ["claim", 435_000],
      ["shelve", 56_800],
    ],
  );
  assert.deepEqual((await profile.info()).warnings, []);
  await profile.close();
});

test("open() refuses a file that is no binary, by its name", async () => {
  await assert.rejects(open(readFileSync(MASSIF), { binaries: [new File(["int a;"], "a.c")] }), {
    name: "ProfileError",
    message: /^a\.c is no ELF file/,
  });
});

test("top lists a function's instructions with their costs, jumps and source", (t) => {
  const binary = write(scratch(t), "mail", built("mail"));
  const { stdout, stderr } = proflens([
    ...["top", fixture("stripped/mail.callgrind.gz"), "--binary", binary, "--source", fixture("programs")],
    ...["--view", "assembly", "--function", "stir"],
  ]);
  assert.equal(stderr, "");
  assert.match(stdout, /if \(code % 3 == 0\).*mail\.c:30\n150,000 +9\.5% +0x11f5 .*► imul/);
  assert.match(stdout, /jbe +0x11e0 +jumps 47,009 of 150,000 times/);
  assert.match(stdout, /► ret\n/);
});

test("text, JSON and folded stacks keep unnamed frames apart", () => {
  assert.match(
    proflens(["top", MASSIF]).stdout,
    /278 KiB.* mail 0x[0-9a-f]+\n.*146 KiB.* mail 0x[0-9a-f]+\n/,
  );
  assert.match(JSON.parse(proflens(["top", MASSIF, "--json"]).stdout).rows[0].name, /^mail 0x/);
  assert.match(proflens(["folded", MASSIF]).stdout, /mail 0x/);
});

test("a binary of another build is warned of, and a damaged one ends the command", (t) => {
  const folder = scratch(t);
  const other = proflens(["top", MASSIF, "--binary", write(folder, "mail", built("other-build"))]);
  assert.deepEqual(
    [other.status, /does not fit/.test(other.stderr), /claim/.test(other.stdout)],
    [0, true, false],
  );
  const cut = proflens(["top", MASSIF, "--binary", write(folder, "mail", built("mail").subarray(0, 5000))]);
  assert.deepEqual([cut.status, /mail is damaged or cut off/.test(cut.stderr)], [2, true]);
});

async function relatedTo(t, args, cwd) {
  const { url, stop } = await serving([...args, "--no-open", "--port", "0"], { cwd });
  t.after(stop);
  const list = new URL(new URLSearchParams(url.hash.slice(1)).get("related"), url);
  const { files } = await (await fetch(list)).json();
  const sizeOf = async (file) => (await (await fetch(new URL(file.url, list))).blob()).size;
  return Object.fromEntries(await Promise.all(files.map(async (file) => [file.path, await sizeOf(file)])));
}

test("the server finds a binary, and the sources that only the binary names", async (t) => {
  const folder = scratch(t);
  write(folder, "mail.debug", built("mail.debug"));
  write(folder, "src/mail.c", "abc");
  write(folder, "src/unrelated.c", "abc");
  const related = await relatedTo(t, [MASSIF], folder);
  assert.deepEqual([related["mail.debug"], related["src/mail.c"]], [built("mail.debug").length, 3]);
  assert.equal(related["src/unrelated.c"], undefined);
});

test("the server hands out no file that a profile merely names", async (t) => {
  const folder = scratch(t);
  const [secret, work] = [write(folder, "private/key.c", "secret"), path.join(folder, "work")];
  write(work, "ok.c", "ok");
  write(work, "db/util.c", "another");
  symlinkSync(secret, path.join(work, "link.c"));
  symlinkSync(path.dirname(secret), path.join(work, "linked"));
  const sources = [
    secret,
    "../private/key.c",
    "link.c",
    path.join(work, "linked/key.c"),
    "ok.c",
    "net/util.c",
  ];
  const body = sources.map((file, index) => `fl=${file}\nfn=0x${index + 1}\n1 5\n`).join("");
  const profile = write(work, "callgrind.out", `events: Ir\nob=${secret}\n${body}`);
  assert.deepEqual(await relatedTo(t, [profile], work), { "ok.c": 2 });
  assert.equal((await relatedTo(t, [profile, "--source", path.dirname(secret)], work))[secret], 6);
});

test("the server finds a debug file by the build id of a binary, or of a mapping", async (t) => {
  const folder = scratch(t);
  const id = "62f5cbb2dca5ab1769d11805e4d514ca03db1319";
  const debug = built("mail.debug");
  write(folder, `.build-id/62/${id.slice(2)}.debug`, debug);

  const field = (tag, ...bytes) => [(tag << 3) | 2, bytes.length, ...bytes];
  // One sample at 0x1238, in a mapping over all addresses.
  const pprof = [
    ...[
      field(1, 8, 1),
      field(2, 8, 1, 16, 7),
      field(3, 8, 1, 40, 2, 48, 3),
      field(4, 8, 1, 16, 1, 24, 0xb8, 0x24),
    ],
    ...["", "cost", "/nowhere/app", id].map((text) => field(6, ...Buffer.from(text))),
  ];
  const profile = write(folder, "cpu.pb", Buffer.from(pprof.flat()));
  assert.equal((await relatedTo(t, [profile], folder))[`${id}.debug`], debug.length);

  write(folder, "mail", built("mail.stripped"));
  assert.equal((await relatedTo(t, [MASSIF], folder))[`${id}.debug`], debug.length);
});
