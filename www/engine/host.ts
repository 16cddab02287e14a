import type * as P from "./generated/protocol.ts";
import init, { Engine, formats, Loader, markdown, relation } from "./generated/wasm/proflens.js";
import { chunksOf } from "./chunks.ts";
import { ProfileError } from "./error.ts";

/** Larger pushes would only grow the wasm's memory. */
const PUSH_BYTES = 1 << 20;
const PROGRESS_MS = 150;
/** Each read of a stored index waits for another process. */
const CHUNKS_AHEAD = 8;

/** Only a browser's workers have it. */
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

export type Relation = "listing" | "oneRun" | "twoRuns";

/** Runs in the worker and owns one wasm instance. The page calls its methods through a `Connection`. */
export class Host {
  readonly #reportProgress: (bytes: number) => void;
  #loader: Loader | undefined;
  #loaded: Engine | undefined;
  #canvas: OffscreenCanvas | undefined;
  #memory: WebAssembly.Memory | undefined;
  #bytesRead = 0;
  #lastReport = 0;

  constructor(reportProgress: (bytes: number) => void) {
    this.#reportProgress = reportProgress;
  }

  get #engine(): Engine {
    if (!this.#loaded) throw new ProfileError("The profile has not loaded yet.");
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
    this.#loader = new Loader(format);
  }

  /** Each format's name and title. */
  formats(): [string, string][] {
    return formats() as [string, string][];
  }

  markdown(text: string): string {
    return markdown(text);
  }

  /** What two files are to each other, by their names and their first bytes. */
  relation(name: string, head: Uint8Array, otherName: string, otherHead: Uint8Array): Relation {
    return relation(name, head, otherName, otherHead) as Relation;
  }

  /** A worker's first text takes tens of milliseconds, to find the font. */
  warmCanvas(): void {
    const context = this.#surface.getContext("2d");
    if (context) context.font = "12px system-ui, sans-serif";
    context?.fillText("0", 0, 0);
    this.#surface.transferToImageBitmap().close();
  }

  nameFile(name: string): void {
    this.#loader?.nameFile(name);
  }

  push(bytes: Uint8Array): void {
    for (let start = 0; start < bytes.length; start += PUSH_BYTES) {
      const piece = bytes.subarray(start, start + PUSH_BYTES);
      this.#loader?.push(piece);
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

  info(): P.Info {
    return this.#engine.info() as P.Info;
  }

  top(request: P.TopRequest): P.Top {
    return this.#engine.top(request) as P.Top;
  }

  timeline(scope: P.Scope): P.Timeline {
    return this.#engine.timeline(scope) as P.Timeline;
  }

  histograms(scope: P.Scope): P.HistogramInfo[] {
    return this.#engine.histograms(scope) as P.HistogramInfo[];
  }

  overview(): P.Overview {
    return this.#engine.overview() as P.Overview;
  }

  section(state: P.ViewState): P.SectionOverview {
    return this.#engine.section(state) as P.SectionOverview;
  }

  screen(state: P.ViewState): P.Screen {
    return this.#engine.screen(state) as P.Screen;
  }

  act(act: P.Act): P.Acted {
    return this.#engine.act(act) as P.Acted;
  }

  /** Each flag is a name and a value. */
  applyFlags(state: P.ViewState, flags: [string, string][]): P.ViewState {
    return this.#engine.applyFlags(state, flags) as P.ViewState;
  }

  page(request: P.PageRequest): P.Rows {
    return this.#engine.page(request) as P.Rows;
  }

  draw(request: P.DrawRequest, pixelRatio: number): P.Picture & { bitmap: ImageBitmap } {
    const picture = this.#engine.draw(request, this.#surface, pixelRatio) as P.Picture;
    return { ...picture, bitmap: this.#surface.transferToImageBitmap() };
  }

  svg(request: P.DrawRequest): string {
    return this.#engine.svg(request);
  }

  export(request: P.PageRequest): string {
    return this.#engine.export(request);
  }

  folded(scope: P.Scope): string {
    return this.#engine.folded(scope);
  }

  findings(scope: P.Scope): P.Finding[] {
    return this.#engine.findings(scope) as P.Finding[];
  }

  selection(request: P.SelectionRequest): P.Selection | null {
    return this.#engine.selection(request) as P.Selection | null;
  }

  /** The parsed profile, for another worker's `setBaseline`. */
  save(): Uint8Array {
    return this.#engine.save();
  }

  setBaseline(saved: Uint8Array | undefined): void {
    this.#engine.setBaseline(saved);
  }

  compare(request: P.CompareRequest): P.Compared {
    return this.#engine.compare(request) as P.Compared;
  }

  /** One call, so that no other comparison can put its baseline in between. */
  compareWith(saved: Uint8Array, request: P.CompareRequest): P.Compared {
    this.setBaseline(saved);
    try {
      return this.compare(request);
    } finally {
      this.setBaseline(undefined);
    }
  }

  budget(request: P.BudgetRequest): P.Budget {
    return this.#engine.budget(request) as P.Budget;
  }

  addSource(file: string, text: string): void {
    this.#engine.addSource(file, text);
  }

  /** The next point in a direction that hits something else; with no point, the first that hits anything. */
  step(
    slot: number,
    from: [number, number] | undefined,
    direction: [number, number],
  ): [number, number] | null {
    return this.#engine.step(slot, from, direction) as [number, number] | null;
  }

  hit(slot: number, x: number, y: number): P.Hit | null {
    return this.#engine.hit(slot, x, y) as P.Hit | null;
  }

  release(slot: number): void {
    this.#engine.release(slot);
  }
}
