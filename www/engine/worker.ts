// The entry of the worker, in browsers and in Node.
import { messageOf, type ProfileError } from "./error.ts";
import type { Fetched } from "./fetching.ts";
import { Host } from "./host.ts";
import type { Call, Reply } from "./messages.ts";

const node = globalThis.process as NodeJS.Process | undefined;
const port = (node?.getBuiltinModule("node:worker_threads").parentPort ?? self) as unknown as MessagePort;
const send = (reply: Reply, transfer: Transferable[] = []): void => port.postMessage(reply, transfer);
const host = new Host((bytesRead, total) => send({ bytesRead, total }));

function transferablesOf(value: unknown): Transferable[] {
  if (value instanceof Uint8Array) return [value.buffer as ArrayBuffer];
  if (value instanceof Object && "sent" in value)
    return (value as Fetched).parts.flatMap((part) => ("buffer" in part ? part.buffer : []));
  return value instanceof Object && "bitmap" in value ? [value.bitmap as ImageBitmap] : [];
}

async function answer({ id, method, args }: Call): Promise<void> {
  try {
    const value = await host.run(method, args);
    send({ id, value }, transferablesOf(value));
  } catch (error) {
    if (error instanceof Error && error.name === "ProfileError") {
      const { message, code, line } = error as ProfileError;
      send({ id, refusal: message, code, line });
    } else {
      send({ crash: messageOf(error), isOutOfMemory: host.isOutOfMemory() });
    }
  }
}

// Calls run in the order they were made, even those that wait.
let queue = Promise.resolve();
port.addEventListener("message", (event: MessageEvent<Call>) => {
  queue = queue.then(() => answer(event.data));
});
