import { Connection, type Platform } from "./connection.ts";
import { ProfileError } from "./error.ts";
import type { Fetched } from "./fetching.ts";

/** By then its first view is on screen. */
const QUIET_MS = 1000;
/** Few enough for a short task. */
const PARTS_AT_ONCE = 8;

/**
 * A file that its worker has fetched. Copying its bytes into a blob would hold up the first view, so that is done afterwards,
 * or when they are asked for. The browser's own readers see an empty file: give them `lasting(file)`.
 */
export class Download extends File {
  readonly fetched: Fetched;
  readonly #href: string;
  readonly #platform: Platform;
  #whole: Promise<File> | undefined;

  constructor(fetched: Fetched, name: string, href: string, platform: Platform) {
    super([], name, fetched);
    this.fetched = fetched;
    this.#href = href;
    this.#platform = platform;
    // Whatever needs the bytes tries again, and reports a failure.
    setTimeout(() => void this.whole().catch(() => (this.#whole = undefined)), QUIET_MS);
  }

  override get size(): number {
    return this.fetched.size;
  }

  whole(): Promise<File> {
    return (this.#whole ??= this.#copy());
  }

  async #copy(): Promise<File> {
    const { parts } =
      this.fetched.parts.length === 0 && this.size > 0 ? await this.#fetchAgain() : this.fetched;
    const blobs: Blob[] = [];
    while (parts.length > 0) {
      if (blobs.length > 0) await new Promise((resolve) => setTimeout(resolve));
      blobs.push(new Blob(parts.splice(0, PARTS_AT_ONCE)));
    }
    return new File(blobs, this.name, this);
  }

  async #fetchAgain(): Promise<Fetched> {
    const worker = new Connection(this.#platform);
    try {
      await worker.start(await this.#platform.compile());
      await worker.call("beginDownload", this.#href, false);
      const again = await worker.call("pushDownload");
      if ("parts" in again && again.checksum === this.fetched.checksum) return again;
      const fate = "parts" in again ? "has changed" : "is gone";
      throw new ProfileError("unreadable", `${this.#href} ${fate} since it was opened.`);
    } finally {
      worker.close();
    }
  }
}
