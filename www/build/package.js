// Adds the command line to dist/, after bundle.js.
// Usage: node www/build/package.js [--release]
import { chmod } from "node:fs/promises";
import { parseArgs } from "node:util";
import { build } from "vite";
import { forScript } from "./common.js";
import { inRepository } from "./paths.js";
import { keepAssetUrls } from "./plugins.js";
import { stampRelease } from "./stamp.js";

const { values } = parseArgs({ options: { release: { type: "boolean" } } });

await build({
  ...forScript,
  plugins: [keepAssetUrls()],
  build: {
    lib: { entry: inRepository("www/cli/main.ts"), formats: ["es"], fileName: () => "cli.js" },
    emptyOutDir: false,
    minify: false,
    reportCompressedSize: false,
    rolldownOptions: {
      external: [/^node:/],
      output: { banner: "#!/usr/bin/env node", codeSplitting: false },
    },
  },
});
await chmod(inRepository("dist/cli.js"), 0o755);

if (values.release) stampRelease();
