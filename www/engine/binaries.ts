import { Connection, type Platform } from "./connection.ts";
import { messageOf, ProfileError } from "./error.ts";
import { readable, send, sizeOf, type SourceFile } from "./files.ts";

/** Gives an open profile the names and code of these files. If that fails, the profile stays as it was. */
export async function addBinaries(
  platform: Platform,
  engine: Connection,
  binaries: readonly SourceFile[],
  signal?: AbortSignal,
): Promise<void> {
  const files = binaries.map(readable);
  const names = files.map((file, index) => (file as Partial<File>).name ?? `Binary ${index + 1}`);
  const reader = new Connection(platform);
  const cancel = (): void => reader.close(signal?.reason as Error);
  signal?.addEventListener("abort", cancel);
  try {
    await reader.call("beginBinaries", await platform.compile("binary"));
    for (const [index, file] of files.entries()) {
      await reader.call("nameFile", names[index] ?? "", sizeOf(file) || 0);
      await send(reader, file, platform, signal);
    }
    await engine.call("replace", await reader.call("addBinariesTo", await engine.call("save")));
  } catch (error) {
    if (error instanceof ProfileError && !reader.crash) throw error;
    const cause = reader.crash ? "It is damaged, or too large for the memory at hand." : messageOf(error);
    throw new ProfileError("unreadable", `${names.join(" or ")} could not be read. ${cause}`);
  } finally {
    signal?.removeEventListener("abort", cancel);
    reader.close();
  }
}

const HEAD_BYTES = 32;

/** Those of the files that are executables, libraries or debug files. */
export async function programsAmong<T extends Blob>(engine: Connection, files: readonly T[]): Promise<T[]> {
  const isProgram = async (file: T): Promise<boolean> =>
    engine.call("isProgram", new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer()));
  // Whatever reads a file next reports that it cannot.
  const answers = await Promise.all(files.map((file) => isProgram(file).catch(() => false)));
  return files.filter((_, index) => answers[index]);
}
