import { browserPlatform } from "../../engine/browser-platform.ts";
import { messageOf, ProfileError } from "../../engine/error.ts";
import { PROGRESS_MS } from "../../engine/chunks.ts";
import { type OpenOptions, parseAhead } from "../../engine/load.ts";
import { checkMembers } from "./lost-members.ts";

/** By content, because hosts label files of an unknown kind in every way, `text/html` included. */
const HTML_PAGE = /^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|(?:html|head|body|meta|title|script)[\s>])/i;

/** A file on this machine needs no copy in the browser's cache, which takes as long as fetching it. */
const LOOPBACK = /^(?:localhost|127\.0\.0\.1|\[::1\])$/;
/** A download goes this far ahead of its parser, as it does while the engine is still on its way. */
const LEAD_BYTES = 32 << 20;
/** A browser may keep a blob on disk, but not the chunks that wait for one. */
const PART_BYTES = 8 << 20;

function resolve(url: string | URL): URL {
  try {
    return new URL(url, document.baseURI);
  } catch {
    throw new ProfileError("bad-option", `"${String(url)}" is not a valid address.`);
  }
}

/** The last part of an address's path, which is what a download of it would be called. */
export function nameFromUrl(url: string | URL): string {
  let name: string | undefined;
  try {
    const { pathname, protocol } = resolve(url);
    if (protocol !== "data:" && protocol !== "blob:") name = pathname.split("/").findLast(Boolean);
    return decodeURIComponent(name ?? "profile");
  } catch {
    return name ?? "profile";
  }
}

/** A browser does not tell a script why a request failed, so this names the likely causes. */
function explainRefusal({ href, origin, protocol }: URL): string {
  if (protocol === "file:")
    return "A page may not fetch files from disk. Serve the page and the profile by HTTP.";
  if (protocol === "data:" || protocol === "blob:") return `The ${protocol} address could not be read.`;
  if (protocol !== "http:" && protocol !== "https:") return `${href} is not an HTTP address.`;
  const lead = `${href} could not be fetched`;
  if (!navigator.onLine) return `${lead}, because this device is offline.`;
  if (origin === location.origin) return `${lead}. The server cannot be reached, or the request was blocked.`;
  if (protocol === "http:" && location.protocol === "https:") {
    return `${lead}. An HTTPS page may not be allowed to load from plain HTTP; try an https: address.`;
  }
  return `${lead}. The server cannot be reached, or does not let other sites read it (CORS: it must send Access-Control-Allow-Origin).`;
}

function explainStatus(href: string, status: number): string {
  if (status === 404 || status === 410) return `There is no file at ${href} (HTTP ${status}).`;
  if (status === 401 || status === 403) return `The server denies access to ${href} (HTTP ${status}).`;
  return `The server answered HTTP ${status} for ${href}.`;
}

async function download(
  { body, headers }: Response,
  onProgress: OpenOptions["onProgress"],
  parser: WritableStreamDefaultWriter<Uint8Array> | undefined,
): Promise<Blob> {
  // The length counts compressed bytes if the server compressed them, which CORS may also hide from us.
  const length = headers.has("content-encoding") ? 0 : Number(headers.get("content-length"));
  const [reader, parts, chunks] = [body?.getReader(), [] as Blob[], [] as BlobPart[]];
  let [loaded, reportedAt] = [0, performance.now()];
  for (let bytes; (bytes = (await reader?.read())?.value);) {
    // A parser that has given up says why later.
    await parser?.write(bytes).catch(() => (parser = undefined));
    chunks.push(bytes);
    loaded += bytes.length;
    if (loaded > (parts.length + 1) * PART_BYTES) parts.push(new Blob(chunks.splice(0)));
    if (performance.now() - reportedAt < PROGRESS_MS && loaded !== length) continue;
    reportedAt = performance.now();
    onProgress?.({ loaded, total: length >= loaded ? length : undefined });
  }
  parser?.close().catch(() => undefined);
  return new Blob([...parts, ...chunks]);
}

/**
 * Downloads a profile. Rejects with a `ProfileError` that names the cause, or with the signal's reason.
 * With `isWhole`, the file is a profile by itself and is parsed meanwhile, in a worker that `load` takes or the signal ends.
 */
export async function fetchProfile(
  url: string | URL,
  options: OpenOptions = {},
  isWhole = false,
): Promise<File> {
  const { signal, onProgress } = options;
  const address = resolve(url);
  const fail = (message: string): never => {
    signal?.throwIfAborted();
    throw new ProfileError("unreadable", message);
  };
  const cache = LOOPBACK.test(address.hostname) ? "no-store" : "default";
  const response = await fetch(address, { signal, cache }).catch(() => fail(explainRefusal(address)));
  if (!response.ok) fail(explainStatus(address.href, response.status));
  const lead = new ByteLengthQueuingStrategy({ highWaterMark: LEAD_BYTES });
  const pipe = isWhole ? new TransformStream<Uint8Array, Uint8Array>({}, undefined, lead) : undefined;
  const handOver = pipe && parseAhead(browserPlatform, pipe.readable, options);
  let file: File | undefined;
  try {
    const blob = await download(response, onProgress, pipe?.writable.getWriter()).catch(() =>
      fail(`The download of ${address.href} broke off.`),
    );
    if (HTML_PAGE.test(await blob.slice(0, 1024).text())) {
      fail(`${address.href} is an HTML page, not a profile. Use the address of the raw file.`);
    }
    file = new File([blob], nameFromUrl(address), {
      lastModified: Date.parse(response.headers.get("last-modified") ?? "") || Date.now(),
    });
    await checkMembers(file, response.headers);
    return file;
  } finally {
    handOver?.(file);
  }
}

/** A run that cannot be fetched becomes an empty file, which its trend shows as a gap. */
export function fetchRuns(urls: string[], { signal }: OpenOptions): Promise<File[]> {
  const gap = (url: string) => (error: unknown) => {
    signal?.throwIfAborted();
    return Object.assign(new File([], nameFromUrl(url)), { problem: messageOf(error) });
  };
  return Promise.all(urls.map((url) => fetchProfile(url, { signal }).catch(gap(url))));
}
