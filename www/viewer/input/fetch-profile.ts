import { browserPlatform } from "../../engine/browser-platform.ts";
import { Download } from "../../engine/download.ts";
import { messageOf, ProfileError } from "../../engine/error.ts";
import { type FetchFailure, fetchParts } from "../../engine/fetching.ts";
import { fetchParsing, type OpenOptions } from "../../engine/load.ts";
import { checkMembers } from "./lost-members.ts";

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

function explain(address: URL, { failure }: FetchFailure): string {
  const { href } = address;
  if (failure === "refused") return explainRefusal(address);
  if (failure === "cut") return `The download of ${href} broke off.`;
  if (failure === "page") return `${href} is an HTML page, not a profile. Use the address of the raw file.`;
  if (failure === 404 || failure === 410) return `There is no file at ${href} (HTTP ${failure}).`;
  if (failure === 401 || failure === 403) return `The server denies access to ${href} (HTTP ${failure}).`;
  return `The server answered HTTP ${failure} for ${href}.`;
}

/**
 * Downloads a profile. Rejects with a `ProfileError` that names the cause, or with the signal's reason.
 * With `isWhole`, the file is a profile by itself, and its worker fetches it.
 */
export async function fetchProfile(
  url: string | URL,
  options: OpenOptions = {},
  isWhole = false,
): Promise<File> {
  const [address, name] = [resolve(url), nameFromUrl(url)];
  const fetched = await (isWhole && address.protocol !== "file:"
    ? fetchParsing(browserPlatform, address.href, name, options)
    : fetchParts(address.href, options));
  options.signal?.throwIfAborted();
  if ("failure" in fetched) throw new ProfileError("unreadable", explain(address, fetched));
  const file = fetched instanceof Download ? fetched : new File(fetched.parts, name, fetched);
  await checkMembers(file, (fetched instanceof Download ? fetched.fetched : fetched).sent);
  return file;
}

/** A run that cannot be fetched becomes an empty file, which its trend shows as a gap. */
export function fetchRuns(urls: string[], { signal }: OpenOptions): Promise<File[]> {
  const gap = (url: string) => (error: unknown) => {
    signal?.throwIfAborted();
    return Object.assign(new File([], nameFromUrl(url)), { problem: messageOf(error) });
  };
  return Promise.all(urls.map((url) => fetchProfile(url, { signal }).catch(gap(url))));
}
