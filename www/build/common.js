/** @import { InlineConfig } from "vite" */
import { inRepository } from "./paths.js";

/** Named, since Vite's default moves on. Safari 16.4 is the first with wasm SIMD and `OffscreenCanvas`. */
const BROWSERS = ["chrome111", "edge111", "firefox114", "safari16.4", "ios16.4"];

/**
 * Build options for what runs in a browser. Minifying is what rewrites nested CSS and `light-dark()`.
 * @type {InlineConfig["build"]}
 */
export const forBrowsers = { target: BROWSERS, cssMinify: true };

/**
 * What every Vite build here starts from.
 * @type {InlineConfig}
 */
export const common = { configFile: false, envDir: false, logLevel: "warn" };

/**
 * For a build that makes a script, not a site.
 * @type {InlineConfig}
 */
export const forScript = { ...common, root: inRepository("."), publicDir: false };
