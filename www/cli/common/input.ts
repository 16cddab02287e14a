import { constants, createReadStream } from "node:fs";
import { access, stat } from "node:fs/promises";
import { basename, dirname, relative, resolve, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { ReadableStream as NodeStream } from "node:stream/web";
import { causeOf, UsageError } from "./errors.ts";

export const STANDARD_STREAM = "-";
const CHUNK_BYTES = 1 << 20;

export type Bytes = Uint8Array<ArrayBuffer>;

export const nameOf = (path: string): string => (path === STANDARD_STREAM ? "standard input" : path);

/** For what is shared with others, who need not see the folders. */
export const shortNameOf = (path: string): string => basename(nameOf(path));

/** Gives each of these files a name of its own: if two share one, the paths from the folder that holds all. */
export function shortNamesOf(paths: string[]): (path: string) => string {
  const files = [...new Set(paths.map((path) => resolve(nameOf(path))))];
  if (new Set(files.map(shortNameOf)).size === files.length) return shortNameOf;
  let folder = dirname(files[0] ?? "");
  while (files.some((file) => relative(folder, file).startsWith(`..${sep}`))) folder = dirname(folder);
  return (path) => relative(folder, resolve(nameOf(path))).replaceAll(sep, "/");
}

export const titleOfNames = ([first = "", ...more]: string[]): string =>
  first + (more.length > 0 ? ` and ${more.length} more` : "");

/** `others` are the files that are shown with these. */
export const titleOf = (paths: string[], others: string[] = []): string =>
  titleOfNames(paths.map(shortNamesOf([...paths, ...others])));

/** Fails on the first file that cannot be read, before time is spent on the others. */
export async function checkInputs(paths: string[]): Promise<void> {
  if (paths.indexOf(STANDARD_STREAM) !== paths.lastIndexOf(STANDARD_STREAM)) {
    throw new UsageError("Standard input can be read only once.");
  }
  for (const path of paths.filter((path) => path !== STANDARD_STREAM)) {
    try {
      await access(path, constants.R_OK);
      if ((await stat(path)).isDirectory()) throw new Error("it is a folder");
    } catch (error) {
      throw new Error(`${path} could not be read: ${causeOf(error)}.`, { cause: error });
    }
  }
}

/** Opens the file only when its first chunk is asked for. */
export async function* chunksOf(path: string): AsyncGenerator<Bytes> {
  yield* path === STANDARD_STREAM ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
}

export const headOf = async (path: string, size: number): Promise<Bytes> =>
  new Uint8Array(await buffer(createReadStream(path, { end: size - 1 })));

/** Reads no further ahead than its reader, so that memory stays flat. `Readable.toWeb` would queue the file. */
export const streamOf = (chunks: AsyncIterable<Bytes>): ReadableStream<Bytes> =>
  NodeStream.from(chunks) as ReadableStream<Bytes>;

/** In milliseconds since 1970, and `NaN` for what is no plain file. */
export const modifiedAt = (path: string): Promise<number> =>
  stat(path).then(
    (found) => (found.isFile() ? found.mtimeMs : NaN),
    () => NaN,
  );
