import { browserPlatform } from "../engine/browser-platform.ts";
import type { Connection } from "../engine/connection.ts";
import { messageOf, ProfileError } from "../engine/error.ts";
import type { OpenOptions, Source } from "../engine/load.ts";
import { loadTrend } from "../engine/runs.ts";
import type { AddedFile } from "./input/added-files.ts";
import { parseBaseline, type ParsedBaseline } from "./input/baseline.ts";
import { readingKey, readingOf } from "./input/readings.ts";
import { OpenProfile, type ProfileHost } from "./open-profile.ts";
import type { Loading } from "./parts/notices.ts";
import { Recovery } from "./recovery.ts";
import { type FileRequest, nameOf, PARSING, type ProfileRequest, sourceOf } from "./input/requests.ts";
import { differs, NO_COMPARISON, type ViewState } from "../engine/state.ts";

type LoaderHost = Pick<ProfileHost, "requestUpdate" | "fail" | "changed" | "sourcesChanged"> & {
  clearError(): void;
};

/** What may name a function by its address, and so is lost with that name. */
const ADDRESS_BOUND = { selected: undefined, expansion: undefined, span: undefined };

/** Holds a viewer's open profile, and the load that may replace it. */
export class Loader {
  opened: OpenProfile | undefined;
  loading: Loading | undefined;
  /** The formats to try, if the engine refused the last file. */
  alternatives: [string, string][] | undefined;
  opener = PARSING;
  /** Settles when the profile is open again after a crash, or cannot be. */
  recovering: Promise<void> | undefined;
  readonly #host: ProfileHost & LoaderHost;
  #recovery = new Recovery();
  /** The last crash that the user was told of. */
  #reported: ProfileError | undefined;
  #loadingFrom: ProfileRequest | undefined;
  /** A trend's engine outlives its view while a step is shown, so that going back reads no file. */
  #parked: { source: Source; key: string; engine: Connection } | undefined;

  constructor(host: LoaderHost) {
    const announce = (opening: Promise<boolean>): void =>
      void opening.then(
        (isOpen) => isOpen && this.opened && host.changed(this.opened.state),
        (error: unknown) => error === this.#reported || host.fail(error),
      );
    const reopen = (state: ViewState): void => {
      if (this.opened?.crash) {
        // Another profile is on its way, and takes this one's place.
        if (this.loading && !this.recovering) return;
        host.clearError();
      }
      if (this.opened?.isAsleep) this.wake(state);
      else if (this.opened) announce(this.open({ ...this.opened.origin }, () => state, this.#recovery));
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
      announce(this.open({ ...opened.origin, binaries }, () => ({ ...opened.state, ...ADDRESS_BOUND })));
    };
    const moved = (): void => this.#recovery.moved();
    const succeeded: ProfileHost["succeeded"] = (opened, view) => {
      if (opened === this.opened) this.#recovery.succeeded(view);
    };
    this.#host = { ...host, reopen, addBaseline, addBinaries, moved, succeeded, opener: () => this.opener };
  }

  /** What would open again the profile that is loading, or else the one on screen. */
  get request(): ProfileRequest | undefined {
    return this.#loadingFrom ?? (this.opened && { baseline: undefined, ...this.opened.origin });
  }

  /** If the open profile's engine has crashed, says so and opens it again. A load under way goes first. */
  readonly #recover = (): void => {
    const { opened } = this;
    const crash = opened?.crash;
    if (!crash || crash === this.#reported || this.loading) return;
    this.#reported = crash;
    const tell = (sequel: string): void =>
      this.#host.fail(new ProfileError(`${crash.message} ${sequel}`, undefined, crash.code));
    const giveUp = (): void => tell("Choose another view to try again.");
    const { name, baseline } = opened.origin;
    const view = this.#recovery.next({ state: opened.state, baseline });
    this.#host.clearError();
    if (!view) return giveUp();
    tell(`${name} is reopened in its ${view.isLastGood ? "last good" : "first"} view.`);
    const recovering = this.open(
      { ...opened.origin, baseline: view.baseline },
      () => view.state,
      this.#recovery,
    )
      .then(
        (isOpen) => {
          if (isOpen && this.opened) this.#host.changed(this.opened.state);
          else if (this.opened === opened && !this.loading) giveUp();
        },
        (error: unknown) => tell(`${name} could not be reopened. ${messageOf(error)}`),
      )
      .finally(() => {
        if (this.recovering === recovering) this.recovering = undefined;
      });
    this.recovering = recovering;
  };

  /** Shows the progress of `work`, each of whose files takes options of its own. Gives false if it was cancelled. */
  async #track(
    name: string,
    request: ProfileRequest | undefined,
    work: (signal: AbortSignal, optionsOfFile: () => OpenOptions) => Promise<void>,
  ): Promise<boolean> {
    this.loading?.controller.abort();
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
    this.loading = loading;
    this.#loadingFrom = request;
    this.alternatives = undefined;
    this.#host.requestUpdate();
    try {
      await work(signal, optionsOfFile);
      return true;
    } catch (error) {
      if (signal.aborted) return false;
      // The other file may still be on its way.
      loading.controller.abort();
      throw error;
    } finally {
      if (this.loading === loading) this.loading = this.#loadingFrom = undefined;
      this.#host.requestUpdate();
      this.#recover();
    }
  }

  /**
   * Gives false if it was cancelled. `state` is asked late, since the page may change it meanwhile.
   * If this fails, the open profile stays. If only the baseline does, the profile opens alone.
   */
  open(request: ProfileRequest, state: () => ViewState, recovery = new Recovery()): Promise<boolean> {
    const { name, sources = new Map<string, AddedFile>() } = request;
    // That of a step is one of the runs.
    const baseline = "step" in request && request.step ? undefined : request.baseline;
    let { binaries = [] } = request;
    const title = baseline ? `${baseline.name} and ${name}` : name;
    return this.#track(title, request, async (signal, optionsOfFile) => {
      // The engine downloads beside the profile. `load` reports its failure.
      browserPlatform.compile().catch(() => undefined);
      const started = performance.now();
      let problem: unknown;
      let binaryProblem: unknown;
      // A profile that is open already stays as it is.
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
      this.#loadingFrom = { ...request, source };
      const asked = state();
      const [{ trend, step }, key] = [readingOf(source, asked), readingKey(source, asked)];
      if (trend ?? step) parsing = parse(step?.before);
      const parked = this.#parked?.source === source && this.#parked.key === key && this.#parked.engine;
      const engine = trend
        ? parked && !parked.isClosed
          ? parked
          : await loadTrend(browserPlatform, trend, { state: asked }, { ...options, format: asked.format })
        : await this.opener.load(browserPlatform, step?.after.source ?? source, {
            ...options,
            format: asked.format,
            binaries,
            onBinaryError,
            onRefusal: (formats) => (this.alternatives = formats),
          });
      try {
        const parsed = await parsing;
        // With no baseline, `against` would name a section of the profile itself.
        const wanted = (): ViewState => (problem ? { ...state(), ...NO_COMPARISON } : state());
        const first = wanted();
        const opened = await OpenProfile.create(
          engine,
          { name, source, binaries, sources, step, readMs: performance.now() - started },
          first,
          this.#host,
          parsed,
        );
        if (differs(first, wanted())) await opened.show(wanted());
        problem ??= await opened.dropUnfitBaseline();
        signal.throwIfAborted();
        this.#park(step ? source : undefined, engine);
        if (trend) this.#parked = { source, key, engine };
        this.opened = opened;
        this.#recovery = recovery;
        engine.onCrash = this.#recover;
      } catch (error) {
        engine.close();
        throw error;
      }
      if (problem ?? binaryProblem) this.#host.fail(problem ?? binaryProblem);
    });
  }

  /** Ends the workers of an idle profile. */
  sleep(): void {
    if (this.loading || this.opened?.crash) return;
    this.opened?.sleep();
    this.#parked?.engine.close();
  }

  /** Reads it again, in the same view or in another, behind what it has drawn. */
  wake(state?: ViewState): void {
    const { opened } = this;
    if (!opened?.isAsleep) return;
    opened.sleep(state);
    if (this.loading) return;
    this.open({ ...opened.origin }, () => opened.state, this.#recovery).catch((error: unknown) =>
      this.#host.fail(error),
    );
  }

  /** Closes what is open, but for the engine that comes next, and the trend of a source whose step does. */
  #park(source?: Source, next?: Connection): void {
    const parked = this.#parked;
    const kept = parked && (parked.source === source || parked.engine === next) ? parked.engine : undefined;
    this.opened?.close(kept);
    if (kept) return;
    parked?.engine.close();
    this.#parked = undefined;
  }

  /** The open profile is parsed again only if its engine has crashed. */
  #addBaseline(baseline: FileRequest): Promise<boolean> {
    const { opened } = this;
    if (!opened) return Promise.resolve(false);
    const request = { ...opened.origin, baseline };
    if (opened.crash) return this.open(request, () => ({ ...opened.state, ...NO_COMPARISON }));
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

  /** Ends every worker, and returns what would open the profile again. */
  close(): ProfileRequest | undefined {
    const { request } = this;
    this.loading?.controller.abort();
    this.#park();
    this.opened = this.loading = this.#loadingFrom = undefined;
    this.#host.requestUpdate();
    return request;
  }
}
