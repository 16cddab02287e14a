import { messageOf, ProfileError } from "../../engine/error.ts";
import type { OpenOptions } from "../../engine/load.ts";

/** By content, because hosts label files of an unknown kind in every way, `text/html` included. */
const HTML_PAGE = /^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|(?:html|head|body|meta|title|script)[\s>])/i;

/** Each report is painted, which takes a core from the download. */
const PROGRESS_MS = 150;
/** A browser may keep a blob on disk, but not the chunks that wait for one. */
const PART_BYTES = 8 << 20;

function resolve(url: string | URL): URL {
  try {
    return new URL(url, document.baseURI);
  } catch {
    throw new ProfileError(`"${String(url)}" is not a valid address.`);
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

async function download({ body, headers }: Response, onProgress: OpenOptions["onProgress"]): Promise<Blob> {
  // The length counts compressed bytes if the server compressed them, which CORS may also hide from us.
  const length = headers.has("content-encoding") ? 0 : Number(headers.get("content-length"));
  const [reader, parts, chunks] = [body?.getReader(), [] as Blob[], [] as BlobPart[]];
  let [loaded, reportedAt] = [0, -Infinity];
  for (let bytes; (bytes = (await reader?.read())?.value);) {
    chunks.push(bytes);
    loaded += bytes.length;
    if (loaded > (parts.length + 1) * PART_BYTES) parts.push(new Blob(chunks.splice(0)));
    if (performance.now() - reportedAt < PROGRESS_MS && loaded !== length) continue;
    reportedAt = performance.now();
    onProgress?.({ loaded, total: length >= loaded ? length : undefined });
  }
  return new Blob([...parts, ...chunks]);
}

/** Downloads a profile. Rejects with a `ProfileError` that names the cause, or with the signal's reason. */
export async function fetchProfile(url: string | URL, options: OpenOptions = {}): Promise<File> {
  const { signal, onProgress } = options;
  const address = resolve(url);
  const fail = (message: string): never => {
    signal?.throwIfAborted();
    throw new ProfileError(message);
  };
  const response = await fetch(address, { signal }).catch(() => fail(explainRefusal(address)));
  if (!response.ok) fail(explainStatus(address.href, response.status));
  const blob = await download(response, onProgress).catch(() =>
    fail(`The download of ${address.href} broke off.`),
  );
  if (HTML_PAGE.test(await blob.slice(0, 1024).text())) {
    fail(`${address.href} is an HTML page, not a profile. Use the address of the raw file.`);
  }
  return new File([blob], nameFromUrl(address));
}

/** A run that cannot be fetched becomes an empty file, which its trend shows as a gap. */
export function fetchRuns(urls: string[], { signal }: OpenOptions): Promise<File[]> {
  const gap = (url: string) => (error: unknown) => {
    signal?.throwIfAborted();
    return Object.assign(new File([], nameFromUrl(url)), { problem: messageOf(error) });
  };
  return Promise.all(urls.map((url) => fetchProfile(url, { signal }).catch(gap(url))));
}
