import { unpack } from "../packing.ts";

export function partOf(id: string): HTMLScriptElement {
  const element = document.getElementById(id);
  if (!(element instanceof HTMLScriptElement)) throw new Error(`Its part "${id}" is missing.`);
  return element;
}

export function unpackPart(id: string, type?: string): Promise<Blob> {
  return unpack(partOf(id).text, type).catch(() => {
    throw new Error(`Its part "${id}" is damaged.`);
  });
}
