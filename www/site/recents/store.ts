// Recent profiles in IndexedDB. What is stored is kept readable for good. Version 1 of the database `proflens` has:
// - `entries`, by `id`: `{ version: 1, id, name, opened, files: [{ role, name, size }], state }`
// - `blobs`, by `[id, role, n]`: the bytes of the entry's nth file of that role, which is `profile`, `baseline` or `binary`
// Other roles and fields are kept, and go with their entry. A database or an entry of a later version is left as it is.
import { lasting } from "../../engine/files.ts";
import type { ViewState } from "../../engine/state.ts";
import { type DBSchema, type IDBPObjectStore, openDB } from "idb";
import { describeSize, type Files, totalSize } from "../common/files.ts";

const DATABASE = "proflens";
const DATABASE_VERSION = 1;
const ENTRY_VERSION = 1;

const MOST_ENTRIES = 10;
const MOST_BYTES = 512 << 20;
/** Of the entries above this size only the latest is kept, beside the others, which it would crowd out. */
const OUTSIZE_BYTES = 256 << 20;
const MOST_BYTES_EACH = 1 << 30;

/** A row of `entries`. Fields and roles that this release does not know are left as they are. */
export interface Entry {
  version: number;
  id: string;
  name: string;
  /** Milliseconds since 1970. */
  opened: number;
  /** The bytes of the nth file of a role are in `blobs` under `[id, role, n]`. */
  files: { role: string; name: string; size: number }[];
  state: ViewState;
}

export const PROFILE = "profile";
export const BASELINE = "baseline";
const BINARY = "binary";
const NEWER_ENTRY = "A newer proflens saved this profile. Open it in an up-to-date copy.";

export const isReadable = (entry: Entry): boolean => entry.version === ENTRY_VERSION;

interface Schema extends DBSchema {
  entries: { key: string; value: Entry };
  blobs: { key: (string | number)[]; value: unknown };
}

export type Stores<Mode extends IDBTransactionMode = IDBTransactionMode> = {
  [Name in "entries" | "blobs"]: IDBPObjectStore<Schema, ("entries" | "blobs")[], Name, Mode>;
};

/** Runs one transaction, all or nothing. The connection is closed again so that it never blocks a newer tab. */
export async function transact<Mode extends IDBTransactionMode, T>(
  mode: Mode,
  work: (stores: Stores<Mode>) => Promise<T>,
): Promise<T> {
  const database = await openDB<Schema>(DATABASE, DATABASE_VERSION, {
    upgrade(created) {
      created.createObjectStore("entries", { keyPath: "id" });
      created.createObjectStore("blobs");
    },
  });
  const transaction = database.transaction(["entries", "blobs"], mode);
  // This takes effect once the transaction has ended.
  database.close();
  const working = work({
    entries: transaction.objectStore("entries"),
    blobs: transaction.objectStore("blobs"),
  });
  // Aborting throws if the failure has already ended the transaction.
  working.catch(() => transaction.abort()).catch(() => undefined);
  return (await Promise.all([working, transaction.done]))[0];
}

export async function newestFirst({ entries }: Stores): Promise<Entry[]> {
  return (await entries.getAll()).sort((a, b) => (b.opened || 0) - (a.opened || 0));
}

/** An array sorts after every string, so this takes the blobs of every role. */
const blobsOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id], [id, []]);

async function erase({ entries, blobs }: Stores<"readwrite">, id: string): Promise<void> {
  await entries.delete(id);
  await blobs.delete(blobsOf(id));
}

export function listEntries(): Promise<Entry[]> {
  return transact("readonly", newestFirst);
}

/** Gives undefined if there is no such entry. */
export function readFiles(id: string): Promise<Files | undefined> {
  return transact("readonly", async (stores) => {
    const entry = await stores.entries.get(id);
    if (!entry) return undefined;
    if (!isReadable(entry)) throw new Error(NEWER_ENTRY);
    const read = (role: string): Promise<File[]> =>
      Promise.all(
        entry.files
          .filter((file) => file.role === role)
          .map(async ({ name }, index) => {
            const blob = await stores.blobs.get([id, role, index]);
            if (!(blob instanceof Blob)) throw new Error(`The browser has lost its copy of ${name}.`);
            return new File([blob], name);
          }),
      );
    const [files, baseline, binaries] = await Promise.all([read(PROFILE), read(BASELINE), read(BINARY)]);
    return { files, baseline, binaries };
  });
}

/**
 * Adds a profile, or moves it to the top of the list. The oldest entries make room.
 * `isChanged` says that what is kept under this id has other bytes.
 */
export async function saveEntry(
  id: string,
  name: string,
  { files, baseline, binaries = [] }: Files,
  state: ViewState,
  isChanged: boolean,
): Promise<void> {
  const kept = [
    ...files.map((file, index) => ({ file, role: PROFILE, index })),
    ...baseline.map((file, index) => ({ file, role: BASELINE, index })),
    ...binaries.map((file, index) => ({ file, role: BINARY, index })),
  ];
  const size = totalSize(kept.map(({ file }) => file));
  if (size > MOST_BYTES_EACH) throw new Error(`It is larger than ${describeSize(MOST_BYTES_EACH)}.`);
  // A transaction ends as soon as it waits for anything else.
  for (const each of kept) each.file = await lasting(each.file);
  await transact("readwrite", async (stores) => {
    const all = await newestFirst(stores);
    const known = all.find((entry) => entry.id === id);
    if (known && !isReadable(known)) return;
    if (isChanged) await erase(stores, id);
    let hasOutsize = size > OUTSIZE_BYTES;
    let bytes = hasOutsize ? 0 : size;
    let count = 1;
    for (const other of all.filter((entry) => entry !== known && isReadable(entry))) {
      const isOutsize = totalSize(other.files) > OUTSIZE_BYTES;
      if (!isOutsize) bytes += totalSize(other.files);
      if ((isOutsize ? hasOutsize : bytes > MOST_BYTES) || ++count > MOST_ENTRIES)
        await erase(stores, other.id);
      hasOutsize ||= isOutsize;
    }
    const listed = kept.map(({ file, role }) => ({ role, name: file.name, size: file.size }));
    const entry = known ?? { version: ENTRY_VERSION, id, name, files: listed };
    await stores.entries.put({ ...entry, opened: Date.now(), state });
    for (const { file, role, index } of kept) {
      const key = [id, role, index];
      if (!(await stores.blobs.count(key))) await stores.blobs.put(new Blob([file]), key);
    }
  });
}

/** Does nothing if the entry is gone. */
export function saveState(id: string, state: ViewState): Promise<void> {
  return transact("readwrite", async (stores) => {
    const entry = await stores.entries.get(id);
    if (entry && isReadable(entry)) await stores.entries.put({ ...entry, state, opened: Date.now() });
  });
}

/** Removes one entry, or all. Gives a function that puts them back. */
export function removeEntries(id?: string): Promise<() => Promise<void>> {
  return transact("readwrite", async ({ entries, blobs }) => {
    const range = id === undefined ? undefined : blobsOf(id);
    const [rows, keys, values] = await Promise.all([
      entries.getAll(id),
      blobs.getAllKeys(range),
      blobs.getAll(range),
    ]);
    await (id === undefined ? entries.clear() : entries.delete(id));
    await (range ? blobs.delete(range) : blobs.clear());
    return () =>
      transact("readwrite", async (stores) => {
        for (const row of rows) await stores.entries.put(row);
        for (const [at, key] of keys.entries()) await stores.blobs.put(values[at], key);
      });
  });
}
