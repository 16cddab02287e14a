import { messageOf } from "../engine/error.ts";
import type { Retry } from "../viewer/parts/notices.ts";
import { type AddedFile, ofFile } from "../viewer/input/added-files.ts";
import { nameFromUrl } from "../viewer/input/fetch-profile.ts";
import { nameOf } from "../viewer/input/requests.ts";
import type { ProflensViewer } from "../viewer/viewer.ts";
import { AS_RUNS } from "../engine/reading.ts";
import { readState, type ViewState } from "../engine/state.ts";
import { sortOut } from "./arrivals.ts";
import { addsTo, areRunsOfOne, readingsOf } from "./pairing.ts";
import { find } from "./common/dom.ts";
import { allOf, type Files, titleOf, totalSize } from "./common/files.ts";
import { filesAt } from "./links/download.ts";
import { hasCutView, isSameLocation, type Link, type Location, readLink } from "./links/link.ts";
import { follow } from "./links/following.ts";
import { readRelated } from "./links/related.ts";
import { isCutShort } from "./links/packing.ts";
import { Trail } from "./links/trail.ts";
import { dismiss, notify } from "./common/notices.ts";
import { Indexes } from "./recents/indexes.ts";
import type { Recents } from "./recents/recents.ts";
import { Screens } from "./screens.ts";

const HEAVY_BYTES = 16 << 20;

interface Profile extends Files {
  name: string;
  location: Location;
}

/** The profile in the viewer, with its view. */
export type Shown = Profile & Link;

const CUT_SHORT = "This link was cut short on its way, as some chat and mail programs do. Ask for it again.";

const recentIdOf = ({ kind, values }: Location): string | undefined =>
  kind === "recent" ? values[0] : undefined;

/** A recent profile's id covers its baseline, so it needs a new one. */
const withoutBaseline = ({ kind, values, related }: Location): Location | undefined =>
  kind === "recent" ? undefined : { kind, values, related };

/** Keeps the screen and the address in step. Every way of opening a profile ends here. */
export class Navigation {
  /** Called once, when the first profile is about to be read. */
  onFirstOpening: (() => void) | undefined;
  /** Ends when the latest link is on screen, or has failed. */
  linkOpening = Promise.resolve();
  readonly #viewer: ProflensViewer;
  readonly #recents: Recents;
  readonly #indexes: Indexes;
  readonly #screens: Screens;
  readonly #trail: Trail;
  #profile: Profile | undefined;
  /** The opening in progress. Going anywhere else aborts it. */
  #opening: AbortController | undefined;

  constructor(viewer: ProflensViewer, recents: Recents) {
    this.#viewer = viewer;
    this.#recents = recents;
    this.#indexes = viewer.opener = new Indexes(recents);
    this.#screens = new Screens(viewer);
    this.#trail = new Trail(({ location: where, state }) => {
      const id = recentIdOf(where);
      if (id) recents.keepState(id, state);
    });
    viewer.onSources = (added) => {
      if (this.#profile && !this.#profile.location.related) recents.keepSources(this.#profile.files, added);
    };
    viewer.addEventListener("proflens-change", () => {
      const { shown } = this;
      if (!shown || this.#opening) return;
      dismiss("arrival");
      const hasNewBinaries =
        !shown.location.related && this.#openBinaries.length > (shown.binaries?.length ?? 0);
      if (this.#openBaseline.length === shown.baseline.length && !hasNewBinaries)
        this.#trail.record(shown, totalSize(shown.files) > HEAVY_BYTES);
      else return void this.#followFiles(shown, hasNewBinaries);
      // The user may have had the file read as another format.
      this.#keepIndexes(shown);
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

  /** The name of the open profile, if a reload would lose it. */
  get unkept(): string | undefined {
    const [profile, id] = [this.#profile, this.#profile && recentIdOf(this.#profile.location)];
    return profile && id && !this.#recents.isKept(id, profile) ? profile.name : undefined;
  }

  /** The viewer reports a file that cannot be read. */
  #idOf(files: Files): Promise<string> {
    return this.#recents.idOf(files).catch(() => String(Date.now()));
  }

  get #openBaseline(): File[] {
    return (this.#viewer.openBaseline as File[] | undefined) ?? [];
  }

  get #openBinaries(): File[] {
    return this.#viewer.openBinaries as File[];
  }

  get isViewing(): boolean {
    return this.#profile !== undefined && document.body.dataset.screen === "viewer";
  }

  /** Gives source files and binaries to the profile on screen. */
  add(files: AddedFile[]): void {
    if (files.length > 0) this.#viewer.addFiles(files);
  }

  showStart(error = "", retry?: Retry): void {
    this.#stopOpening();
    this.#trail.push(undefined);
    this.#screens.showStart(error, retry);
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
      else this.linkOpening = this.#openLink(link);
    } catch (error) {
      this.#screens.showStart(messageOf(error));
    }
  }

  /** Opens files from this device. For several, says what it took them for and offers the other reading. */
  async receive(arrived: AddedFile[]): Promise<void> {
    const opening = this.#startOpening();
    try {
      const { profiles, binaries, others } = await sortOut(arrived, this.isViewing);
      if (opening.signal.aborted) return;
      if (profiles.length > 0) return await this.#receiveProfiles(profiles, binaries, others, opening);
      if (!this.isViewing)
        throw new Error(
          "None of these files is a profile. Open one first, and then add its sources and binaries.",
        );
      this.#opening = undefined;
      this.add([...binaries.map(ofFile), ...others]);
    } catch (error) {
      this.showStart(messageOf(error));
    }
  }

  async #receiveProfiles(
    files: File[],
    binaries: File[],
    others: AddedFile[],
    { signal }: AbortController,
  ): Promise<void> {
    const [open, [added]] = [this.isViewing ? this.#profile : undefined, files];
    const kept =
      open?.baseline.length === 0 &&
      added &&
      files.length + binaries.length === 1 &&
      (await addsTo(open.files, added));
    const [likely, other, state, isGuess] = kept
      ? [
          { files: [kept, added], baseline: [], binaries: open.binaries },
          { files, baseline: [] },
        ]
      : await readingsOf(files, binaries);
    if (signal.aborted) return;
    await this.#openFiles(likely, other, state, others);
    if (!isGuess || this.#profile?.files !== likely.files) return;
    const [runs, label] =
      state?.runs === AS_RUNS.runs ? ["processes", "Show as processes"] : [AS_RUNS.runs, "Show as runs"];
    const run = (): void => this.shown && this.go({ ...this.shown, state: { runs } });
    notify("arrival", "Are these repeated runs, or processes of one command? Their headers do not tell.", {
      action: { label, run },
    });
  }

  /** If this fails, the profile on screen stays. */
  async #openFiles(
    files: Files,
    other?: Files,
    state: ViewState = {},
    sources: AddedFile[] = [],
  ): Promise<void> {
    const opening = this.#startOpening();
    // The viewer shows the progress, and needs its size to paint.
    this.#screens.showViewer();
    this.#viewer.onRetry = (format) => void this.#openFiles(files, other, { ...state, format }, sources);
    const isLoaded = await this.#load(files, undefined, state, opening);
    if (opening.signal.aborted) return;
    this.#opening = undefined;
    const { shown } = this;
    if (!shown) return this.showStart(this.#viewer.error?.message, this.#viewer.error?.retry);
    this.#trail.push(shown);
    if (!isLoaded) return;
    this.add(sources);
    if (!document.querySelector("dialog[open]")) this.#viewer.focusView();
    this.#explain(shown, other);
    void this.#offerEarlierRun(shown).catch(() => undefined);
  }

  async #offerEarlierRun({ files, baseline, binaries, location: where }: Profile): Promise<void> {
    const [file, id] = [files[0], recentIdOf(where)];
    if (!file || !id || files.length + baseline.length > 1) return;
    for await (const other of this.#recents.namesakes(id, file)) {
      const isRerun = await areRunsOfOne([file, other]);
      if (this.#profile?.files !== files || this.#opening) return;
      if (!isRerun) continue;
      const [before, after] = other.lastModified > file.lastModified ? [file, other] : [other, file];
      const run = (): void => void this.#openFiles({ files: [after], baseline: [before], binaries });
      return void notify("arrival", `You opened another ${other.name} before.`, {
        action: { label: "Compare with it", run },
      });
    }
  }

  #explain({ files, baseline, binaries }: Files, other: Files | undefined): void {
    const isPair = baseline.length > 0;
    // The viewer says what it takes more files for.
    if (!isPair && files.length !== 2) return;
    const isAddition = !isPair && !other?.baseline.length;
    const text = isPair
      ? "Compared as two runs."
      : isAddition
        ? "2 files opened together."
        : "2 files merged as one run.";
    const action = other && {
      label: isPair ? "Merge instead" : isAddition ? `Open ${nameOf(other.files)} alone` : "Compare instead",
      run: () => void this.#openFiles(other, { files, baseline, binaries }),
    };
    notify("arrival", text, { action, passing: !action });
  }

  /** The user added binaries or a baseline in the viewer, or removed the baseline. */
  async #followFiles({ files, location: where }: Profile, hasNewBinaries: boolean): Promise<void> {
    const opening = this.#startOpening();
    const [baseline, binaries] = [this.#openBaseline, this.#openBinaries];
    await this.#adopt(
      { files, baseline, binaries },
      baseline.length > 0 || hasNewBinaries ? undefined : withoutBaseline(where),
    );
    if (opening.signal.aborted) return;
    this.#opening = undefined;
    this.#trail.push(this.shown);
  }

  /** Notes what the viewer holds. Files with no location get one among the recent profiles. */
  async #adopt(files: Files, where: Location | undefined, knownId?: Promise<string>): Promise<void> {
    const name = titleOf(files);
    const id = where ? "" : await (knownId ?? this.#idOf(files));
    if (!where) this.#recents.keep(id, files, readState(this.#viewer.state));
    this.#profile = { ...files, name, location: where ?? { kind: "recent", values: [id] } };
    this.#screens.setOpenName(name);
    this.#keepIndexes(this.#profile);
  }

  #keepIndexes(profile: Profile): void {
    const id = recentIdOf(profile.location);
    if (id) this.#indexes.keep(id, profile);
  }

  async #openLink({ location: where, state }: Link): Promise<void> {
    const opening = this.#startOpening();
    let error: string;
    let isCut = hasCutView(location.hash);
    this.#screens.wait(
      where.kind === "src" ? `Downloading ${where.values.map(nameFromUrl).join(", ")}…` : "Opening…",
    );
    let retry: Retry | undefined;
    this.#viewer.onRetry = (format) => this.go({ location: where, state: { ...state, format } });
    try {
      const files = await filesAt({ location: where, state }, this.#recents, opening);
      if (where.kind === "data") isCut ||= (await Promise.all(allOf(files).map(isCutShort))).includes(true);
      opening.signal.throwIfAborted();
      this.#screens.wait();
      const isLoaded = await this.#load(files, where, state, opening);
      if (isLoaded && this.#opening === opening) {
        this.#opening = undefined;
        if (isCut) notify("link", `${CUT_SHORT} What arrived is shown.`);
        return this.#trail.replace(this.shown);
      }
      const refusal = this.#viewer.error;
      error = isCut && refusal ? CUT_SHORT : (refusal?.message ?? "");
      retry = isCut ? undefined : refusal?.retry;
    } catch (failure) {
      error = opening.signal.aborted ? "" : messageOf(failure);
    }
    if (this.#opening !== opening) return;
    this.#stopOpening();
    // Without an error, the user cancelled.
    if (error === "") this.#trail.replace(undefined);
    this.#screens.showStart(error, retry);
  }

  async #load(
    given: Files,
    where: Location | undefined,
    state: ViewState,
    { signal }: AbortController,
  ): Promise<boolean> {
    const { files, baseline, binaries = [] } = given;
    const id = where ? undefined : this.#idOf(given);
    this.#indexes.expect(given, where ? recentIdOf(where) : id);
    const options = {
      name: nameOf(files),
      state,
      baseline: baseline.length > 0 ? baseline : undefined,
      binaries,
    };
    if (!(await this.#viewer.load(files, options))) return false;
    // The viewer drops a baseline or binaries that it cannot use, and says why.
    const kept = { files, baseline: this.#openBaseline, binaries: this.#openBinaries };
    if (kept.baseline.length === baseline.length && kept.binaries.length === binaries.length)
      await this.#adopt(given, where, id);
    else await this.#adopt(kept, where && withoutBaseline(where));
    void this.#addKnownFiles(given, where?.related);
    // The user went elsewhere meanwhile, perhaps back to the profile that this one has just replaced.
    const isOnViewer = document.body.dataset.screen === "viewer";
    if (signal.aborted && this.#viewer.life.phase !== "loading" && !this.#opening && isOnViewer)
      this.followAddress();
    return true;
  }

  /** Adds the files that the link lists, or else the sources that the user added before. */
  async #addKnownFiles({ files, baseline }: Files, address: string | undefined): Promise<void> {
    const isOpen = (): boolean => this.#profile?.files === files;
    try {
      const related = address
        ? await readRelated(address)
        : { files: await this.#recents.sourcesOf(files, baseline) };
      if (!isOpen()) return;
      this.add(related.files);
      void follow(related, this, isOpen);
    } catch (error) {
      notify("related", `The sources and binaries of this link could not be read. ${messageOf(error)}`);
    }
  }

  #startOpening(): AbortController {
    this.onFirstOpening?.();
    this.onFirstOpening = undefined;
    this.#stopOpening();
    return (this.#opening = new AbortController());
  }

  #stopOpening(): void {
    for (const topic of ["arrival", "link", "related", "rerun"] as const) dismiss(topic);
    this.#screens.wait();
    this.#viewer.dismissError();
    this.#opening?.abort();
    this.#opening = undefined;
  }
}
