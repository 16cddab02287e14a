import { messageOf, ProfileError } from "./error.ts";

const BUFFER_BYTES = 2 << 20;
/** Each report of progress is painted, which takes a core from the reading. */
export const PROGRESS_MS = 250;

type Read = () => Promise<Uint8Array<ArrayBuffer> | undefined>;

/** Chromium's garbage collector takes a reader while it waits with a buffer, and that read then never ends. */
const keptAlive = new Set<ReadableStreamBYOBReader>();

/** Reading into one buffer again and again takes half the time of getting a new one for each chunk. */
export function readerOf(stream: ReadableStream<Uint8Array<ArrayBuffer>>, size: number): Read {
  try {
    const reader = stream.getReader({ mode: "byob" });
    let buffer = new ArrayBuffer(Math.min(BUFFER_BYTES, size + 1));
    return async () => {
      keptAlive.add(reader);
      const { done, value } = await reader
        .read(new Uint8Array(buffer))
        .finally(() => keptAlive.delete(reader));
      if (!done) buffer = value.buffer;
      return done ? undefined : value;
    };
  } catch {
    // Safari's streams take no buffer.
    const reader = stream.getReader();
    return async () => (await reader.read()).value;
  }
}

/** Each chunk is valid until the next is asked for. */
export async function* chunksOf(blob: Blob): AsyncGenerator<Uint8Array> {
  const read = readerOf(blob.stream(), blob.size);
  // Chromium may never answer a read into a buffer after the last byte.
  for (let left = blob.size || Infinity; left > 0;) {
    const bytes = await read().catch((error: unknown) => {
      throw new ProfileError(
        "unreadable",
        `The file could not be read (${messageOf(error)}). It may have changed or moved.`,
      );
    });
    if (!bytes) return;
    left -= bytes.length;
    yield bytes;
  }
}
