// Times other programs.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";

/** @param {string} program */
export const isInstalled = (program) =>
  (process.env.PATH ?? "").split(path.delimiter).some((folder) => existsSync(path.join(folder, program)));

/**
 * The milliseconds from its start to its exit. What it prints is dropped.
 * @param {string} program
 * @param {string[]} args
 */
export function timeToExit(program, args) {
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, {
    stdio: ["ignore", "ignore", "pipe"],
    maxBuffer: Infinity,
  });
  if (status !== 0) throw new Error(`${program} failed: ${stderr}`);
  return performance.now() - start;
}

const REPORT_MEMORY = `data:text/javascript,process.on("exit", () => console.error("kB", process.resourceUsage().maxRSS))`;

/**
 * The time and the peak resident memory of a Node script. What it prints is dropped.
 * @param {string[]} args
 */
export function costOfNode(args) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ["--import", REPORT_MEMORY, ...args], {
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
    maxBuffer: Infinity,
    timeout: 60_000,
  });
  if (status !== 0) throw new Error(`${args.join(" ")} failed: ${stderr}`);
  return { ms: performance.now() - start, bytes: Number(/kB (\d+)\n$/.exec(stderr)?.[1]) * 1024 };
}

export const DESKTOP = ["xvfb-run", "dbus-run-session", "xdotool"];

/**
 * The milliseconds until a desktop program shows a file, in an X server of its own.
 * @param {string} program
 * @param {string} file
 */
export function timeToWindow(program, file) {
  const watcher = [process.execPath, path.join(import.meta.dirname, "watch-window.js"), program, file];
  const server = ["-a", "-s", "-screen 0 1600x1000x24 -nolisten tcp", "dbus-run-session", "--"];
  const { stdout, stderr } = spawnSync("xvfb-run", [...server, ...watcher], { encoding: "utf8" });
  const ms = Number(/^loaded (\S+)$/m.exec(stdout)?.[1]);
  if (Number.isNaN(ms)) throw new Error(`${program} did not open ${file}: ${stderr.slice(-500)}`);
  return ms;
}
