import { binaryWasmUrl, wasmUrl, workerUrl } from "./assets.ts";
import type { Platform, Thread } from "./connection.ts";
import { engineMissing, ProfileError } from "./error.ts";
import type { Reply } from "./messages.ts";

async function compile(url: URL): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  // Streaming insists on a content type that some static hosts do not send.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

let bootstrapUrl: string | undefined;

/** A worker's script must have the page's origin, but may then import one from anywhere. */
function startWorker(): Worker {
  if (!workerUrl.protocol.startsWith("http") || workerUrl.origin === self.origin)
    return new Worker(workerUrl);
  const bootstrap = `importScripts(${JSON.stringify(workerUrl.href)});`;
  bootstrapUrl ??= URL.createObjectURL(new Blob([bootstrap], { type: "text/javascript" }));
  return new Worker(bootstrapUrl);
}

function spawn(...[onReply, onFailure]: Parameters<Platform["spawn"]>): Thread {
  const worker = startWorker();
  let hasRun = false;
  worker.onmessage = (event: MessageEvent<Reply>) => {
    hasRun = true;
    onReply(event.data);
  };
  worker.onmessageerror = () => onReply({ crash: "its answer could not be read" });
  worker.onerror = (event) => {
    // Otherwise it would also count as an uncaught error of the page.
    event.preventDefault();
    if (hasRun) return onReply({ crash: event.message || "its worker died" });
    const hint = "The file may be missing, or the page's Content-Security-Policy may forbid it.";
    onFailure(`The engine's worker could not be started from ${workerUrl.href}. ${hint}`);
  };
  return {
    post: (call, transfer) => worker.postMessage(call, transfer),
    setBusy: () => undefined,
    terminate: () => worker.terminate(),
  };
}

const compiled = new Map<URL, Promise<WebAssembly.Module>>();

export const browserPlatform: Platform = {
  sharesBlobs: true,
  spawn,
  compile(module) {
    const url = (module ? binaryWasmUrl : wasmUrl) as URL | undefined;
    if (!url)
      return Promise.reject(new ProfileError("unavailable", "An exported file cannot read binaries."));
    const compiling =
      compiled.get(url) ??
      compile(url).catch((error: unknown) => {
        compiled.delete(url);
        throw engineMissing(url, error);
      });
    compiled.set(url, compiling);
    return compiling;
  },
};
