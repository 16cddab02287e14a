// Gets a file's bytes into a worker.
import type { Connection, Platform } from "./connection.ts";
import { Download } from "./download.ts";
import { ProfileError } from "./error.ts";

/** A file's bytes, or its text. */
export type SourceFile = Blob | Uint8Array | ArrayBuffer | string | ReadableStream<Uint8Array>;

/** Copying more at once would hold up the page. */
const SLICE_BYTES = 4 << 20;
/** The worker has this much to go on with while more is read. */
const AHEAD_BYTES = 8 << 20;

export type Readable = Blob | Uint8Array | ReadableStream<Uint8Array>;

/** A browser refuses to read a file again once the profiler has overwritten it. The site puts its copies here. */
export const copies = new WeakMap<object, File>();

export const lasting = async <T extends object>(file: T): Promise<T | File> =>
  copies.get(file) ?? (file instanceof Download ? file.whole() : file);

export function readable(file: SourceFile): Readable {
  if (typeof file === "string") return new Blob([file]);
  if (ArrayBuffer.isView(file)) return new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
  if (file instanceof ArrayBuffer) return new Uint8Array(file);
  // By shape, because a file from another frame is no instance of this frame's classes.
  if (typeof file === "object" && ("stream" in Object(file) || "getReader" in Object(file))) return file;
  throw new ProfileError(
    "bad-option",
    "A profile must be a Blob, a Uint8Array, a string or a stream, or an array of them.",
  );
}

export function sizeOf(file: Readable): number {
  return "size" in file ? file.size : "length" in file ? file.length : NaN;
}

export async function send(
  connection: Connection,
  given: Readable,
  platform: Platform,
  signal?: AbortSignal,
): Promise<void> {
  const file = await lasting(given);
  if ("stream" in file && platform.sharesBlobs) return connection.call("pushBlob", file);
  const unparsed: { size: number; parsing: Promise<unknown> }[] = [];
  let waiting = 0;
  const push = async (bytes: Uint8Array): Promise<void> => {
    for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
      const slice = bytes.subarray(start, start + SLICE_BYTES);
      // A copy, so that the caller keeps its bytes.
      const parsing = connection.call("push", new Uint8Array(slice));
      parsing.catch(() => undefined);
      unparsed.push({ size: slice.length, parsing });
      for (waiting += slice.length; waiting > AHEAD_BYTES; waiting -= unparsed.shift()?.size ?? 0)
        await unparsed[0]?.parsing;
    }
  };
  if (file instanceof Uint8Array) await push(file);
  else
    await ("stream" in file ? file.stream() : file).pipeTo(new WritableStream({ write: push }), { signal });
  for (const { parsing } of unparsed) await parsing;
}
