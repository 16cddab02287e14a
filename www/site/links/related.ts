// The source files and binaries that a link's `related` lists. docs/site.md describes the list.
import { baseName } from "../../engine/paths.ts";
import type { AddedFile } from "../../viewer/input/added-files.ts";
import { hostedUrl } from "./link.ts";

async function fetched(url: URL): Promise<Response> {
  const response = await fetch(hostedUrl(url.href));
  if (!response.ok) throw new Error(`${url.href} answers with HTTP ${response.status}.`);
  return response;
}

interface List {
  files: { path: unknown; url: unknown; earlier?: string; isNewer?: boolean }[];
  /** Only the command's server gives these: a link that compares with the run before, and where to ask for a later run. */
  comparison?: string;
  next?: string;
}

export interface Related {
  files: AddedFile[];
  comparison?: string;
  next?: URL;
}

/** Each file is downloaded when it is first read. */
export async function readRelated(address: string): Promise<Related> {
  const list = hostedUrl(address);
  const { files, comparison, next } = (await (await fetched(list)).json()) as List;
  const reader = (url: unknown): (() => Promise<Blob>) => {
    let blob: Promise<Blob> | undefined;
    return () => (blob ??= fetched(new URL(String(url), list)).then((response) => response.blob()));
  };
  const added = files.map(({ path, url, earlier, isNewer }) => ({
    path: String(path),
    below: baseName(String(path)),
    read: reader(url),
    earlier: earlier ? reader(earlier) : undefined,
    isOfAnotherTime: isNewer,
  }));
  // A list on another host must not keep the page asking, or lead it elsewhere.
  return list.origin === location.origin
    ? { files: added, comparison, next: next ? new URL(next, list) : undefined }
    : { files: added };
}
