// Finds separate debug files by build id, where distributions install them: .build-id/3f/a9c1….debug.
import { stat } from "node:fs/promises";
import { join } from "node:path";
import init, { buildId } from "../../engine/generated/proflens-binary/proflens-binary.js";
import { nodePlatform } from "../../engine/node-platform.ts";
import { headOf } from "./input.ts";
import { DEBUG_FOLDER, type Related } from "./related.ts";

/** Linkers put the id in the first page, so that a core dump has it. */
const HEAD_BYTES = 65_536;
/** A profile is untrusted, and its id becomes a path. */
const BUILD_ID = /^[0-9a-f]{4,128}$/;

export async function buildIdOf(path: string): Promise<string | undefined> {
  // A pipe can be read only once.
  const isFile = (await stat(path).catch(() => undefined))?.isFile();
  const head = isFile ? await headOf(path, HEAD_BYTES).catch(() => undefined) : undefined;
  if (!head?.length) return undefined;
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
    for (const folder of [...folders, DEBUG_FOLDER]) {
      const path = join(folder, ".build-id", id.slice(0, 2), `${id.slice(2)}.debug`);
      if ((await buildIdOf(path)) !== id) continue;
      found.push({ name: `${id}.debug`, path });
      break;
    }
  }
  return found;
}
