import { browserPlatform } from "../engine/browser-platform.ts";
import type { Connection } from "../engine/connection.ts";
import { messageOf, ProfileError } from "../engine/error.ts";
import type { OpenOptions, Source } from "../engine/load.ts";
import { readingKey, readingOf } from "../engine/reading.ts";
import { loadTrend } from "../engine/runs.ts";
import { clearedBy, differs, type ViewState } from "../engine/state.ts";
import type { AddedFile } from "./input/added-files.ts";
import { parseBaseline, type ParsedBaseline } from "./input/baseline.ts";
import {
  type FileRequest,
  givenBaseline,
  nameOf,
  PARSING,
  type ProfileRequest,
  sourceOf,
} from "./input/requests.ts";
import { isPending, type Life, progressOf } from "./life.ts";
import { OpenProfile, type ProfileHost } from "./open-profile.ts";
import type { Loading } from "./parts/notices.ts";
import { Recovery } from "./recovery.ts";

type LoaderHost = Pick<ProfileHost, "requestUpdate" | "fail" | "changed" | "sourcesChanged"> & {
  clearError(): void;
};

/** What reads an open profile again. */
const again = ({ origin }: OpenProfile): ProfileRequest => ({ ...origin, baseline: givenBaseline(origin) });

/** Holds a viewer's open profile, and leads it from one phase of its life to the next. */
export class Loader {
  opened: OpenProfile | undefined;
  life: Life = { phase: "due", request: "inline" };
  opener = PARSING;
  readonly #host: ProfileHost & LoaderHost;
  #recovery = new Recovery();
  /** The engine of a series. It is kept while two of its runs are compared, so that going back reads no file. */
  #series: { source: Source; key: string; engine: Connection } | undefined;

  constructor(host: LoaderHost) {
    const announce = (opening: Promise<boolean>): void =>
      void opening.then(
        (isOpen) => isOpen && this.opened && host.changed(this.opened.state),
        (error: unknown) => error === this.life.crash || host.fail(error),
      );
    const reopen = (state: ViewState): void => {
      const { opened, life } = this;
      if (opened?.isAsleep) return this.wake(state);
      // Another profile is on its way, and takes this one's place.
      if (!opened || life.phase === "due" || (opened.crash && life.phase === "loading")) return;
      if (opened.crash) host.clearError();
      announce(this.open(again(opened), () => state, { recovery: this.#recovery }));
    };
    const addBaseline = (source: File[]): void => {
      host.clearError();
      announce(this.#addBaseline({ name: nameOf(source), source }));
    };
    const addBinaries = (added: File[]): void => {
      const { opened } = this;
      if (!opened) return;
      host.clearError();
      const binaries = [...added, ...opened.origin.binaries];
      announce(this.open({ ...again(opened), binaries }, () => ({ ...opened.state, ...clearedBy("names") })));
    };
    const moved = (): void => this.#recovery.moved();
    const succeeded: ProfileHost["succeeded"] = (opened, view) => {
      if (opened === this.opened) this.#recovery.succeeded(view);
    };
    this.#host = { ...host, reopen, addBaseline, addBinaries, moved, succeeded, opener: () => this.opener };
  }

  /** What would open the profile that is due or loading, or else the one on screen. */
  get request(): ProfileRequest | "inline" | undefined {
    return "request" in this.life ? this.life.request : this.opened && again(this.opened);
  }

  /** Cancels the load of the phase before. */
  #enter(life: Life): void {
    progressOf(this.life)?.controller.abort();
    this.life = { crash: this.life.crash, ...life };
    this.#host.requestUpdate();
  }

  /** Opens nothing until the element asks for it. */
  postpone(request: ProfileRequest | "inline"): void {
    this.#enter({ phase: "due", request });
  }

  /** Goes to the phase that the open profile is in by itself. A new crash starts its recovery. */
  #rest(): void {
    const { opened, life } = this;
    const crash = opened?.crash;
    this.life = { phase: !opened ? "idle" : crash ? "failed" : opened.isAsleep ? "asleep" : "open", crash };
    this.#host.requestUpdate();
    if (opened && crash && crash !== life.crash) this.#recover(opened, crash);
  }

  #recover(opened: OpenProfile, crash: ProfileError): void {
    const tell = (sequel: string): void =>
      this.#host.fail(new ProfileError(crash.code, `${crash.message} ${sequel}`));
    const giveUp = (): void => tell("Choose another view to try again.");
    const { name, baseline } = again(opened);
    const view = this.#recovery.next({ state: opened.state, baseline });
    this.#host.clearError();
    if (!view) return giveUp();
    tell(`${name} is reopened in its ${view.isLastGood ? "last good" : "first"} view.`);
    const request = { ...again(opened), baseline: view.baseline };
    const done = this.open(request, () => view.state, { recovery: this.#recovery }).then(
      (isOpen) => {
        if (isOpen && this.opened) this.#host.changed(this.opened.state);
        else if (this.life.phase === "failed") giveUp();
      },
      (error: unknown) => tell(`${name} could not be reopened. ${messageOf(error)}`),
    );
    if (this.life.phase === "loading") this.life = { ...this.life, phase: "recovering", done };
  }

  /** Shows the progress of `work`, each of whose files takes options of its own. Gives false if it was cancelled. */
  async #track(
    name: string,
    request: ProfileRequest,
    work: (signal: AbortSignal, optionsOfFile: () => OpenOptions) => Promise<void>,
  ): Promise<boolean> {
    // A bar without a value is animated, which takes time from the parser.
    const loading: Loading = { name, controller: new AbortController(), share: 0 };
    const { signal } = loading.controller;
    const shares: number[] = [];
    const optionsOfFile = (): OpenOptions => {
      const at = shares.push(0) - 1;
      const onProgress: OpenOptions["onProgress"] = ({ loaded, total }) => {
        shares[at] = total ? loaded / total : NaN;
        loading.share = shares.reduce((sum, share) => sum + share) / shares.length || undefined;
        this.#host.requestUpdate();
      };
      return { signal, onProgress };
    };
    this.#enter({ phase: "loading", request, progress: loading });
    try {
      await work(signal, optionsOfFile);
      return true;
    } catch (error) {
      if (signal.aborted) return false;
      // The other file may still be on its way.
      loading.controller.abort();
      throw error;
    } finally {
      if (progressOf(this.life) === loading) this.#rest();
    }
  }

  /**
   * Gives false if it was cancelled. `state` is asked late, since the page may change it meanwhile.
   * If this fails, the open profile stays. If only the baseline does, the profile opens alone.
   */
  open(
    request: ProfileRequest,
    state: () => ViewState,
    { recovery = new Recovery(), onRefusal }: { recovery?: Recovery } & Pick<OpenOptions, "onRefusal"> = {},
  ): Promise<boolean> {
    const { name, baseline, sources = new Map<string, AddedFile>() } = request;
    let { binaries = [] } = request;
    const title = baseline ? `${baseline.name} and ${name}` : name;
    return this.#track(title, request, async (signal, optionsOfFile) => {
      // The engine downloads beside the profile. `load` reports its failure.
      browserPlatform.compile().catch(() => undefined);
      const started = performance.now();
      let problem: unknown;
      let binaryProblem: unknown;
      // A bad binary that is added to the open profile fails this load, so that profile stays. A new one opens without it.
      const onBinaryError =
        sources === this.opened?.origin.sources
          ? undefined
          : (error: unknown): void => {
              binaryProblem = error;
              binaries = [];
            };
      const parse = (earlier: FileRequest | undefined): Promise<ParsedBaseline | undefined> | undefined =>
        earlier &&
        parseBaseline(this.opener, earlier, {
          ...optionsOfFile(),
          format: state().format,
          binaries,
          onBinaryError,
        }).catch((error: unknown) => void (problem = error));
      let parsing = parse(baseline);
      const options = optionsOfFile();
      const source = await sourceOf(request, { ...options, format: state().format });
      signal.throwIfAborted();
      // A stream or a download is not read twice if the element is moved.
      if ("progress" in this.life) this.life.request = { ...request, source };
      const asked = state();
      const [reading, key] = [readingOf(source, asked), readingKey(source, asked)];
      if (reading.kind !== "one") parsing = parse(reading.kind === "pair" ? reading.before : undefined);
      const kept =
        this.#series?.source === source && this.#series.key === key ? this.#series.engine : undefined;
      const how = { ...options, format: asked.format };
      const engine =
        reading.kind !== "series"
          ? await this.opener.load(browserPlatform, reading.kind === "pair" ? reading.after.source : source, {
              ...how,
              binaries,
              onBinaryError,
              onRefusal,
            })
          : kept?.isClosed === false
            ? kept
            : await loadTrend(browserPlatform, reading.runs, { state: asked }, how);
      try {
        const parsed = await parsing;
        // With no baseline, `against` would name a section of the profile itself.
        const wanted = (): ViewState => (problem ? { ...state(), ...clearedBy("pairing") } : state());
        const first = wanted();
        const opened = await OpenProfile.create(
          engine,
          { name, source, binaries, sources, reading, readMs: performance.now() - started },
          first,
          this.#host,
          parsed,
        );
        if (differs(first, wanted())) await opened.show(wanted());
        problem ??= await opened.dropUnfitBaseline();
        signal.throwIfAborted();
        this.#closeEngines(
          this.#series?.engine === engine || (reading.kind === "pair" && this.#series?.source === source),
        );
        if (reading.kind === "series") this.#series = { source, key, engine };
        this.opened = opened;
        this.#recovery = recovery;
        engine.onCrash = () => isPending(this.life) || this.#rest();
      } catch (error) {
        engine.close();
        throw error;
      }
      if (problem ?? binaryProblem) this.#host.fail(problem ?? binaryProblem);
    });
  }

  /** Ends the workers of an open profile, to save memory. */
  sleep(): void {
    if (this.life.phase !== "open") return;
    this.opened?.sleep();
    this.#series?.engine.close();
    this.#rest();
  }

  /** Reads a sleeping profile again, in this view if one is given. Its last picture stays on screen meanwhile. */
  wake(state?: ViewState): void {
    const { opened } = this;
    if (!opened?.isAsleep) return;
    opened.sleep(state);
    if (isPending(this.life)) return;
    this.open(again(opened), () => opened.state, { recovery: this.#recovery }).catch((error: unknown) =>
      this.#host.fail(error),
    );
  }

  #closeEngines(keepsSeries: boolean): void {
    this.opened?.close(keepsSeries ? this.#series?.engine : undefined);
    if (keepsSeries) return;
    this.#series?.engine.close();
    this.#series = undefined;
  }

  /** The open profile is parsed again only if its engine has crashed. */
  #addBaseline(baseline: FileRequest): Promise<boolean> {
    const { opened } = this;
    if (!opened) return Promise.resolve(false);
    const request = { ...again(opened), baseline };
    if (opened.crash) return this.open(request, () => ({ ...opened.state, ...clearedBy("pairing") }));
    return this.#track(baseline.name, request, async (signal, optionsOfFile) => {
      const parsed = await parseBaseline(this.opener, baseline, {
        ...optionsOfFile(),
        format: opened.state.format,
        binaries: opened.origin.binaries,
      });
      signal.throwIfAborted();
      await opened.addBaseline(parsed);
      const problem = await opened.dropUnfitBaseline();
      if (problem) throw problem;
    });
  }

  /** Ends every worker. The request, if there is one, becomes due. */
  close(request: ProfileRequest | "inline" | undefined): void {
    this.#closeEngines(false);
    this.opened = undefined;
    this.#enter(request ? { phase: "due", request } : { phase: "idle" });
  }
}
