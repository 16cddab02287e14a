/** @import { InlineConfig, Plugin, Rolldown } from "vite" */
import { build } from "vite";
import { inRepository } from "./paths.js";

/** The first with all of wasm SIMD, `OffscreenCanvas`, `color-mix()` and `:has()`. */
const BROWSERS = ["chrome111", "edge111", "firefox121", "safari16.4", "ios16.4"];

/**
 * Build options for what runs in a browser. Minifying is what rewrites nested CSS and `light-dark()`.
 * @type {InlineConfig["build"]}
 */
export const forBrowsers = { target: BROWSERS, cssMinify: true, reportCompressedSize: false };

/**
 * What every Vite build here starts from.
 * @type {InlineConfig}
 */
export const common = { configFile: false, envDir: false, logLevel: "warn" };

/**
 * Bundles one entry point into a script, by default in dist/.
 * @param {{ entry: string, name: string, format?: "es" | "iife", plugins?: Plugin[],
 *   define?: Record<string, string>, output?: Rolldown.OutputOptions } & InlineConfig["build"]} script
 */
export function bundleScript({ entry, name, format = "es", plugins, define, output, ...options }) {
  return build({
    ...common,
    root: inRepository("."),
    publicDir: false,
    plugins,
    define,
    build: {
      ...forBrowsers,
      lib: { entry: inRepository(entry), formats: [format], name: "proflens", fileName: () => name },
      emptyOutDir: false,
      // For an ES library Vite would leave the whitespace in, but docs pages load these files as they are.
      rolldownOptions: {
        external: [/^node:/],
        output: { ...output, ...(options.minify && { minify: true }) },
      },
      ...options,
    },
  });
}
