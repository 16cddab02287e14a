import type { Fetched } from "./fetching.ts";

/** By then its first view is on screen. */
const QUIET_MS = 1000;
/** Few enough for a short task. */
const PARTS_AT_ONCE = 8;

/**
 * A file that was fetched. Copying its bytes into a blob would hold up the first view, so that is done afterwards, or when
 * they are asked for. The browser's own readers see an empty file: give them `lasting(file)`.
 */
export class Download extends File {
  /** The `Content-Length`, or 0. */
  readonly sent: number;
  readonly #size: number;
  readonly #loose: Fetched["parts"];
  readonly #blobs: Blob[] = [];
  #whole: File | undefined;

  constructor({ parts, size, sent, lastModified }: Fetched, name: string) {
    super([], name, { lastModified });
    this.sent = sent;
    this.#size = size;
    this.#loose = parts;
    setTimeout(this.#copySome, QUIET_MS);
  }

  readonly #copySome = (): void => {
    this.#blobs.push(new Blob(this.#loose.splice(0, PARTS_AT_ONCE)));
    if (this.#loose.length > 0) setTimeout(this.#copySome);
  };

  get whole(): File {
    const { name, lastModified } = this;
    return (this.#whole ??= new File([...this.#blobs, ...this.#loose.splice(0)], name, { lastModified }));
  }

  override get size(): number {
    return this.#size;
  }

  override slice(start?: number, end?: number): Blob {
    return this.whole.slice(start, end);
  }

  override arrayBuffer(): Promise<ArrayBuffer> {
    return this.whole.arrayBuffer();
  }

  override stream(): ReturnType<Blob["stream"]> {
    return this.whole.stream();
  }
}
