// Adds the command line to dist/, after bundle.js.
// Usage: node www/build/package.js [--release]
import { chmod } from "node:fs/promises";
import { parseArgs } from "node:util";
import { bundleScript } from "./common.js";
import { inRepository } from "./paths.js";
import { keepAssetUrls } from "./plugins.js";
import { stampRelease } from "./stamp.js";

const { values } = parseArgs({ options: { release: { type: "boolean" } } });

await bundleScript({
  entry: "www/cli/main.ts",
  name: "cli.js",
  plugins: [keepAssetUrls()],
  output: { banner: "#!/usr/bin/env node", codeSplitting: false },
  minify: false,
});
await chmod(inRepository("dist/cli.js"), 0o755);

if (values.release) stampRelease();
