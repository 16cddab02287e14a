import { execFile } from "node:child_process";
import { CLI } from "../node/command.js";

/** What the command prints, also over a budget. It does not block, so that runs overlap. */
export const printed = (...args) =>
  new Promise((resolve, reject) => {
    execFile(process.execPath, [CLI, ...args], { maxBuffer: Infinity }, (error, stdout) =>
      error && error.code !== 1 ? reject(error) : resolve(stdout),
    );
  });
