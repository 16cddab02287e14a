import { browserPlatform, leanPlatform } from "../engine/browser-platform.ts";
import type { Connection } from "../engine/connection.ts";
import { needsFullEngine, ProfileError } from "../engine/error.ts";
import { load, type OpenOptions, type Source, type SourceFile } from "../engine/load.ts";
import { fetchProfile } from "./fetch-profile.ts";
import { OpenProfile, type ProfileHost } from "./open-profile.ts";
import type { Loading } from "./parts/notices.ts";
import { differs, type ViewState } from "./state.ts";

/** What to open: an address to fetch, or the profile itself. */
export type ProfileRequest = { name: string } & ({ url: string } | { source: Source });

/** Exports and re-insertion read a profile again, which a stream does not allow. */
async function rereadable(source: Source, signal: AbortSignal): Promise<Source> {
  const keep = async (file: SourceFile): Promise<SourceFile> =>
    "getReader" in Object(file)
      ? new Response((file as ReadableStream).pipeThrough(new TransformStream(), { signal })).blob()
      : file;
  return Array.isArray(source) ? Promise.all(source.map(keep)) : keep(source as SourceFile);
}

/** Holds a viewer's open profile, and the load that may replace it. */
export class Loader {
  opened: OpenProfile | undefined;
  loading: Loading | undefined;
  readonly #host: ProfileHost;
  #platform = leanPlatform;
  #openedFrom: ProfileRequest | undefined;
  #loadingFrom: ProfileRequest | undefined;

  constructor(host: Omit<ProfileHost, "reopen">) {
    const reopen = (state: ViewState): void => {
      const request = this.#openedFrom;
      if (!request) return;
      const opening = this.open(request, () => state);
      opening.then((isOpen) => isOpen && host.changed(state)).catch((error: unknown) => host.fail(error));
    };
    const fail = (error: unknown): void => {
      if (!needsFullEngine(error)) return host.fail(error);
      if (this.#platform === browserPlatform) return;
      this.#platform = browserPlatform;
      reopen(this.opened?.state ?? {});
    };
    this.#host = { ...host, fail, reopen };
  }

  /** What the lean engine cannot read, it may not be able to explain either, so the full one gets a try. */
  async #parse(source: Source, options: OpenOptions): Promise<Connection> {
    try {
      return await load(this.#platform, source, options);
    } catch (error) {
      if (this.#platform === browserPlatform || !(error instanceof ProfileError)) throw error;
      this.#platform = browserPlatform;
      return load(browserPlatform, source, options);
    }
  }

  /**
   * Gives false if it was cancelled. `state` is asked late, since the page may change it meanwhile.
   * If this fails, the open profile stays.
   */
  async open(request: ProfileRequest, state: () => ViewState): Promise<boolean> {
    this.loading?.controller.abort();
    const { name } = request;
    const loading: Loading = { name, controller: new AbortController() };
    const { signal } = loading.controller;
    const onProgress: OpenOptions["onProgress"] = ({ loaded, total }) => {
      loading.share = total ? loaded / total : undefined;
      this.#host.requestUpdate();
    };
    this.loading = loading;
    this.#loadingFrom = request;
    let engine: Connection | undefined;
    try {
      // The engine downloads beside the profile. `load` reports its failure.
      this.#platform.compile().catch(() => undefined);
      const source = await ("source" in request
        ? rereadable(request.source, signal)
        : fetchProfile(request.url, { signal, onProgress }));
      signal.throwIfAborted();
      this.#loadingFrom = { ...request, source };
      engine = await this.#parse(source, { signal, onProgress, format: state().format });
      const first = state();
      const opened = await OpenProfile.create(engine, { name, source }, first, this.#host);
      if (differs(first, state())) await opened.show(state());
      signal.throwIfAborted();
      this.opened?.close();
      this.opened = opened;
      this.#openedFrom = this.#loadingFrom;
      return true;
    } catch (error) {
      engine?.close();
      if (signal.aborted) return false;
      throw error;
    } finally {
      if (this.loading === loading) this.loading = this.#loadingFrom = undefined;
      this.#host.requestUpdate();
    }
  }

  /** Ends every worker, and returns what would open the profile again. */
  close(): ProfileRequest | undefined {
    const request = this.#loadingFrom ?? this.#openedFrom;
    this.loading?.controller.abort();
    this.opened?.close();
    this.opened = this.loading = this.#openedFrom = this.#loadingFrom = undefined;
    this.#host.requestUpdate();
    return request;
  }
}
