import type { Connection, Platform } from "../../engine/connection.ts";
import { load, type OpenOptions, type Source, startEngine } from "../../engine/load.ts";
import type { Opener } from "../../viewer/input/requests.ts";
import { type Files, totalSize } from "../common/files.ts";
import { roomForIndex, type Slot } from "./index-store.ts";
import type { Recents } from "./recents.ts";
import { BASELINE, PROFILE } from "./store.ts";

const LARGE_BYTES = 8 << 20;
/** A smaller file, such as a compressed one, gets an index if it was slow to parse. A tiny one never does. */
const SLOW_MS = 500;
const TINY_BYTES = 256 << 10;

/** A large profile in a worker. */
interface Loaded {
  files: File[];
  format: string | undefined;
  engine: Connection;
  /** The entry that has its index, or has been offered it. */
  keptAs?: string;
  /** A baseline's index, which is made before its worker ends. */
  index?: Promise<Blob | undefined>;
}

const areSame = (a: File[], b: File[]): boolean =>
  a.length === b.length && a.every((file, at) => file === b[at]);

const rolesOf = ({ files, baseline }: Files): [Slot["role"], File[]][] => [
  [PROFILE, files],
  [BASELINE, baseline],
];

/** Gives undefined if there is no room, or the profile has been closed. */
const makeIndex = (engine: Connection): Promise<Blob | undefined> =>
  roomForIndex()
    .then((room) => engine.call("saveIndex", room))
    .catch(() => undefined);

/** Opens large recent profiles from their indexes, and makes the indexes that are missing. */
export class Indexes implements Opener {
  readonly takesDrops = true;
  readonly #recents: Recents;
  #expected: { files: Files; id: Promise<string> | string } | undefined;
  #loaded: Loaded[] = [];

  constructor(recents: Recents) {
    this.#recents = recents;
  }

  /** Says what the viewer is about to open, and which recent profile that would be. */
  expect(files: Files, id: Promise<string> | string | undefined): void {
    this.#expected = id ? { files, id } : undefined;
  }

  async load(platform: Platform, source: Source, options: OpenOptions = {}): Promise<Connection> {
    // The site gives the viewer nothing but files.
    const opening = this.#open(platform, source as File[], options);
    // The address needs the id as soon as the profile is shown, or Back would skip an entry.
    const [engine] = await Promise.all([opening, this.#expected?.id]);
    return engine;
  }

  async #open(platform: Platform, files: File[], options: OpenOptions): Promise<Connection> {
    const size = totalSize(files);
    // An index is of the profile alone, without the names from binaries.
    if (size < TINY_BYTES || options.binaries?.length) return load(platform, files, options);
    const restored = await this.#restore(platform, files, options).catch(() => undefined);
    const started = performance.now();
    const engine = restored?.engine ?? (await load(platform, files, options));
    if (restored || size >= LARGE_BYTES || performance.now() - started >= SLOW_MS) {
      this.#loaded = this.#loaded.filter((other) => !areSame(other.files, files));
      this.#loaded.push({ files, format: options.format, engine, keptAs: restored?.id });
    }
    return engine;
  }

  async #restore(
    platform: Platform,
    wanted: File[],
    { format, signal, onProgress }: OpenOptions,
  ): Promise<{ engine: Connection; id: string } | undefined> {
    const expected = this.#expected;
    const role = expected && rolesOf(expected.files).find(([, files]) => areSame(files, wanted))?.[0];
    if (!role || !this.#recents.mayHold(expected.files)) return undefined;
    const id = await expected.id;
    const index = await this.#recents.indexOf({ id, role, format }, expected.files, signal);
    if (!index) return undefined;
    const fill = (engine: Connection): Promise<void> => engine.call("restoreIndex", index);
    return { engine: await startEngine(platform, index.size, { signal, onProgress }, fill), id };
  }

  release(engine: Connection): void {
    const loaded = this.#loaded.find((other) => other.engine === engine);
    if (!loaded || loaded.keptAs || !this.#recents.isOn) return engine.close();
    loaded.index = makeIndex(engine).finally(() => engine.close());
  }

  /** Stores the indexes that an entry lacks. The worker answers in order, so call this once it is on screen. */
  keep(id: string, shown: Files): void {
    for (const [role, files] of rolesOf(shown)) {
      const loaded = this.#loaded.find((other) => areSame(other.files, files));
      if (!loaded || loaded.keptAs === id || !this.#recents.isOn) continue;
      void (loaded.index ?? makeIndex(loaded.engine)).then(
        (index) => index && this.#recents.keepIndex({ id, role, format: loaded.format }, shown, index),
      );
      loaded.keptAs = id;
      loaded.index = undefined;
    }
    this.#loaded = this.#loaded.filter(({ engine }) => !engine.isClosed);
  }
}
