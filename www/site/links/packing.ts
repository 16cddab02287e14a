// Files that travel inside a link, each as `NAME:BASE64URL`. The engine undoes the compression.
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
  const bytes = new Uint8Array(await file.arrayBuffer());
  const magic = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  if (magic === GZIP_MAGIC || magic === ZSTD_MAGIC) return bytes;
  const stream = new Blob([bytes]).stream().pipeThrough(new CompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export function unpack(packed: string): File {
  const colon = packed.lastIndexOf(":");
  const base64 = packed.slice(colon + 1);
  try {
    const binary = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    return new File([bytes], colon > 0 ? packed.slice(0, colon) : "profile");
  } catch {
    throw new Error("The profile inside this link is damaged. The link may have been cut short on its way.");
  }
}
