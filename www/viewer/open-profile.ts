import { html, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Connection } from "../engine/connection.ts";
import { messageOf, ProfileError } from "../engine/error.ts";
import type { Against, Finding, Overview, Scope, Theme } from "../engine/generated/protocol.ts";
import type { Source } from "../engine/load.ts";
import type { Baseline, ParsedBaseline } from "./baseline.ts";
import { Answers } from "./answers.ts";
import { againstOf, comparedSection, type Section } from "./comparison.ts";
import { renderCompareBar } from "./parts/compare.ts";
import { renderFilterBar } from "./parts/filters.ts";
import { type FindingsStrip, renderFindings } from "./parts/findings.ts";
import { renderHeader, renderSelection, renderToolbar } from "./parts/header.ts";
import { renderWarnings } from "./parts/notices.ts";
import { Panel } from "./parts/panel.ts";
import { renderTimeStrip } from "./parts/time.ts";
import type { View } from "./recovery.ts";
import { pressKey } from "./shortcuts.ts";
import { Sources } from "./sources.ts";
import { scopeIn, tableOf, viewOf } from "./specs.ts";
import { differs, filtersOf, inSection, NO_COMPARISON, scopeOf, type ViewState } from "./state.ts";
import type { ViewContext } from "./view-context.ts";
import { VIEWS } from "./views/index.ts";

/** Where a profile came from, for exports. */
export interface Origin {
  name: string;
  source: Source;
  baseline?: Baseline;
}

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
}

/** A loaded profile with its view state, and everything that is on screen for it. */
export class OpenProfile {
  readonly #engine: Connection;
  readonly #origin: Origin;
  readonly #host: ProfileHost;
  readonly #overview: Overview;
  readonly #answers: Answers;
  readonly #sources: Sources;
  readonly #strip: FindingsStrip = {};
  /** The filters before each change of them. */
  readonly #undoable: ViewState[] = [];
  /** What the findings are about. The worker answers in order, so a large profile's wait for its view. */
  #findingsScope: Scope | undefined;
  #formats: [string, string][] = [];
  #state: ViewState = {};
  #context: ViewContext | undefined;
  /** Behind `#state` while another section's overview is on its way. */
  #shown: { state: ViewState; section: Section; question: string; refusal?: string } | undefined;

  private constructor(engine: Connection, origin: Origin, host: ProfileHost, overview: Overview) {
    this.#engine = engine;
    this.#origin = origin;
    this.#host = host;
    this.#overview = overview;
    this.#answers = new Answers(engine, this.#redraw);
    this.#sources = new Sources(engine, this.#redraw);
  }

  static async create(
    engine: Connection,
    origin: Origin,
    state: ViewState,
    host: ProfileHost,
    baseline?: ParsedBaseline,
  ): Promise<OpenProfile> {
    const [overview, formats] = await Promise.all([engine.call("overview"), engine.call("formats")]);
    const opened = new OpenProfile(engine, origin, host, overview);
    opened.#formats = formats;
    if (baseline) await opened.#takeBaseline(baseline);
    await opened.#show(state);
    opened.#prepareTable();
    opened.#findings();
    await opened.#answers.settled();
    return opened;
  }

  /** The worker analyzes while the page lays out the panels, which then find the results at hand. */
  #prepareTable(): void {
    if (!this.#shown || !this.#overview.isLarge) return;
    const table = tableOf(this.#shown.state, this.#shown.section);
    const arrangement = { sort: "", ascending: false, search: "" };
    this.#engine.call("page", { table, arrangement, limit: 0 }).catch(() => undefined);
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

  async #takeBaseline({ saved, ...baseline }: ParsedBaseline): Promise<void> {
    await this.#engine.call("setBaseline", saved);
    this.#origin.baseline = baseline;
  }

  async addBaseline(baseline: ParsedBaseline): Promise<void> {
    this.#host.moved();
    await this.#takeBaseline(baseline);
    await this.#show({ ...this.#state, ...NO_COMPARISON });
  }

  /** If the pair cannot be compared and has no other sections to try, drops the baseline and says why. */
  async dropUnfitBaseline(): Promise<ProfileError | undefined> {
    const [{ name, baseline }, refusal] = [this.#origin, this.#shown?.refusal];
    if (!baseline || !refusal || baseline.overview.sections.length > 1 || this.#overview.sections.length > 1)
      return;
    await this.#stopComparing();
    return new ProfileError(`${name} is shown alone, without ${baseline.name}. ${refusal}`);
  }

  async #stopComparing(): Promise<void> {
    const { baseline } = this.#origin;
    this.#origin.baseline = undefined;
    await this.#show({ ...this.#state, ...NO_COMPARISON, span: undefined });
    // Only now, since the panels on screen until then may still ask about it.
    if (baseline && !this.origin.baseline) await this.#engine.call("clearBaseline");
  }

  readonly #compareWith = (files?: File[]): void => {
    if (files) return this.#host.addBaseline(files);
    if (this.crash) {
      this.#origin.baseline = undefined;
      return void this.show({ ...this.#state, ...NO_COMPARISON });
    }
    this.#stopComparing().catch(this.#fail);
    this.#host.changed(this.#state);
  };

  close(): void {
    this.#origin.source = [];
    this.#origin.baseline = undefined;
    this.#engine.close();
  }

  async show(state: ViewState): Promise<void> {
    this.#host.moved();
    if (state.format !== this.#state.format || this.crash) this.#host.reopen(state);
    else await this.#show(state).catch(this.#fail);
  }

  async #show(wanted: ViewState): Promise<void> {
    const state = (wanted.section ?? 0) < this.#overview.sections.length ? wanted : inSection(wanted, 0);
    this.#state = state;
    const against = againstOf(state, this.#overview, this.#origin.baseline?.overview);
    const question = JSON.stringify([scopeOf(state), against]);
    const answer = this.#shown?.question === question ? this.#shown : await this.#ask(state, against);
    if (this.#state !== state) return;
    this.#shown = { ...answer, state, question };
    this.#host.requestUpdate();
  }

  async #ask(state: ViewState, against?: Against): Promise<{ section: Section; refusal?: string }> {
    let refusal: string | undefined;
    try {
      if (against) return { section: await comparedSection(this.#engine, state, against) };
    } catch (error) {
      refusal = messageOf(error);
    }
    return { section: await this.#engine.call("section", scopeOf(state)), refusal };
  }

  /** They are about the whole section, so that filtering never changes what stands out. */
  #wantedFindings(): Scope | undefined {
    if (!this.#shown) return undefined;
    const { state, section } = this.#shown;
    return scopeIn({ section: state.section, part: state.part, wrappers: state.wrappers }, section);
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
    const [shown, { baseline }] = [this.#shown, this.#origin];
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

  readonly #update = (change: ViewState): void => {
    const base = change.section === undefined ? this.#state : inSection(this.#state, change.section);
    const state = { ...base, ...change };
    if (differs(filtersOf(state), filtersOf(base))) this.#undoable.push(filtersOf(base));
    this.#change(state);
  };

  readonly #undo = (): void => this.#change({ ...this.#state, ...this.#undoable.pop(), span: undefined });

  #change(state: ViewState): void {
    if (!differs(state, this.#state)) return;
    void this.show(state);
    if (this.#state.format === state.format && !this.crash) this.#host.changed(this.#state);
  }

  /** Follows each rendering. Lit's `ref` would do, but under `keyed` it keeps every closed profile's elements alive. */
  attach(frame: HTMLElement): void {
    const [context, view] = [this.#context, frame.querySelector(".view")];
    if (!context || !view) return;
    frame.onkeydown = (event) => pressKey(event, frame, context);
    void this.#onceDrawn(view);
  }

  render(theme: Theme): TemplateResult | undefined {
    if (!this.#shown) return undefined;
    const { state, section, refusal } = this.#shown;
    const context: ViewContext = {
      engine: this.#engine,
      section,
      state,
      scope: scopeIn(state, section),
      view: viewOf(state, section),
      origin: this.#origin,
      formats: this.#formats,
      sources: this.#sources,
      ask: this.#answers.ask,
      undo: this.#undoable.length > 0 ? this.#undo : undefined,
      redraw: this.#redraw,
      theme,
      update: this.#update,
      select: (key) =>
        this.#update({ selected: key && differs(key, state.selected) ? key : undefined, line: undefined }),
      compareWith: this.#compareWith,
      fail: this.#fail,
    };
    const { view } = (this.#context = context);
    return html`${renderCompareBar(this.#overview, context, refusal)} ${renderHeader(this.#overview, context)}
      ${renderWarnings(this.#overview.warnings, this.#origin.baseline)}
      ${renderToolbar(this.#overview, context)} ${renderFindings(this.#findings(), this.#strip, context)}
      ${renderFilterBar(context)} ${renderTimeStrip(context)}
      <div class="view view-${view}" id="view" role="tabpanel" aria-labelledby="tab-${view}" tabindex="-1">
        ${keyed(view, VIEWS[view].render(context))}
      </div>
      ${renderSelection(context)}`;
  }
}
