import { messageOf } from "../engine/error.ts";
import { readState, type ViewState } from "../viewer/state.ts";
import { find } from "./dom.ts";
import { downloadExample } from "./examples.ts";
import { identify, nameOf } from "./files.ts";
import { downloadHosted } from "./links/download.ts";
import { isSameLocation, type Link, type Location, readLink } from "./links/link.ts";
import { unpack } from "./links/packing.ts";
import { Trail } from "./links/trail.ts";
import type { Recents } from "./recents/recents.ts";
import { Screens } from "./screens.ts";

type Viewer = HTMLElementTagNameMap["proflens-viewer"];

interface Profile {
  name: string;
  files: File[];
  location: Location;
}

/** The profile in the viewer, with its view. */
export type Shown = Profile & Link;

/** Keeps the screen and the address in step. Every way of opening a profile ends here. */
export class Navigation {
  readonly #viewer: Viewer;
  readonly #recents: Recents;
  readonly #screens: Screens;
  readonly #trail: Trail;
  #profile: Profile | undefined;
  /** The opening in progress. Going anywhere else aborts it. */
  #opening: AbortController | undefined;
  #latestLoad = 0;
  #loadError = "";

  constructor(viewer: Viewer, recents: Recents) {
    this.#viewer = viewer;
    this.#recents = recents;
    this.#screens = new Screens(viewer);
    this.#trail = new Trail(({ location: { kind, values }, state }) => {
      if (kind === "recent" && values[0]) recents.keepState(values[0], state);
    });
    viewer.addEventListener("proflens-error", (event) => {
      this.#loadError = (event as CustomEvent<{ message: string }>).detail.message;
    });
    viewer.addEventListener("proflens-change", () => {
      const { shown } = this;
      if (shown && !this.#opening) this.#trail.record(shown);
    });
    window.addEventListener("popstate", () => this.followAddress());
    find("#home", HTMLElement).addEventListener("click", () => this.showStart());
    find("#resume", HTMLElement).addEventListener("click", () => {
      if (this.shown) this.go(this.shown);
    });
  }

  get shown(): Shown | undefined {
    return this.#profile && { ...this.#profile, state: readState(this.#viewer.state) };
  }

  showStart(error = ""): void {
    this.#stopOpening();
    this.#trail.push(undefined);
    this.#screens.showStart(error);
  }

  go(link: Link): void {
    this.#trail.push(link);
    this.followAddress(link);
  }

  /** Shows what the address names. If that fails the address stays, so a reload tries again. */
  followAddress(known?: Link): void {
    this.#stopOpening();
    try {
      const link = known ?? readLink(location.hash);
      this.#trail.arriveAt(link?.state ?? {});
      if (!link) return this.#screens.showStart();
      this.#screens.showViewer();
      if (this.#profile && isSameLocation(this.#profile.location, link.location))
        this.#viewer.state = link.state;
      else void this.#openLink(link);
    } catch (error) {
      this.#screens.showStart(messageOf(error));
    }
  }

  /** Opens files from this device. If that fails, the profile on screen stays. */
  async openFiles(files: File[]): Promise<void> {
    const opening = this.#startOpening();
    // The viewer shows the progress, and needs its size to paint.
    this.#screens.showViewer();
    // The viewer reports a file that cannot be read.
    const identifying = identify(files).catch(() => String(Date.now()));
    const located = identifying.then((id): Location => ({ kind: "recent", values: [id] }));
    const isLoaded = await this.#load(files, located, {}, opening);
    if (isLoaded) this.#recents.keep(await identifying, files, readState(this.#viewer.state));
    if (opening.signal.aborted) return;
    this.#opening = undefined;
    const { shown } = this;
    if (!shown) return this.showStart(this.#loadError);
    this.#trail.push(shown);
  }

  async #openLink({ location: where, state }: Link): Promise<void> {
    const opening = this.#startOpening();
    let error: string;
    try {
      const files = await this.#filesAt(where, opening);
      opening.signal.throwIfAborted();
      const isLoaded = await this.#load(files, where, state, opening);
      if (isLoaded && this.#opening === opening) {
        this.#opening = undefined;
        return this.#trail.replace(this.shown);
      }
      error = this.#loadError;
    } catch (failure) {
      error = opening.signal.aborted ? "" : messageOf(failure);
    }
    if (this.#opening !== opening) return;
    this.#stopOpening();
    // Without an error, the user cancelled.
    if (error === "") this.#trail.replace(undefined);
    this.#screens.showStart(error);
  }

  async #filesAt({ kind, values }: Location, opening: AbortController): Promise<File[]> {
    const [first = ""] = values;
    switch (kind) {
      case "src":
        return downloadHosted(values, opening);
      case "data":
        return values.map(unpack);
      case "example":
        return [await downloadExample(first, opening.signal)];
      case "recent":
        return this.#recents.filesOf(first);
    }
  }

  async #load(
    files: File[],
    where: Location | Promise<Location>,
    state: ViewState,
    { signal }: AbortController,
  ): Promise<boolean> {
    const load = ++this.#latestLoad;
    const name = nameOf(files);
    this.#loadError = "";
    if (!(await this.#viewer.load(files, { name, state }))) return false;
    this.#profile = { name, files, location: await where };
    this.#screens.setOpenName(name);
    // The user went elsewhere meanwhile, perhaps back to the profile that this one has just replaced.
    const isOnViewer = document.body.dataset.screen === "viewer";
    if (signal.aborted && load === this.#latestLoad && !this.#opening && isOnViewer) this.followAddress();
    return true;
  }

  #startOpening(): AbortController {
    this.#stopOpening();
    return (this.#opening = new AbortController());
  }

  #stopOpening(): void {
    this.#opening?.abort();
    this.#opening = undefined;
  }
}
