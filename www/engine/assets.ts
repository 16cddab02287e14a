// Bundlers find and copy assets by this exact pattern.
export const wasmUrl = new URL("./proflens.wasm", import.meta.url);
export const binaryWasmUrl = new URL("./proflens-binary.wasm", import.meta.url);
export const workerUrl = new URL("./proflens-worker.js", import.meta.url);
