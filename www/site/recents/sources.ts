// The source files that the user added, so that they last through a reload.
// Version 1 of the database `proflens-sources` has the store `sources`. Its key is the JSON of `[name, size]` for each of
// the profile's files, and its value is `{ id, saved, files: [{ path, below, blob }] }`, where `id` is a hash of the
// profile. `below` is the path below the folder that was added; without it, that folder is the first part of `path`.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { lasting } from "../../engine/files.ts";
import { type AddedFile, addedFile, LARGEST_SOURCE } from "../../viewer/input/added-files.ts";
import { identify } from "../common/files.ts";

const DATABASE = "proflens-sources";
const MOST_PROFILES = 10;
const MOST_BYTES_EACH = 64 << 20;

interface Kept {
  /** Tells the profile from another with the same names and sizes. */
  id: string;
  saved: number;
  files: { path: string; below?: string; blob: Blob }[];
}

interface Schema extends DBSchema {
  sources: { key: string; value: Kept; indexes: { saved: number } };
}

type Listed = { name: string; size: number }[];

const keyOf = (profile: Listed): string => JSON.stringify(profile.map(({ name, size }) => [name, size]));

/** A file has another date once it is downloaded or stored. */
async function idOf(profile: File[]): Promise<string> {
  const undated = async (file: File): Promise<File> =>
    new File([await lasting(file)], file.name, { lastModified: 0 });
  return identify({ files: await Promise.all(profile.map(undated)), baseline: [] });
}

async function using<T>(work: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
  const database = await openDB<Schema>(DATABASE, 1, {
    upgrade: (created) => void created.createObjectStore("sources").createIndex("saved", "saved"),
  });
  return work(database).finally(() => database.close());
}

/** Copies are kept, since the user goes on editing the files that were profiled. */
export async function keepSources(profile: File[], added: AddedFile[]): Promise<void> {
  const kept: Kept = { id: await idOf(profile), saved: Date.now(), files: [] };
  let room = MOST_BYTES_EACH;
  for (const file of added.filter(({ isOfAnotherTime }) => !isOfAnotherTime)) {
    const blob = await file.read();
    if (blob.size <= LARGEST_SOURCE && (room -= blob.size) >= 0)
      kept.files.push({ path: file.path, below: file.below, blob });
  }
  await using(async (database) => {
    await database.put("sources", kept, keyOf(profile));
    for (const key of (await database.getAllKeysFromIndex("sources", "saved")).slice(0, -MOST_PROFILES))
      await database.delete("sources", key);
  });
}

export async function keptSources(profile: File[]): Promise<AddedFile[]> {
  const kept = await using((database) => database.get("sources", keyOf(profile)));
  if (!kept || kept.id !== (await idOf(profile))) return [];
  return kept.files.map(({ path, below, blob }) => addedFile(path, () => Promise.resolve(blob), below));
}

/** Those of one profile, or of all. Gives a function that puts them back. */
export const removeSources = (profile?: Listed): Promise<() => Promise<void>> =>
  using(async (database) => {
    const key = profile && keyOf(profile);
    const [keys, rows] = await Promise.all([
      database.getAllKeys("sources", key),
      database.getAll("sources", key),
    ]);
    await (key ? database.delete("sources", key) : database.clear("sources"));
    return () =>
      using(async (reopened) => {
        for (const [at, row] of rows.entries()) await reopened.put("sources", row, keys[at]);
      });
  });
