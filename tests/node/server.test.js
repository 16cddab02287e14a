import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import path from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fixture, proflens, scratch, serving } from "./command.js";

const MASSIF = fixture("massif/default.out");

async function started(t, files, options) {
  const server = await serving([...files, "--no-open", "--port", "0"], options);
  t.after(server.stop);
  return server;
}

/** Sends the path as it is, which `fetch` would tidy. */
async function statusOf({ hostname, port }, path, options) {
  const [response] = await once(request({ hostname, port, path, ...options }).end(), "response");
  response.resume();
  return response.statusCode;
}

test("it serves the site and the files on loopback, whatever they are called", async (t) => {
  const odd = path.join(scratch(t), "a #1 & 50%+é?.html");
  copyFileSync(MASSIF, odd);
  const { url, sources } = await started(t, [MASSIF, odd]);
  assert.equal(url.hostname, "127.0.0.1");
  assert.match(await (await fetch(url)).text(), /<proflens-viewer/);
  assert.equal(sources.length, 2);
  for (const source of sources) {
    const response = await fetch(source);
    assert.equal(await response.text(), readFileSync(MASSIF, "utf8"));
    const names = [
      "content-type",
      "cache-control",
      "cross-origin-resource-policy",
      "access-control-allow-origin",
    ];
    assert.deepEqual(
      names.map((name) => response.headers.get(name)),
      ["application/octet-stream", "no-store", "same-origin", null],
    );
  }
});

test("it serves no other file, host name or method", async (t) => {
  const folder = scratch(t);
  copyFileSync(MASSIF, path.join(folder, "massif.out"));
  writeFileSync(path.join(folder, "other.txt"), "not for the browser");
  const { url, sources } = await started(t, ["massif.out"], { cwd: folder });
  const served = sources[0].pathname;
  const others = [
    ...[
      "/massif.out",
      "/other.txt",
      "/../cli.js",
      "/..%2fcli.js",
      "/%2e%2e/cli.js",
      "/assets/",
      "/%",
      "/%00",
    ],
    ...[served.replace("massif.out", "other.txt"), `${served}/../other.txt`, served.replace(/\w{32}/, "0")],
  ];
  for (const other of others) assert.equal(await statusOf(url, other), 404, other);

  const as = (host) => statusOf(url, served, { headers: { host } });
  assert.deepEqual([await as(url.host), await as(`localhost:${url.port}`)], [200, 200]);
  for (const host of [`other.test:${url.port}`, `localhost.other.test:${url.port}`, "127.0.0.1"]) {
    assert.equal(await as(host), 403, host);
  }
  assert.equal(await statusOf(url, served, { method: "PUT" }), 405);
  assert.equal(await statusOf(url, served, { method: "HEAD" }), 200);
});

test("two runs never share a file's address, and a port in use is an error", async (t) => {
  const [first, second] = [await started(t, [MASSIF]), await started(t, [MASSIF])];
  assert.notEqual(first.sources[0].pathname, second.sources[0].pathname);
  const { status, stderr } = proflens([MASSIF, "--no-open", "--port", first.url.port]);
  assert.equal(status, 2);
  assert.match(stderr, /Port \d+ cannot be used: address already in use/);
});

test("standard input can be fetched twice, and is gone afterwards", async (t) => {
  const TMPDIR = scratch(t);
  const { sources, stop } = await started(t, ["-"], {
    input: "main;work 3\n",
    env: { ...process.env, TMPDIR },
  });
  const read = async () => (await fetch(sources[0])).text();
  assert.deepEqual([await read(), await read()], ["main;work 3\n", "main;work 3\n"]);
  assert.equal(readdirSync(TMPDIR).length, 1);
  assert.deepEqual(await stop(), [0, null]);
  assert.deepEqual(readdirSync(TMPDIR), []);
});

test("it starts the browser at the address", async (t) => {
  const cwd = scratch(t);
  const [BROWSER, record] = ["browser", "opened"].map((name) => path.join(cwd, name));
  writeFileSync(BROWSER, '#!/bin/sh\nprintf %s "$1" >opening && mv opening opened\n', { mode: 0o755 });
  const { url, stop } = await serving([MASSIF, "--port", "0"], { cwd, env: { ...process.env, BROWSER } });
  t.after(stop);
  for (let tries = 0; tries < 600 && !existsSync(record); tries++) await setTimeout(50);
  assert.equal(readFileSync(record, "utf8"), url.href);
});
