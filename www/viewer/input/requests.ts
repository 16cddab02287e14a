import type { Connection } from "../../engine/connection.ts";
import type { Overview } from "../../engine/generated/protocol.ts";
import { load, type OpenOptions, type Source, type SourceFile } from "../../engine/load.ts";
import type { Reading } from "../../engine/reading.ts";
import type { AddedFile } from "./added-files.ts";
import { fetchProfile, fetchRuns, nameFromUrl } from "./fetch-profile.ts";

/** The profile that the open one is compared with. */
export interface Baseline {
  name: string;
  source: Source;
  overview: Overview;
}

/** Where a profile came from, for exports. */
export interface Origin {
  name: string;
  source: Source;
  baseline?: Baseline;
  reading: Reading;
  /** They serve the baseline too. */
  binaries: readonly SourceFile[];
  /** The user's source files, by path. */
  sources: Map<string, AddedFile>;
  /** How long it took to read. */
  readMs?: number;
}

/** The name of the file that is "after", or of all. */
export const shownName = ({ name, reading }: Origin): string =>
  reading.kind === "pair" ? reading.after.name : name;

/** The one that the user gave. That of a pair of runs is among the profile's own files. */
export const givenBaseline = ({ baseline, reading }: Origin): Baseline | undefined =>
  reading.kind === "one" ? baseline : undefined;

/** An address to fetch, or the profile itself. */
export type FileRequest = { name: string } & ({ url: string | string[] } | { source: Source });

/** What to open, and what to compare it with. */
export type ProfileRequest = FileRequest & { baseline?: FileRequest } & Partial<
    Pick<Origin, "binaries" | "sources">
  >;

/** How a source gets into a worker. The site has a way of its own, which spares parsing a profile twice. */
export interface Opener {
  load: typeof load;
  /** Ends the worker of a baseline, which has handed over its result. */
  release(engine: Connection): void;
  takesDrops?: boolean;
}

export const PARSING: Opener = { load, release: (engine) => engine.close() };

export function nameOf(source: Source, unnamed = "profile"): string {
  const files = [source].flat();
  const first = (files[0] as Partial<File> | undefined)?.name ?? unnamed;
  return files.length > 1 ? `${first} and ${files.length - 1} more` : first;
}

export const requestOfSource = (source: Source, unnamed: string): FileRequest => ({
  name: nameOf(source, unnamed),
  source,
});

/** A string is an address here, since it may come from an attribute. */
export function requestOf(value: Source | null | undefined, unnamed: string): FileRequest | undefined {
  if (!value) return undefined;
  return typeof value === "string"
    ? { name: nameFromUrl(value), url: value }
    : requestOfSource(value, unnamed);
}

/** The addresses are parted by spaces. */
export function requestOfRuns(addresses: string | null | undefined): FileRequest | undefined {
  const url = addresses?.match(/\S+/g);
  return url ? { name: nameOf(url.map((each) => new File([], nameFromUrl(each)))), url } : undefined;
}

/** Exports and re-insertion read a profile again, so a stream is kept as a blob. */
export async function sourceOf(request: FileRequest, options: OpenOptions): Promise<Source> {
  if (!("source" in request)) {
    const { url } = request;
    return Array.isArray(url) ? fetchRuns(url, options) : fetchProfile(url, options, true);
  }
  const [{ source }, { signal }] = [request, options];
  const keep = async (file: SourceFile): Promise<SourceFile> =>
    "getReader" in Object(file)
      ? new Response((file as ReadableStream).pipeThrough(new TransformStream(), { signal })).blob()
      : file;
  return Array.isArray(source) ? Promise.all(source.map(keep)) : keep(source as SourceFile);
}
