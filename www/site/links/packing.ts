// Files that travel inside a link, each as `NAME:BASE64URL`. The engine undoes the compression.
import { browserPlatform } from "../../engine/browser-platform.ts";
import { lasting } from "../../engine/files.ts";
import { spareEngine } from "../../engine/load.ts";
import { totalSize } from "../common/files.ts";

/** Browsers take more, but little else that carries a link does. */
const MOST_PACKED_CHARACTERS = 64_000;
/** Beyond this, no real profile compresses enough to be worth the attempt. */
const MOST_BYTES_TO_TRY = 8 << 20;
const GZIP_MAGIC = 0x1f8b;
const ZSTD_MAGIC = 0x28b5;

/** Gives undefined if the files are too large for a link. */
export async function pack(files: File[]): Promise<string[] | undefined> {
  if (totalSize(files) > MOST_BYTES_TO_TRY) return undefined;
  const packed: string[] = [];
  let room = MOST_PACKED_CHARACTERS;
  for (const file of files) {
    const bytes = await compress(file);
    room -= file.name.length + Math.ceil((bytes.length * 4) / 3);
    if (room < 0) return undefined;
    const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    packed.push(`${file.name}:${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`);
  }
  return packed;
}

async function compress(file: File): Promise<Uint8Array> {
  const bytes = new Uint8Array(await (await lasting(file)).arrayBuffer());
  const magic = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  if (magic === GZIP_MAGIC || magic === ZSTD_MAGIC) return bytes;
  const stream = new Blob([bytes]).stream().pipeThrough(new CompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Whether an unpacked file ends before its compressed data does. A browser's own gzip fails on a second member. */
export async function isCutShort(file: File): Promise<boolean> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  // The viewer reports an engine that does not start.
  return spareEngine(browserPlatform)
    .then((engine) => engine.call("isCutShort", bytes))
    .catch(() => false);
}

export function unpack(packed: string): File {
  const colon = packed.lastIndexOf(":");
  const text = packed.slice(colon + 1);
  // One character alone is no byte, and only a cut leaves it.
  const base64 = text.length % 4 === 1 ? text.slice(0, -1) : text;
  try {
    const binary = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    return new File([bytes], colon > 0 ? packed.slice(0, colon) : "profile");
  } catch {
    throw new Error("The profile inside this link is damaged. The link may have been cut short on its way.");
  }
}
