import type * as P from "./generated/protocol.ts";
import initBinaries, { Binaries } from "./generated/proflens-binary/proflens-binary.js";
import init, { Checksum, Engine, Loader, Runs } from "./generated/proflens/proflens.js";
import * as wasm from "./generated/proflens/proflens.js";
import { chunksOf, PROGRESS_MS } from "./chunks.ts";
import { ProfileError } from "./error.ts";
import { type Fetched, type FetchFailure, fetchParts } from "./fetching.ts";

/** Larger pushes would only grow the wasm's memory. */
const PUSH_BYTES = 1 << 20;
/** Each read of a stored index waits for another process. */
const CHUNKS_AHEAD = 8;

/** Only a browser's workers have it. */
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** What the wasm answers without a profile. */
export type Tools = Pick<
  typeof wasm,
  | "formats"
  | "relation"
  | "isProgram"
  | "isProfile"
  | "isSurelyProfile"
  | "isCutShort"
  | "sourceRefusals"
  | "checkSizes"
>;

/** Runs in the worker and owns one wasm instance. The page calls its methods through a `Connection`. */
export class Host {
  readonly #reportProgress: (bytes: number, total?: number) => void;
  #loader: Loader | undefined;
  #binaries: Binaries | undefined;
  #loaded: Engine | undefined;
  #runs: Runs | undefined;
  #canvas: OffscreenCanvas | undefined;
  #memory: WebAssembly.Memory | undefined;
  #download: Promise<Fetched | FetchFailure> | undefined;
  /** What has been downloaded and not parsed. */
  #waiting: Uint8Array[] | undefined = [];
  #checksum: Checksum | undefined;
  #parserFailure: unknown;
  #bytesRead = 0;
  #lastReport = 0;

  constructor(reportProgress: (bytes: number, total?: number) => void) {
    this.#reportProgress = reportProgress;
  }

  get #engine(): Engine {
    if (!this.#loaded) throw new ProfileError("unavailable", "The profile has not loaded yet.");
    return this.#loaded;
  }

  get #surface(): OffscreenCanvas {
    if (this.#canvas) return this.#canvas;
    this.#canvas = new OffscreenCanvas(1, 1);
    // This asks for a canvas in memory. To get one on the GPU, Chromium's workers wait for the busy page.
    this.#canvas.getContext("2d", { willReadFrequently: true });
    return this.#canvas;
  }

  async start(module: WebAssembly.Module): Promise<void> {
    this.#memory = (await init({ module_or_path: module })).memory;
  }

  /** The bytes of wasm memory, which never shrinks. */
  memory(): number {
    return this.#memory?.buffer.byteLength ?? 0;
  }

  /** `format` overrides detection. */
  begin(format: string | undefined): void {
    this.#loader?.free();
    this.#loader = new Loader(format);
  }

  beginTrend(options: P.RunsRequest): void {
    this.#runs = new Runs(options);
  }

  /** Keeps a summary of the profile that has just loaded. */
  addRun(name: string): void {
    const run = this.#engine;
    this.#loaded = undefined;
    this.#runs?.add(name, run);
  }

  skipRun(name: string, problem: string): void {
    this.#runs?.skip(name, problem);
  }

  finishTrend(): void {
    this.#loaded = this.#runs?.finish();
  }

  /** A worker's first text takes tens of milliseconds, to find the font. */
  warmCanvas(): void {
    const context = this.#surface.getContext("2d");
    if (context) context.font = "12px system-ui, sans-serif";
    context?.fillText("0", 0, 0);
    this.#surface.transferToImageBitmap().close();
  }

  /** To make a canvas of a new size, Chromium's workers wait for the page. So it is made before the page gets busy. */
  sizeCanvas({ width, height }: Pick<P.DrawRequest, "width" | "height">, pixelRatio: number): void {
    this.#surface.width = Math.round(width * pixelRatio);
    this.#surface.height = Math.round(height * pixelRatio);
    this.#surface.getContext("2d")?.clearRect(0, 0, 1, 1);
  }

  /** In place of `start` and `begin`: the files that follow are binaries. */
  async beginBinaries(module: WebAssembly.Module): Promise<void> {
    await initBinaries({ module_or_path: module });
    this.#binaries = new Binaries();
  }

  /** Takes another worker's `save`, and gives what its `replace` takes. */
  addBinariesTo(saved: Uint8Array): Uint8Array {
    try {
      return this.#binaries?.addTo(saved) ?? saved;
    } catch (error) {
      throw typeof error === "string" ? new ProfileError("unreadable", error) : error;
    }
  }

  /** The parsed profile, for another worker. */
  save(): Uint8Array {
    return this.#engine.save();
  }

  setBaseline(saved: Uint8Array | undefined): void {
    this.#engine.setBaseline(saved);
  }

  replace(saved: Uint8Array): void {
    this.#loaded?.free();
    let end = 0;
    const fill = (chunk: Uint8Array): void => chunk.set(saved.subarray(end, (end += chunk.length)));
    this.#loaded = Engine.restoreFrom(saved.length, { fill });
  }

  nameFile(name: string, size = 0): void {
    this.#binaries?.nameFile(name, size);
    this.#loader?.nameFile(name);
  }

  push(bytes: Uint8Array): void {
    for (let start = 0; start < bytes.length; start += PUSH_BYTES) {
      const piece = bytes.subarray(start, start + PUSH_BYTES);
      (this.#loader ?? this.#binaries)?.push(piece);
      this.#advance(piece.length);
    }
  }

  #advance(bytes: number): void {
    this.#bytesRead += bytes;
    if (performance.now() - this.#lastReport > PROGRESS_MS) {
      this.#lastReport = performance.now();
      this.#reportProgress(this.#bytesRead);
    }
  }

  async pushBlob(blob: Blob): Promise<void> {
    for await (const bytes of chunksOf(blob)) this.push(bytes);
  }

  /** Needs no engine, so the two download side by side. */
  beginDownload(href: string, mayFetchAgain: boolean): void {
    this.#download = fetchParts(href, {
      mayFetchAgain,
      onBytes: (bytes, areKept) =>
        this.#waiting ? this.#waiting.push(areKept ? bytes : bytes.slice()) : this.#parseFetched(bytes),
      onProgress: ({ loaded, total }) => this.#reportProgress(loaded, total),
    });
  }

  /** Parses the download as it arrives, and hands its bytes to the page. */
  async pushDownload(): Promise<Fetched | FetchFailure> {
    this.#checksum = new Checksum();
    for (const bytes of this.#waiting ?? []) this.#parseFetched(bytes);
    this.#waiting = undefined;
    return { ...((await this.#download) ?? { failure: "refused" }), checksum: this.#checksum.finish() };
  }

  /** A failure of the download explains more than the parser's, so that one waits for `finishDownload`. */
  #parseFetched(bytes: Uint8Array): void {
    this.#checksum?.push(bytes);
    try {
      if (!this.#parserFailure) this.#loader?.push(bytes);
    } catch (error) {
      this.#parserFailure = error;
    }
  }

  finishDownload(): void {
    if (this.#parserFailure) throw this.#parserFailure as Error;
    this.endFile();
    this.finish();
  }

  endFile(): void {
    this.#loader?.endFile();
  }

  finish(): void {
    const loader = this.#loader;
    this.#loader = undefined;
    this.#loaded = loader?.finish();
  }

  /** Takes the place of parsing. The wasm pulls a chunk at a time, so the index is never in memory whole. */
  restoreIndex(index: Blob): void {
    let ahead = new Uint8Array();
    const fill = (chunk: Uint8Array): void => {
      if (ahead.length < chunk.length) {
        const next = index.slice(this.#bytesRead, this.#bytesRead + chunk.length * CHUNKS_AHEAD);
        ahead = new Uint8Array(new FileReaderSync().readAsArrayBuffer(next));
      }
      chunk.set(ahead.subarray(0, chunk.length));
      ahead = ahead.subarray(chunk.length);
      this.#advance(chunk.length);
    };
    this.#loaded = Engine.restoreFrom(index.size, { fill });
  }

  /** The parsed profile for `restoreIndex`, unless it takes more than `mostBytes`. */
  saveIndex(mostBytes: number): Blob | undefined {
    const chunks: Blob[] = [];
    const put = (chunk: Uint8Array<ArrayBuffer>): boolean =>
      (mostBytes -= chunk.length) >= 0 && chunks.push(new Blob([chunk])) > 0;
    return this.#engine.saveTo({ put }) ? new Blob(chunks) : undefined;
  }

  draw(request: P.DrawRequest, pixelRatio: number): P.Picture & { bitmap: ImageBitmap } {
    const picture = this.#engine.draw(request, this.#surface, pixelRatio) as P.Picture;
    return { ...picture, bitmap: this.#surface.transferToImageBitmap() };
  }

  /** One call, so that no other comparison can put its baseline in between. */
  compareWith(saved: Uint8Array, request: P.RowsRequest): P.Compared {
    this.#engine.setBaseline(saved);
    try {
      return this.#engine.ask({ compare: request }) as P.Compared;
    } finally {
      this.#engine.setBaseline(undefined);
    }
  }

  /** Whether an allocation has just failed. A trap alone does not tell. */
  isOutOfMemory(): boolean {
    return this.#memory !== undefined && wasm.isOutOfMemory();
  }

  /** Runs one of the methods above or one of the tools, or else asks the engine. */
  run(method: string, args: unknown[]): unknown {
    const owner = [this, wasm].find((each) => method in each) as
      Record<string, (...args: unknown[]) => unknown> | undefined;
    return owner ? owner[method]?.(...args) : this.#engine.ask({ [method]: args[0] ?? null });
  }
}
