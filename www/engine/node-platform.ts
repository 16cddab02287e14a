import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { binaryWasmUrl, wasmUrl, workerUrl } from "./assets.ts";
import type { Platform } from "./connection.ts";

const compiled: Record<string, Promise<WebAssembly.Module>> = {};

export const nodePlatform: Platform = {
  sharesBlobs: false,

  compile: (module) =>
    (compiled[module ?? "engine"] ??= readFile(module ? binaryWasmUrl : wasmUrl).then((bytes) =>
      WebAssembly.compile(bytes),
    )),

  spawn(onReply) {
    // Flags such as --input-type are meant for the caller's script, and would stop this one.
    const worker = new Worker(workerUrl, { execArgv: [] });
    worker.on("message", onReply);
    worker.on("error", ({ message, code }: NodeJS.ErrnoException) =>
      onReply({ crash: message, isOutOfMemory: code === "ERR_WORKER_OUT_OF_MEMORY" }),
    );
    worker.on("exit", (status) => onReply({ crash: `its worker exited with code ${status}` }));
    return {
      post: (call, transfer) => worker.postMessage(call, transfer),
      setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
      terminate: () => void worker.terminate(),
    };
  },
};
