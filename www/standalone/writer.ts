// All that writes an HTML file. It holds a second copy of the viewer, so only an export downloads it.
export { pack } from "./packing.ts";
export { assemblePage } from "./page.ts";
export { standaloneScript } from "./script.ts";
