// Finds separate debug files by build id, where distributions install them: .build-id/3f/a9c1….debug.
import { open, stat } from "node:fs/promises";
import { join } from "node:path";
import init, { buildId } from "../../engine/generated/proflens-binary/proflens-binary.js";
import { nodePlatform } from "../../engine/node-platform.ts";
import type { Related } from "./related.ts";

const SYSTEM_FOLDER = "/usr/lib/debug";
/** Linkers put the id in the first page, so that a core dump has it. */
const HEAD_BYTES = 65_536;
/** A profile is untrusted, and its id becomes a path. */
const BUILD_ID = /^[0-9a-f]{4,128}$/;

/** Empty unless it is a plain file: a pipe can be read only once. */
async function headOf(path: string): Promise<Uint8Array> {
  const isFile = (await stat(path).catch(() => undefined))?.isFile();
  const file = isFile ? await open(path).catch(() => undefined) : undefined;
  try {
    const read = await file?.read(new Uint8Array(HEAD_BYTES));
    return read?.buffer.subarray(0, read.bytesRead) ?? new Uint8Array();
  } finally {
    await file?.close();
  }
}

async function buildIdOf(path: string): Promise<string | undefined> {
  const head = await headOf(path);
  if (head.length === 0) return undefined;
  await init({ module_or_path: await nodePlatform.compile("binary") });
  return buildId(head);
}

/** The debug files of these binaries and of these ids, in the folders or else in the system's. */
export async function findDebugFiles(
  binaries: string[],
  buildIds: string[] = [],
  folders: string[] = [],
): Promise<Related[]> {
  const ids = new Set(buildIds.map((id) => id.toLowerCase()));
  for (const path of binaries) ids.add((await buildIdOf(path)) ?? "");
  const found: Related[] = [];
  for (const id of [...ids].filter((id) => BUILD_ID.test(id))) {
    for (const folder of [...folders, SYSTEM_FOLDER]) {
      const path = join(folder, ".build-id", id.slice(0, 2), `${id.slice(2)}.debug`);
      if ((await buildIdOf(path)) !== id) continue;
      found.push({ name: `${id}.debug`, path });
      break;
    }
  }
  return found;
}
