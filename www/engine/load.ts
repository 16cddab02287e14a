import { addBinaries } from "./binaries.ts";
import { Connection, type Platform } from "./connection.ts";
import { Download } from "./download.ts";
import { prefixed, ProfileError } from "./error.ts";
import type { FetchFailure } from "./fetching.ts";
import { type Readable, readable, send, sizeOf, type SourceFile } from "./files.ts";

export type { SourceFile };
/** Several files form one profile, as Callgrind's per-thread files do. */
export type Source = SourceFile | readonly SourceFile[];

export interface OpenOptions {
  /** Reads the source as this format, whatever it looks like. */
  format?: string;
  /** Executables, libraries and debug files, which name a Valgrind profile's addresses. */
  binaries?: readonly SourceFile[];
  /** Cancels loading; the promise then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** `total` is unknown for a stream. Both count bytes before decompression. */
  onProgress?: (progress: { loaded: number; total: number | undefined }) => void;
  /** @internal Gets the formats that could be tried instead, if the engine refuses the source. */
  onRefusal?: (formats: [string, string][]) => void;
  /** @internal With it, a binary that cannot be read leaves the profile open without any. */
  onBinaryError?: (error: unknown) => void;
}

/** For a call whose failure is reported later: by the next call to that worker, or by whoever awaits it. */
const ignoreFailure = (call: Promise<unknown> | undefined): void => void call?.catch(() => undefined);

let spare: Connection | undefined;

/** The next profile's worker, which meanwhile answers what needs no profile. */
export async function spareEngine(platform: Platform): Promise<Connection> {
  const connection = (spare = spare?.isClosed === false ? spare : new Connection(platform));
  await connection.start(await platform.compile());
  return connection;
}

/** Starts it ahead of time, while the user is still choosing a file. */
export function warmUp(platform: Platform): void {
  ignoreFailure(spareEngine(platform));
  ignoreFailure(spare?.call("warmCanvas"));
}

function takeSpare(platform: Platform): Connection {
  const connection = spare?.isClosed === false ? spare : new Connection(platform);
  spare = undefined;
  return connection;
}

async function parse(
  platform: Platform,
  connection: Connection,
  files: Readable[],
  { format, signal }: OpenOptions,
): Promise<void> {
  // The worker answers in order, so only a failure needs waiting for.
  const begun = connection.call("begin", format);
  if (format === undefined) ignoreFailure(begun);
  else await begun;
  for (const [index, file] of files.entries()) {
    if (files.length > 1)
      await connection.call("nameFile", (file as Partial<File>).name ?? `File ${index + 1}`);
    await send(connection, file, platform, signal);
    await connection.call("endFile");
  }
  await connection.call("finish");
}

/** The workers that began with a file while it was downloading, until `load` takes them. */
const headStarts = new WeakMap<object, { connection: Connection; parsing: Promise<void>; format?: string }>();

/** Fetches a profile in a worker that parses it meanwhile. `load` takes that worker with the file, or the signal ends it. */
export async function fetchParsing(
  platform: Platform,
  href: string,
  name: string,
  { format, signal, onProgress }: OpenOptions,
): Promise<Download | FetchFailure> {
  signal?.throwIfAborted();
  const connection = takeSpare(platform);
  connection.onProgress = (loaded, total) => onProgress?.({ loaded, total });
  let file: Download | undefined;
  const cancel = (): void => {
    if (!file || headStarts.delete(file)) connection.close(signal?.reason as Error);
  };
  signal?.addEventListener("abort", cancel);
  try {
    // The worker answers in order, so all is asked at once.
    for (const call of [connection.call("beginDownload", href, true), connection.call("warmCanvas")])
      ignoreFailure(call);
    ignoreFailure(connection.start(await platform.compile()));
    const [begun, fetching] = [connection.call("begin", format), connection.call("pushDownload")];
    const parsing = Promise.all([begun, connection.call("finishDownload")]).then(() => undefined);
    ignoreFailure(parsing);
    const fetched = await fetching;
    if ("failure" in fetched) return fetched;
    headStarts.set((file = new Download(fetched, name, href, platform)), { connection, parsing, format });
    return file;
  } finally {
    if (!file) connection.close();
  }
}

/** Starts a worker and parses the source in it. */
export async function load(
  platform: Platform,
  source: Source,
  options: OpenOptions = {},
): Promise<Connection> {
  const files = (Array.isArray(source) ? (source as SourceFile[]) : [source as SourceFile]).map(readable);
  const [first] = files;
  if (!first) throw new ProfileError("bad-option", "No file was given.");
  const total = files.reduce((sum, file) => sum + sizeOf(file), 0);
  const begun = headStarts.get(first);
  headStarts.delete(first);
  const ahead = files.length === 1 && begun?.format === options.format ? begun : undefined;
  if (!ahead) begun?.connection.close();
  const fill = async (connection: Connection): Promise<void> => {
    await (ahead?.parsing ?? parse(platform, connection, files, options));
    if (options.binaries?.length)
      await addBinaries(platform, connection, options.binaries, options.signal).catch(options.onBinaryError);
  };
  return startEngine(platform, total, options, fill, ahead?.connection);
}

/** Starts a worker, to which `fill` gives a profile of `total` bytes. If that fails, the worker ends. */
export async function startEngine(
  platform: Platform,
  total: number,
  options: OpenOptions,
  fill: (connection: Connection) => Promise<void>,
  connection = takeSpare(platform),
): Promise<Connection> {
  const { signal, onProgress } = options;
  connection.onProgress = (loaded) =>
    onProgress?.({ loaded, total: Number.isNaN(total) ? undefined : total });
  const cancel = (): void => connection.close(signal?.reason as Error);
  signal?.addEventListener("abort", cancel);
  let hasStarted = false;
  try {
    signal?.throwIfAborted();
    await connection.start(await platform.compile());
    hasStarted = true;
    await fill(connection);
    return connection;
  } catch (error) {
    if (hasStarted && options.onRefusal)
      await connection.call("formats").then(options.onRefusal, () => undefined);
    connection.close();
    signal?.throwIfAborted();
    throw error instanceof ProfileError ? error : prefixed("Loading failed: ", error);
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}
