// The source files and binaries that a link's `related` lists. docs/links.md describes the list.
import { baseName } from "../../engine/paths.ts";
import type { AddedFile } from "../../viewer/input/added-files.ts";
import { hostedUrl } from "./link.ts";

async function fetched(url: URL): Promise<Response> {
  const response = await fetch(hostedUrl(url.href));
  if (!response.ok) throw new Error(`${url.href} answers with HTTP ${response.status}.`);
  return response;
}

/** Each file is downloaded when it is first read. */
export async function relatedFiles(address: string): Promise<AddedFile[]> {
  const list = hostedUrl(address);
  const { files } = (await (await fetched(list)).json()) as { files: { path: unknown; url: unknown }[] };
  return files.map(({ path, url }) => {
    let blob: Promise<Blob> | undefined;
    const download = async (): Promise<Blob> => (await fetched(new URL(String(url), list))).blob();
    return { path: String(path), below: baseName(String(path)), read: () => (blob ??= download()) };
  });
}
