// Stands in for engine/assets.ts: an exported file carries its assets.
import { IDS } from "../page.ts";
import { unpackPart } from "./parts.ts";

export let wasmUrl: URL;
export let workerUrl: URL;
/** The file holds the names that binaries gave, and not the module that reads them. */
export const binaryWasmUrl = undefined;

const urlOf = async (id: string, type: string): Promise<URL> =>
  new URL(URL.createObjectURL(await unpackPart(id, type)));

/** Must finish before the engine's modules are imported. */
export async function unpackAssets(): Promise<void> {
  [wasmUrl, workerUrl] = await Promise.all([
    urlOf(IDS.wasm, "application/wasm"),
    urlOf(IDS.worker, "text/javascript"),
  ]);
}
