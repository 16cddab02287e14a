import { wasmUrl, workerUrl } from "./assets.ts";
import type { Platform } from "./connection.ts";
import { messageOf, ProfileError } from "./error.ts";
import type { Reply } from "./messages.ts";

let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(wasmUrl);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  // Streaming insists on a content type that some static hosts do not send.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

export const browserPlatform: Platform = {
  sharesBlobs: true,

  compile() {
    compiled ??= compile().catch((error: unknown) => {
      compiled = undefined;
      throw new ProfileError(`The engine could not be loaded from ${wasmUrl.href} (${messageOf(error)}).`);
    });
    return compiled;
  },

  spawn(onReply, onFailure) {
    const worker = new Worker(workerUrl);
    worker.onmessage = (event: MessageEvent<Reply>) => onReply(event.data);
    worker.onerror = () => onFailure(`The engine's worker could not be started from ${workerUrl.href}.`);
    return {
      post: (call, transfer) => worker.postMessage(call, transfer),
      setBusy: () => undefined,
      terminate: () => worker.terminate(),
    };
  },
};
