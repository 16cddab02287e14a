// npm's `prepare` step: builds dist/ when the package is packed, or installed from a git URL or a folder.
import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { inRepository } from "./paths.js";
import { isReleaseCurrent } from "./stamp.js";

// The build may run `npm ci`, which must not inherit a global install's target.
const { npm_config_global: isGlobal, ...env } = process.env;
const root = inRepository(".");

const isOwnProject = !isGlobal && realpathSync(env.npm_config_local_prefix ?? root) === realpathSync(root);
const onlyFetchesTools = isOwnProject && ["ci", "install"].includes(env.npm_command ?? "");
// Before version 11, `npm pack` runs this step even when it is told to run none.
const isUnwanted = env.npm_config_ignore_scripts === "true";

if (!onlyFetchesTools && !isUnwanted && !isReleaseCurrent()) {
  // Standard output belongs to npm, which prints the tarball's name there.
  const { status, error } = spawnSync("cargo", ["xtask", "build"], {
    cwd: root,
    env,
    stdio: ["ignore", 2, 2],
  });
  if (error) console.error(`Building proflens from source needs Rust, from rustup (${error.message}).`);
  process.exitCode = status ?? 1;
}
