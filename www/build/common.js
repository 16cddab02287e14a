/** @import { InlineConfig } from "vite" */
import { inRepository } from "./paths.js";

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
