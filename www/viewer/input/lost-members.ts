// A gzip file may have several members, as `cat a.gz b.gz` makes. If a server labels it `Content-Encoding: gzip`,
// Chromium unpacks the first and drops the rest without an error. A page cannot get at the bytes that were sent.
import { lasting } from "../../engine/files.ts";
import type { Source } from "../../engine/load.ts";

/** By how much two compressors differ at their default level. */
const SIZE_TOLERANCE = 1.05;

const warnings = new WeakMap<object, string>();

/** Notes a warning if the server sent more than the file that arrived compresses to. */
export async function checkMembers(file: File, sent: number): Promise<void> {
  // CORS may hide the encoding, but not the length.
  if (!file.name.endsWith(".gz") || sent === 0 || sent === file.size) return;
  const arrived = (await lasting(file)).stream();
  const packed = await new Response(arrived.pipeThrough(new CompressionStream("gzip"))).blob();
  // A gzip header may hold the file's name.
  if (sent <= packed.size * SIZE_TOLERANCE + file.name.length) return;
  warnings.set(
    file,
    `Part of ${file.name} may be missing, so totals may be too low. Its server sends it with Content-Encoding, ` +
      "and a browser may then read only the first of several gzip members. Serve it without that header.",
  );
}

export const downloadWarnings = (sources: Source[]): string[] =>
  sources.flat().flatMap((file) => warnings.get(file as object) ?? []);
