// Recent profiles in IndexedDB. What is stored is kept readable for good: docs/self-hosting.md describes it.
import type { ViewState } from "../../engine/state.ts";
import { describeSize, type Files, totalSize } from "../files.ts";

const DATABASE = "proflens";
const DATABASE_VERSION = 1;
const ENTRY_VERSION = 1;

const MOST_ENTRIES = 10;
const MOST_BYTES = 512 << 20;
/** Of the entries above this size only the latest is kept, beside the others, which it would crowd out. */
const OUTSIZE_BYTES = 256 << 20;
const MOST_BYTES_EACH = 1 << 30;
const MOST_BYTES_TO_COPY = 8 << 20;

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
const NEWER_ENTRY = "A newer proflens saved this profile. Open it in an up-to-date copy.";

export const isReadable = (entry: Entry): boolean => entry.version === ENTRY_VERSION;

export function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error("The request failed."));
  });
}

export interface Stores {
  entries: IDBObjectStore;
  blobs: IDBObjectStore;
}

/** Runs one transaction, all or nothing. The connection is closed again so that it never blocks a newer tab. */
export async function transact<T>(
  mode: IDBTransactionMode,
  work: (stores: Stores) => Promise<T> | T,
): Promise<T> {
  const opening = indexedDB.open(DATABASE, DATABASE_VERSION);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore("entries", { keyPath: "id" });
    opening.result.createObjectStore("blobs");
  };
  const database = await resultOf(opening);
  try {
    const transaction = database.transaction(["entries", "blobs"], mode);
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new Error("Storing was interrupted."));
    });
    const stores = { entries: transaction.objectStore("entries"), blobs: transaction.objectStore("blobs") };
    const working = (async () => work(stores))();
    working.catch(() => transaction.error ?? transaction.abort()).catch(() => undefined);
    return (await Promise.all([working, ended]))[0];
  } finally {
    database.close();
  }
}

const entryOf = ({ entries }: Stores, id: string): Promise<Entry | undefined> =>
  resultOf(entries.get(id) as IDBRequest<Entry | undefined>);

export async function newestFirst({ entries }: Stores): Promise<Entry[]> {
  const all = await resultOf(entries.getAll() as IDBRequest<Entry[]>);
  return all.sort((a, b) => (b.opened || 0) - (a.opened || 0));
}

function erase({ entries, blobs }: Stores, id: string): void {
  entries.delete(id);
  // An array sorts after every string, so this takes the blobs of every role.
  blobs.delete(IDBKeyRange.bound([id], [id, []]));
}

export function listEntries(): Promise<Entry[]> {
  return transact("readonly", newestFirst);
}

/** Gives undefined if there is no such entry. */
export function readFiles(id: string): Promise<Files | undefined> {
  return transact("readonly", async (stores) => {
    const entry = await entryOf(stores, id);
    if (!entry) return undefined;
    if (!isReadable(entry)) throw new Error(NEWER_ENTRY);
    const read = (role: string): Promise<File[]> =>
      Promise.all(
        entry.files
          .filter((file) => file.role === role)
          .map(async ({ name }, index) => {
            const blob: unknown = await resultOf(stores.blobs.get([id, role, index]));
            if (!(blob instanceof Blob)) throw new Error(`The browser has lost its copy of ${name}.`);
            return new File([blob], name);
          }),
      );
    const [files, baseline] = await Promise.all([read(PROFILE), read(BASELINE)]);
    return { files, baseline };
  });
}

/**
 * Adds a profile, or moves it to the top of the list. The oldest entries make room.
 * `isChanged` says that what is kept under this id has other bytes.
 */
export async function saveEntry(
  id: string,
  name: string,
  { files, baseline }: Files,
  state: ViewState,
  isChanged: boolean,
): Promise<void> {
  const kept = [
    ...files.map((file, index) => ({ file, role: PROFILE, index })),
    ...baseline.map((file, index) => ({ file, role: BASELINE, index })),
  ];
  const size = totalSize([...files, ...baseline]);
  if (size > MOST_BYTES_EACH) throw new Error(`It is larger than ${describeSize(MOST_BYTES_EACH)}.`);
  // The browser writes a blob without the page's help. A private window, though, only points to the file,
  // which the next run of the profiler may overwrite, so what is cheap to copy is copied.
  const contents = await Promise.all(
    kept.map(async ({ file, role, index }) => ({
      key: [id, role, index],
      blob: new Blob([size <= MOST_BYTES_TO_COPY ? await file.arrayBuffer() : file]),
    })),
  );
  await transact("readwrite", async (stores) => {
    const all = await newestFirst(stores);
    const known = all.find((entry) => entry.id === id);
    if (known && !isReadable(known)) return;
    if (isChanged) erase(stores, id);
    let hasOutsize = size > OUTSIZE_BYTES;
    let bytes = hasOutsize ? 0 : size;
    let count = 1;
    for (const other of all.filter((entry) => entry !== known && isReadable(entry))) {
      const isOutsize = totalSize(other.files) > OUTSIZE_BYTES;
      if (!isOutsize) bytes += totalSize(other.files);
      if ((isOutsize ? hasOutsize : bytes > MOST_BYTES) || ++count > MOST_ENTRIES) erase(stores, other.id);
      hasOutsize ||= isOutsize;
    }
    const listed = kept.map(({ file, role }) => ({ role, name: file.name, size: file.size }));
    const entry = known ?? { version: ENTRY_VERSION, id, name, files: listed };
    stores.entries.put({ ...entry, opened: Date.now(), state } satisfies Entry);
    for (const { key, blob } of contents) {
      if (!(await resultOf(stores.blobs.count(key)))) stores.blobs.put(blob, key);
    }
  });
}

/** Does nothing if the entry is gone. */
export function saveState(id: string, state: ViewState): Promise<void> {
  return transact("readwrite", async (stores) => {
    const entry = await entryOf(stores, id);
    if (entry && isReadable(entry)) stores.entries.put({ ...entry, state, opened: Date.now() });
  });
}

export function removeEntry(id: string): Promise<void> {
  return transact("readwrite", (stores) => erase(stores, id));
}

export function removeAllEntries(): Promise<void> {
  return transact("readwrite", ({ entries, blobs }) => {
    entries.clear();
    blobs.clear();
  });
}
