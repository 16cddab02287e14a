import { html, nothing, type TemplateResult } from "lit";
import type { Connection } from "../engine/connection.ts";
import { programsAmong } from "../engine/binaries.ts";
import { baseName, binaryNames } from "../engine/paths.ts";
import type { AddedFile } from "./input/added-files.ts";
import { readingKey } from "../engine/reading.ts";
import { givenBaseline, type Opener, type Origin, PARSING } from "./input/requests.ts";
import { ProfileError } from "../engine/error.ts";
import type { Finding, Overview, Scope, Screen, SectionOverview } from "../engine/generated/protocol.ts";
import { changed, clearedBy, differs, fieldsAt, filtersOf, type ViewState } from "../engine/state.ts";
import { Answers } from "./parts/answers.ts";
import type { ParsedBaseline } from "./input/baseline.ts";
import { renderCompareBar } from "./parts/compare.ts";
import { renderFilterBar } from "./parts/filters.ts";
import { type FindingsStrip, renderFindings } from "./parts/findings.ts";
import { renderHeader, renderSelection, renderToolbar } from "./parts/header.ts";
import { renderWarnings } from "./parts/notices.ts";
import { Panel } from "./parts/panel.ts";
import { renderTimeStrip, renderView, reveal } from "./parts/view.ts";
import { Busy } from "./busy.ts";
import type { View } from "./recovery.ts";
import { pressKey } from "./parts/shortcuts.ts";
import { Sources } from "./input/sources.ts";
import type { ViewContext, WriteUp } from "./parts/view-context.ts";

/** What an open profile needs from the element around it. */
export interface ProfileHost {
  requestUpdate(): void;
  fail(error: unknown): void;
  /** The user changed the view. */
  changed(state: ViewState): void;
  /** Another view was asked for, by the user or by the page. */
  moved(): void;
  /** The engine has answered all that a view asked. */
  succeeded(opened: OpenProfile, view: View): void;
  /** Parses the profile again, for a state that names another format or after a crash. */
  reopen(state: ViewState): void;
  /** The user chose files to compare with. */
  addBaseline(files: File[]): void;
  addBinaries(files: File[]): void;
  /** Gets all source files that the profile may name, whenever the user has added some. */
  sourcesChanged(files: AddedFile[]): void;
  opener?(): Opener;
}

type Asked = Promise<[Screen, SectionOverview]>;

const askScreen = (engine: Connection, state: ViewState): Asked =>
  Promise.all([engine.call("screen", state), engine.call("section", state)]);

/** A loaded profile with its view state, and everything that is on screen for it. */
export class OpenProfile {
  readonly #engine: Connection;
  readonly #origin: Origin;
  readonly #host: ProfileHost;
  readonly #overview: Overview;
  readonly #answers: Answers;
  readonly #busy: Busy;
  readonly #sources: Sources;
  readonly #strip: FindingsStrip = { routes: new Map() };
  readonly #writeUp: WriteUp = {};
  /** The sort and the search of each view that the user has left. */
  readonly #left = new Map<string, ViewState>();
  #isRevealing = false;
  /** The filters before each change of them. */
  readonly #undoable: ViewState[] = [];
  /** Says that the last change cleared filters. */
  #cleared: string | undefined;
  /** What the findings are about. The worker answers in order, so a large profile's wait for its view. */
  #findingsScope: Scope | undefined;
  #formats: [string, string][] = [];
  #state: ViewState = {};
  #context: ViewContext | undefined;
  /** Behind `#state` while the next screen is on its way. */
  #shown: { state: ViewState; hadBaseline: boolean; screen: Screen; section: SectionOverview } | undefined;

  private constructor(engine: Connection, origin: Origin, host: ProfileHost, overview: Overview) {
    this.#engine = engine;
    this.#origin = origin;
    this.#host = host;
    this.#overview = overview;
    this.#answers = new Answers(engine, this.#redraw);
    this.#busy = new Busy(engine, origin.readMs ?? 0, this.#redraw);
    this.#sources = new Sources(engine, origin, () => void this.#show(this.#state).catch(this.#fail));
  }

  static async create(
    engine: Connection,
    origin: Origin,
    state: ViewState,
    host: ProfileHost,
    baseline?: ParsedBaseline,
  ): Promise<OpenProfile> {
    // All is asked at once. The worker then analyzes while the page lays out the panels.
    const asking = Promise.all([
      baseline && engine.call("setBaseline", baseline.saved),
      engine.call("overview"),
      engine.call("formats"),
    ]);
    const early = askScreen(engine, state);
    for (const call of [early, engine.call("prepare", state)]) call.catch(() => undefined);
    const [, overview, formats] = await asking;
    const opened = new OpenProfile(engine, origin, host, overview);
    opened.#formats = formats;
    origin.baseline = baseline && {
      name: baseline.name,
      source: baseline.source,
      overview: baseline.overview,
    };
    await opened.#show(state, early);
    opened.#findings();
    await opened.#answers.settled();
    // A binary brings the names of more source files.
    if (origin.binaries.length > 0 || origin.sources.size > 0) opened.#reportSources().catch(opened.#fail);
    return opened;
  }

  get state(): ViewState {
    return this.#state;
  }

  get origin(): Readonly<Origin> {
    return this.#origin;
  }

  get crash(): ProfileError | undefined {
    return this.#engine.crash;
  }

  /** Its engine was ended to save memory. What it has drawn stays on screen. */
  get isAsleep(): boolean {
    return this.#engine.isClosed && !this.crash;
  }

  /** `state` is the view to wake in. */
  sleep(state = this.#state): void {
    this.#state = state;
    this.#engine.close();
  }

  async addBaseline({ saved, ...baseline }: ParsedBaseline): Promise<void> {
    this.#host.moved();
    await this.#engine.call("setBaseline", saved);
    this.#origin.baseline = baseline;
    this.#sources.dropEarlier();
    await this.#show({ ...this.#state, ...clearedBy("pairing") });
  }

  /** If the pair cannot be compared and has no other sections to try, drops the baseline and says why. */
  async dropUnfitBaseline(): Promise<ProfileError | undefined> {
    const [{ name, baseline }, refusal] = [this.#origin, this.#shown?.screen.refusal];
    if (!baseline || !refusal || baseline.overview.sections.length > 1 || this.#overview.sections.length > 1)
      return;
    await this.#stopComparing();
    return new ProfileError("incomparable", `${name} is shown alone, without ${baseline.name}. ${refusal}`);
  }

  async #stopComparing(): Promise<void> {
    if (this.#origin.baseline) this.#engine.call("setBaseline", undefined).catch(this.#fail);
    this.#origin.baseline = undefined;
    await this.#show({ ...this.#state, ...clearedBy("pairing") });
  }

  readonly #compareWith = (files?: File[]): void => {
    if (files) return this.#host.addBaseline(files);
    if (this.#state.step) return this.#update({ step: undefined, view: "trend" });
    if (this.crash) {
      this.#origin.baseline = undefined;
      return void this.show({ ...this.#state, ...clearedBy("pairing") });
    }
    this.#stopComparing().catch(this.#fail);
    this.#host.changed(this.#state);
  };

  /** Takes source files and binaries. Of the binaries in a folder, only those that the profile names count. */
  async addFiles(files: readonly AddedFile[]): Promise<void> {
    const wanted = new Set((await this.#sources.wanted).binaries.flatMap(binaryNames));
    const possible = files.filter(({ path }) => path === baseName(path) || wanted.has(baseName(path)));
    const read = await Promise.all(
      possible.map(async (file) => new File([await file.read()], baseName(file.path))),
    );
    const binaries = await programsAmong(this.#engine, read);
    const taken = possible.filter((_, index) => binaries.includes(read[index] as File));
    await this.#sources.add(files.filter((file) => !taken.includes(file)));
    if (binaries.length > 0) this.#host.addBinaries(binaries);
    else await this.#reportSources();
  }

  async #reportSources(): Promise<void> {
    const files = await this.#sources.relevant();
    if (files.length > 0) this.#host.sourcesChanged(files);
    this.#redraw();
  }

  close(spared?: Connection): void {
    this.#origin.source = this.#origin.binaries = [];
    this.#origin.baseline = undefined;
    this.#origin.reading = { kind: "one" };
    if (this.#engine !== spared) this.#engine.close();
  }

  async show(state: ViewState): Promise<void> {
    this.#host.moved();
    if (this.#needsReading(state)) return this.#host.reopen(state);
    if (state.view !== this.#state.view) this.#busy.ifHeldUp(this.#restart);
    if (this.#busy.isShown) this.#redraw();
    await this.#show(state).catch(this.#fail);
  }

  readonly #restart = (): void => {
    this.sleep();
    this.#host.reopen(this.#state);
  };

  #needsReading(state: ViewState): boolean {
    const { source } = this.#origin;
    return this.#engine.isClosed || readingKey(source, state) !== readingKey(source, this.#state);
  }

  /** `early` was asked for `wanted`. */
  async #show(wanted: ViewState, early?: Asked): Promise<void> {
    const { sections, largest } = this.#overview;
    let state = (wanted.section ?? 0) < sections.length ? wanted : changed(wanted, { section: 0 });
    if (largest && state.runs === "processes" && state.section === undefined)
      state = { ...state, section: largest[0], part: largest[1] ?? undefined };
    this.#state = state;
    const [screen, first] =
      early && state === wanted ? await early : [await this.#engine.call("screen", state)];
    if (this.#state !== state) return;
    const known = this.#shown?.screen.sectionKey === screen.sectionKey ? this.#shown.section : first;
    const section = known ?? (await this.#engine.call("section", state));
    if (this.#state !== state) return;
    if (this.#shown?.screen.chips.length && screen.chips.length === 0 && this.#undoable.length > 0)
      this.#cleared ??= "No filter is left.";
    this.#shown = { state, hadBaseline: !!this.#origin.baseline, screen, section };
    this.#host.requestUpdate();
  }

  /** They are about the whole section, so that filtering never changes what stands out. */
  #wantedFindings(): Scope | undefined {
    if (!this.#shown) return undefined;
    const { section, metric, part, filter } = this.#shown.screen.scope;
    const { wrappers, mine, notMine } = filter ?? {};
    return { section, metric, part, filter: { wrappers, mine, notMine } };
  }

  #findings(): Finding[] | undefined {
    if (!this.#overview.isLarge) this.#findingsScope = this.#wantedFindings();
    return (
      this.#shown?.section.findings ??
      (this.#findingsScope && this.#answers.ask("findings", this.#findingsScope))
    );
  }

  /** Once the panels are drawn, their view is one to come back to, and the findings can be asked for. */
  async #onceDrawn(view: Element): Promise<void> {
    const [shown, baseline] = [this.#shown, givenBaseline(this.#origin)];
    const panels = [...view.querySelectorAll(".panel")].filter((panel) => panel instanceof Panel);
    await Promise.all([...panels.map((panel) => panel.settled()), this.#answers.settled()]);
    if (this.#engine.isClosed) return;
    if (shown === this.#shown && shown?.state === this.#state)
      this.#host.succeeded(this, { state: shown.state, baseline });
    const wanted = this.#wantedFindings();
    if (!differs(this.#findingsScope, wanted)) return;
    this.#findingsScope = wanted;
    this.#redraw();
  }

  readonly #redraw = (): void => this.#host.requestUpdate();

  readonly #fail = (error: unknown): void => {
    // Closing rejects the requests that are on their way. The loader reports a crash, once.
    if (!this.#engine.isClosed) this.#host.fail(error);
  };

  readonly #update = (change: ViewState, notice?: string): void => {
    const from = this.#shown?.state === this.#state ? this.#shown.screen.view : this.#state.view;
    if (from && change.view) this.#left.set(from, clearedBy("view", this.#state));
    const base = changed(this.#state, { section: change.section ?? this.#state.section });
    const state = changed(base, { ...this.#left.get(change.view ?? ""), ...change });
    // A range changes with every zoom, so it is undone only where it was cleared along with the filters.
    const undoable = (from: ViewState): ViewState => ({
      ...filtersOf(from),
      ...(notice && { range: from.range }),
    });
    if (differs(undoable(state), undoable(base))) {
      this.#undoable.push({ ...undoable(base), ...(notice && { foldLibraries: base.foldLibraries }) });
      this.#cleared = notice;
    }
    this.#change(state);
  };

  readonly #undo = (): void => {
    this.#cleared = undefined;
    this.#change(changed(this.#state, this.#undoable.pop() ?? {}));
  };

  readonly #dismiss = (): void => {
    this.#cleared = undefined;
    this.#redraw();
  };

  #change(state: ViewState): void {
    if (!differs(state, this.#state)) return;
    const needsReading = this.#needsReading(state);
    void this.show(state);
    if (!needsReading) this.#host.changed(this.#state);
  }

  /** Follows each rendering. Lit's `ref` would do, but under `keyed` it keeps every closed profile's elements alive. */
  attach(frame: HTMLElement): void {
    const [context, view] = [this.#context, frame.querySelector(".view")];
    if (!context || !view) return;
    frame.onkeydown = (event) => pressKey(event, frame, context);
    if (this.#isRevealing && context.state === this.#state) {
      this.#isRevealing = false;
      reveal(view, frame);
    }
    void this.#onceDrawn(view);
  }

  render(look: Pick<ViewContext, "theme" | "isCompact" | "isNarrow" | "isTall">): TemplateResult | undefined {
    if (!this.#shown) return undefined;
    const { state, hadBaseline, screen, section } = this.#shown;
    const context: ViewContext = {
      engine: this.#engine,
      section,
      state,
      screen,
      latest: () => this.#state,
      isBusy: this.#busy.isShown,
      isOutdated: () => this.isAsleep || (hadBaseline && !this.#origin.baseline),
      origin: this.#origin,
      formats: this.#formats,
      sources: this.#sources,
      ask: this.#answers.ask,
      undo: this.#undoable.length > 0 ? this.#undo : undefined,
      cleared: this.#cleared === undefined ? undefined : { text: this.#cleared, dismiss: this.#dismiss },
      redraw: this.#redraw,
      writeUp: this.#writeUp,
      ...look,
      reveal: () => {
        this.#isRevealing = true;
        this.#redraw();
      },
      update: this.#update,
      act: async (effect, input) => {
        const acted = await this.#engine.call("act", { state, effect, input });
        this.#update(fieldsAt(acted.state, acted.changed));
      },
      select: (key) =>
        this.#update({
          selected: key && differs(key, this.#state.selected) ? key : undefined,
          line: undefined,
        }),
      compareWith: this.#compareWith,
      addFiles: (files) => void this.addFiles(files).catch(this.#fail),
      opener: this.#host.opener?.() ?? PARSING,
      fail: this.#fail,
    };
    this.#context = context;
    return html`${renderCompareBar(this.#overview, context)} ${renderHeader(this.#overview, context)}
    ${renderWarnings(this.#overview.warnings, this.#origin)} ${renderToolbar(this.#overview, context)}
    ${renderFindings(this.#findings(), this.#strip, context)} ${renderFilterBar(context)}
    ${renderTimeStrip(context)} ${renderView(context)} ${renderSelection(context)}
    ${context.isBusy ? html`<p class="busy" role="status">Working…</p>` : nothing}`;
  }
}
