// Bundlers find and copy assets by this exact pattern.
export const wasmUrl = new URL("./proflens-full.wasm", import.meta.url);
/** The engine without what few profiles need. An embed tries it first. */
export const leanWasmUrl = new URL("./proflens.wasm", import.meta.url);
export const workerUrl = new URL("./proflens-worker.js", import.meta.url);
