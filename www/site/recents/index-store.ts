// The indexes of recent profiles. They lie among an entry's blobs, so they go when it does, whichever release
// removes it.
import { BASELINE, isReadable, newestFirst, PROFILE, type Stores, transact } from "./store.ts";

/** The SHA-256 of the wasm, which bundling fills in. An index has the layout of that engine's model. */
declare const ENGINE_BUILD: string;

/** For all indexes together. */
const MOST_BYTES = 512 << 20;

/** Where an index is kept, and what it must have been read as. */
export interface Slot {
  id: string;
  role: typeof PROFILE | typeof BASELINE;
  /** The forced format, if any. */
  format: string | undefined;
}

const keyOf = (id: string, role: string): string[] => [id, "index", role];

/** The first line of a stored index. */
const stampOf = ({ id, role, format }: Slot): string =>
  `${JSON.stringify([ENGINE_BUILD, id, role, format])}\n`;

/** Gives undefined if there is none, or a stale one. The engine checks the rest as it reads it. */
export async function readIndex(slot: Slot): Promise<Blob | undefined> {
  const key = keyOf(slot.id, slot.role);
  const stored = await transact("readonly", ({ blobs }) => blobs.get(key));
  if (!(stored instanceof Blob)) return undefined;
  const stamp = stampOf(slot);
  const { size } = new Blob([stamp]);
  return (await stored.slice(0, size).text()) === stamp ? stored.slice(size) : undefined;
}

/** How large an index is worth making: it leaves at least half of the free storage to originals. */
export async function roomForIndex(): Promise<number> {
  // A page that is not served securely has no `storage`, and Safari before 17 no `estimate`.
  const { quota = Infinity, usage = 0 } = (await navigator.storage?.estimate?.()) ?? {};
  return Math.min(MOST_BYTES, (quota - usage) / 2);
}

/** Does nothing if the entry is gone. The indexes of the oldest entries make room. */
export function saveIndex(slot: Slot, index: Blob): Promise<void> {
  return transact("readwrite", async (stores) => {
    const entries = await newestFirst(stores);
    if (!entries.some((entry) => entry.id === slot.id && isReadable(entry))) return;
    const key = keyOf(slot.id, slot.role);
    await stores.blobs.delete(key);
    await trim(stores, MOST_BYTES - index.size);
    await stores.blobs.put(new Blob([stampOf(slot), index]), key);
  });
}

/** Gives whether there were any. */
export function removeIndexes(): Promise<boolean> {
  return transact("readwrite", (stores) => trim(stores, 0));
}

/** Leaves the newest indexes that fit in `room`, and gives whether it removed any. */
async function trim(stores: Stores<"readwrite">, room: number): Promise<boolean> {
  for (const { id } of (await newestFirst(stores)).filter(isReadable)) {
    for (const key of [keyOf(id, PROFILE), keyOf(id, BASELINE)]) {
      const stored = await stores.blobs.get(key);
      if (stored instanceof Blob && (room -= stored.size) < 0) await stores.blobs.delete(key);
    }
  }
  return room < 0;
}
