import { wasmUrl, workerUrl } from "../engine/assets.ts";
import { messageOf, ProfileError } from "../engine/error.ts";
import type { SourceFile } from "../engine/load.ts";
import { pack } from "../standalone/packing.ts";
import { assemblePage, type Report } from "../standalone/page.ts";
import { standaloneScript } from "../standalone/script.ts";
import type { Origin } from "./open-profile.ts";
import type { ViewState } from "./state.ts";

/** The profile and its view as one HTML file that needs no server. */
export async function exportHtml(origin: Origin, state: ViewState): Promise<Blob> {
  const sources = [origin.source].flat();
  const script = standaloneScript();
  const nameOf = (index: number): string => (sources.length > 1 ? `File ${index + 1}` : origin.name);
  const [worker, wasm, files] = await Promise.all([
    packAsset(workerUrl),
    packAsset(wasmUrl),
    Promise.all(sources.map((file, index) => packFile(file, (file as Partial<File>).name ?? nameOf(index)))),
  ]);
  const report = { name: origin.name, state, files };
  return new Blob(assemblePage({ script, worker, wasm }, report), { type: "text/html" });
}

async function packAsset(url: URL): Promise<string[]> {
  try {
    const response = await fetch(url);
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    return await pack(response.body);
  } catch (error) {
    throw new ProfileError(`The engine could not be loaded from ${url.href} (${messageOf(error)}).`);
  }
}

async function packFile(file: SourceFile, name: string): Promise<Report["files"][number]> {
  if (typeof file === "object" && "getReader" in file) {
    throw new ProfileError(`${name} was read from a stream, so its bytes are not kept for an HTML file.`);
  }
  try {
    return { name, packed: await pack(new Blob([file as BlobPart]).stream()) };
  } catch (error) {
    throw new ProfileError(`${name} could not be read (${messageOf(error)}). It may have changed or moved.`);
  }
}
