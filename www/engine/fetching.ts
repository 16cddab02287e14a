// Receives a file over the network, in a worker or on a page.
import { PROGRESS_MS, readerOf } from "./chunks.ts";

/** By content, because hosts label files of an unknown kind in every way, `text/html` included. */
const HTML_PAGE = /^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|(?:html|head|body|meta|title|script)[\s>])/i;
const HEAD_BYTES = 1024;
/** A file on this machine needs no copy in the browser's cache, which takes as long as fetching it. */
const LOOPBACK = /^(?:localhost|127\.0\.0\.1|\[::1\])$/;
/** Keeping more of such a file takes longer than parsing it. Fetching it again later costs little. */
const MOST_KEPT_BYTES = 32 << 20;
/** The rest goes into blobs at once. They are slow to make, but a browser may keep them on disk. */
const MOST_LOOSE_BYTES = 256 << 20;

export interface Progress {
  loaded: number;
  total: number | undefined;
}

export interface Fetched {
  /** Empty if the bytes were not kept. */
  parts: (Uint8Array<ArrayBuffer> | Blob)[];
  checksum?: bigint;
  size: number;
  lastModified: number;
  /** The `Content-Length`, or 0. */
  sent: number;
}

/** A number is the server's status. */
export type FetchFailure = { failure: "refused" | "cut" | "page" | number };

interface Receiver {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Bytes that are not kept are valid until it returns. */
  onBytes?: (bytes: Uint8Array, areKept: boolean) => void;
  mayFetchAgain?: boolean;
}

export async function fetchParts(href: string, receiver: Receiver): Promise<Fetched | FetchFailure> {
  const isLocal = LOOPBACK.test(new URL(href).hostname);
  const cache = isLocal ? "no-store" : "default";
  // A worker does not inherit its page's policy.
  const request = fetch(href, { signal: receiver.signal, cache, referrerPolicy: "same-origin" });
  const response = await request.catch(() => undefined);
  if (!response?.ok) return { failure: response?.status ?? "refused" };
  return receive(response, receiver, isLocal).catch(() => ({ failure: "cut" }));
}

async function receive(
  { body, headers }: Response,
  { onProgress, onBytes, mayFetchAgain }: Receiver,
  isLocal: boolean,
): Promise<Fetched | FetchFailure> {
  const sent = Number(headers.get("content-length"));
  // The length counts compressed bytes if the server compressed them, which CORS may also hide from us.
  const length = headers.has("content-encoding") ? 0 : sent;
  const reuse = body && mayFetchAgain && isLocal && length > MOST_KEPT_BYTES && readerOf(body, length);
  const reader = reuse ? undefined : body?.getReader();
  const parts: Fetched["parts"] = [];
  let [size, head, reportedAt] = [0, "", performance.now()];
  for (let bytes; (bytes = reuse ? await reuse() : (await reader?.read())?.value);) {
    if (size < HEAD_BYTES) head += new TextDecoder().decode(bytes.subarray(0, HEAD_BYTES));
    onBytes?.(bytes, !reuse);
    size += bytes.length;
    if (!reuse) parts.push(size > MOST_LOOSE_BYTES ? new Blob([bytes]) : bytes);
    if (performance.now() - reportedAt < PROGRESS_MS) continue;
    reportedAt = performance.now();
    onProgress?.({ loaded: size, total: length >= size ? length : undefined });
  }
  if (HTML_PAGE.test(head)) return { failure: "page" };
  return { parts, size, sent, lastModified: Date.parse(headers.get("last-modified") ?? "") || Date.now() };
}
