import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import semver from "semver";
import { fixture, ROOT, scratch, serving } from "./command.js";

function run(cwd, program, args, env = {}) {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    encoding: "utf8",
    env: { ...process.env, ...env },
  });
  assert.equal(status, 0, `${program} ${args.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

const USE_API = `
import { open, ProfileError, type Top } from "proflens";
const profile = await open(new Uint8Array(), { format: "massif" });
const top: Top = await profile.top({ by: "file", foldAllocators: true });
export const self: number | bigint | undefined = top.rows[0]?.self;
export const line = (error: unknown) => error instanceof ProfileError && error.line;
// @ts-expect-error The types are real, so a wrong option is refused.
await profile.top({ by: "colour" });
`;
const USE_ELEMENT = `${USE_API}
const viewer = document.createElement("proflens-viewer");
document.body.append(viewer);
export const loaded: boolean = await viewer.load(new Blob([]), { state: { view: "top" } });
`;

test("the tarball works where it is installed", async (t) => {
  const home = scratch(t);
  const inHome = (name) => path.join(home, name);
  // A development build leaves the declarations out.
  if (!existsSync(path.join(ROOT, "dist/types"))) run(ROOT, process.execPath, ["www/build/types.js"]);
  const tarball = run(ROOT, "npm", [
    "pack",
    "--ignore-scripts",
    "--silent",
    "--pack-destination",
    home,
  ]).trim();
  writeFileSync(inHome("package.json"), '{ "type": "module", "private": true }');
  run(home, "npm", ["install", "--offline", "--no-audit", "--no-fund", `./${tarball}`]);
  copyFileSync(fixture("examples/massif.out"), inHome("massif.out"));
  const command = inHome("node_modules/.bin/proflens");

  await t.test("it holds built files alone, and brings no other package", () => {
    const files = run(home, "tar", ["tzf", tarball]).trim().split("\n");
    const stray = files.filter(
      (file) =>
        !/^package\/(dist\/|LICENSE-|README|package\.json)/.test(file) || /\.(map|sha256)$/.test(file),
    );
    assert.deepEqual(stray, []);
    const { packages } = JSON.parse(readFileSync(inHome("package-lock.json")));
    assert.deepEqual(Object.keys(packages), ["", "node_modules/proflens"]);
  });

  await t.test("the notices cover what is shipped, and not the tools", () => {
    for (const folder of ["dist", "dist/site"]) {
      const notices = readFileSync(inHome(`node_modules/proflens/${folder}/THIRD-PARTY-NOTICES.txt`), "utf8");
      for (const name of ["nom", "plotters", "wasm-bindgen", "lit-html", "idb"])
        assert.match(notices, new RegExp(`^${name} \\d`, "m"));
      assert.match(notices, /Redistribution and use in source and binary forms/);
      assert.doesNotMatch(notices, /^(proptest|syn|ts-rs-macros|typescript) \d/m);
    }
  });

  await t.test("the command reads, draws, exports and serves", async () => {
    assert.match(run(home, command, ["top", "massif.out"]), /1\.83 MiB.*open_session/);
    run(home, command, ["chart", "massif.out", "-o", "heap.svg"]);
    assert.match(readFileSync(inHome("heap.svg"), "utf8"), /<svg .*<\/svg>/s);
    run(home, command, ["html", "massif.out", "-o", "report.html"]);
    assert.match(readFileSync(inHome("report.html"), "utf8"), /^<!doctype html>.*<\/html>\n$/s);
    const { url, stop } = await serving(["massif.out", "--no-open", "--port", "0"], {
      cli: command,
      cwd: home,
    });
    t.after(stop);
    assert.match(await (await fetch(url)).text(), /<proflens-viewer/);
  });

  await t.test("the API opens a profile", () => {
    const script = `import { open } from "proflens"; import { openAsBlob } from "node:fs";
      console.log((await (await open(await openAsBlob("massif.out"))).top()).total);`;
    assert.equal(
      run(home, process.execPath, ["--input-type=module", "-e", script], { FORCE_COLOR: "0" }),
      "12135392\n",
    );
  });

  await t.test("the types check in Node and through a bundler", () => {
    const check = (source, options) => {
      writeFileSync(inHome("use.ts"), source);
      const common = ["--noEmit", "--strict", "--skipDefaultLibCheck", "--target", "es2022"];
      run(home, path.join(ROOT, "node_modules/.bin/tsc"), [...common, ...options, "use.ts"]);
    };
    const nodeTypes = ["--typeRoots", path.join(ROOT, "node_modules/@types"), "--types", "node"];
    check(USE_API, ["--module", "nodenext", "--lib", "es2022", ...nodeTypes]);
    check(USE_ELEMENT, ["--module", "preserve", "--lib", "es2022,dom"]);
  });
});

test("`prepare` builds only when a package is wanted and the sources have changed", (t) => {
  const home = scratch(t);
  const inHome = (name) => path.join(home, name);
  for (const folder of ["checkout/dist", "bin", "user"]) mkdirSync(inHome(folder), { recursive: true });
  cpSync(path.join(ROOT, "www/build"), inHome("checkout/www/build"), { recursive: true });
  const { name, version, type, scripts } = JSON.parse(readFileSync(path.join(ROOT, "package.json")));
  writeFileSync(inHome("checkout/package.json"), JSON.stringify({ name, version, type, scripts }));
  // Stands in for the build: it leaves a trace and the stamp.
  const stamp = `node -e 'import("./www/build/stamp.js").then((stamp) => stamp.stampRelease())'`;
  writeFileSync(inHome("bin/cargo"), `#!/bin/sh\ntouch ../built && ${stamp}\n`, { mode: 0o755 });
  const builds = (folder, ...args) => {
    rmSync(inHome("built"), { force: true });
    run(inHome(folder), "npm", [...args, "--offline", "--no-audit"], {
      PATH: `${inHome("bin")}:${process.env.PATH}`,
    });
    return existsSync(inHome("built"));
  };
  assert.deepEqual([builds("checkout", "install"), builds("checkout", "ci")], [false, false]);
  assert.deepEqual([builds("checkout", "pack"), builds("checkout", "pack")], [true, false]);
  writeFileSync(inHome("checkout/www/new.ts"), "");
  writeFileSync(inHome("user/package.json"), "{}");
  assert.equal(builds("user", "install", "--install-links", "../checkout"), true);
});

test("every locked package runs on the oldest Node that we support", () => {
  const { "": own, ...locked } = JSON.parse(
    readFileSync(path.join(ROOT, "package-lock.json"), "utf8"),
  ).packages;
  const oldest = semver.minVersion(own.engines.node);
  const unfit = Object.keys(locked).filter(
    (name) => !semver.satisfies(oldest, locked[name].engines?.node ?? "*"),
  );
  assert.deepEqual(unfit, []);
});
