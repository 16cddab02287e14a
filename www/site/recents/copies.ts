// A profiler overwrites its file on the next run. These keep an open profile readable after that.
import { copies, lasting } from "../../engine/files.ts";
import { allOf, type Files, totalSize } from "../common/files.ts";

/** A larger profile relies on the store, which in a private window only points to the file. */
const MOST_BYTES_IN_MEMORY = 64 << 20;

function register(file: File, content: Blob): void {
  copies.set(file, new File([content], file.name, { lastModified: file.lastModified }));
}

export async function copyToMemory(files: Files): Promise<void> {
  const wanted = allOf(files).filter((file) => !copies.has(file));
  if (totalSize(wanted) > MOST_BYTES_IN_MEMORY) return;
  // Whatever reads a file that is gone says so.
  await Promise.allSettled(
    wanted.map(async (file) => register(file, await new Response((await lasting(file)).stream()).blob())),
  );
}

/** The stored files take the place of the originals, and of their copies in memory. */
export function standIn(stored: Files, originals: Files): void {
  const kept = allOf(stored);
  for (const [at, file] of allOf(originals).entries()) if (kept[at]) register(file, kept[at]);
}
