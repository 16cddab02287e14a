import { lasting } from "../../engine/files.ts";
import { allOf, type Files } from "../common/files.ts";

const SLICE_BYTES = 4 << 20;

/** Gives false too if either cannot be read, or once the signal aborts. */
export async function haveSameBytes(a: Files, b: Files, signal?: AbortSignal): Promise<boolean> {
  const whole = async (files: Files): Promise<Blob> => new Blob(await Promise.all(allOf(files).map(lasting)));
  const blobs = [await whole(a), await whole(b)] as const;
  const { size } = blobs[0];
  if (size !== blobs[1].size) return false;
  for (let start = 0; start < size; start += SLICE_BYTES) {
    const reading = blobs.map((blob) => blob.slice(start, start + SLICE_BYTES).arrayBuffer());
    const [first, second] = await Promise.all(reading).catch(() => []);
    if (!first || !second || signal?.aborted || !areEqual(first, second)) return false;
  }
  return true;
}

function areEqual(a: ArrayBuffer, b: ArrayBuffer): boolean {
  if (a.byteLength !== b.byteLength) return false;
  const words = a.byteLength >> 2;
  const [first, second] = [new Int32Array(a, 0, words), new Int32Array(b, 0, words)];
  for (let at = 0; at < words; at++) if (first[at] !== second[at]) return false;
  const rest = new Uint8Array(b, words * 4);
  return new Uint8Array(a, words * 4).every((byte, at) => byte === rest[at]);
}
