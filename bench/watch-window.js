// Starts a Qt program on a file, and prints when it was last busy before it came to rest with that file
// in a window's title. Usage, inside an X server on Linux: node watch-window.js PROGRAM FILE
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";

const POLL_MS = 20;
const REST_MS = 1500;
const PATIENCE_MS = 120_000;

const [program = "", file = ""] = process.argv.slice(2);
const home = mkdtempSync(path.join(tmpdir(), "proflens-peer-"));
writeFileSync(path.join(home, "kcachegrindrc"), "[TipOfDay]\nRunOnStart=false\n");
const folders = { HOME: home, XDG_RUNTIME_DIR: home, XDG_CONFIG_HOME: home, XDG_CACHE_HOME: home };

const start = performance.now();
const peer = spawn(program, ["-qwindowgeometry", "1600x1000+0+0", file], {
  env: { ...process.env, ...folders, LANG: "C.UTF-8" },
  stdio: "ignore",
});
const exited = once(peer, "exit");

/** A thread that waits for a core or for the disk counts too. */
function isRunning() {
  const tasks = `/proc/${peer.pid}/task`;
  try {
    return readdirSync(tasks).some((task) => /\) [RD] /.test(readFileSync(`${tasks}/${task}/stat`, "utf8")));
  } catch {
    // A thread ended meanwhile.
    return true;
  }
}

function showsFile() {
  const search = ["search", "--onlyvisible", "--name", ".", "getwindowname", "%@"];
  return spawnSync("xdotool", search, { encoding: "utf8" }).stdout.includes(path.basename(file));
}

let [busy, wasRunning] = [start, true];
while (peer.exitCode === null && performance.now() - start < PATIENCE_MS) {
  await setTimeout(POLL_MS);
  const running = isRunning();
  // One sample alone is a timer.
  if (running && wasRunning) busy = performance.now();
  wasRunning = running;
  if (performance.now() - busy > REST_MS && showsFile()) {
    console.log(`loaded ${busy - start}`);
    break;
  }
}
peer.kill("SIGKILL");
await exited;
rmSync(home, { recursive: true, force: true });
