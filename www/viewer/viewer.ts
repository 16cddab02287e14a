import { html, LitElement, nothing, type PropertyValues, type TemplateResult, unsafeCSS } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { messageOf } from "../engine/error.ts";
import type { AddedFile } from "./input/added-files.ts";
import type { Source, SourceFile } from "../engine/load.ts";
import { hasFallback, inlineHolder, inlineText } from "./children.ts";
import { FocusController } from "./focus.ts";
import { LayoutController } from "./layout.ts";
import { isPending, type Life, progressOf } from "./life.ts";
import { Loader } from "./loader.ts";
import { type Failure, renderError, renderFallback, renderLoading, type Retry } from "./parts/notices.ts";
import { Panel } from "./parts/panel.ts";
import { VisibilityController } from "./visibility.ts";
import {
  givenBaseline,
  type Opener,
  type ProfileRequest,
  requestOf,
  requestOfRuns,
  requestOfSource,
} from "./input/requests.ts";
import { AS_RUNS } from "../engine/reading.ts";
import { changed, clearedBy, readState, type ViewState } from "../engine/state.ts";
import compactStyles from "./styles/compact.css?inline";
import styles from "./styles/index.css?inline";
import { ThemeController } from "./parts/theme.ts";

export interface LoadOptions {
  /** What messages and exports call it. */
  name?: string;
  /** The view to open with. */
  state?: ViewState;
  /** Reads the source as this format, whatever it looks like. */
  format?: string;
  /** An earlier profile to compare it with. */
  baseline?: Source;
  /** Executables, libraries and debug files, which name a Valgrind profile's addresses. */
  binaries?: readonly SourceFile[];
}

/** The attributes that set the field of the view's state that has their name. */
const STATE_ATTRIBUTES = ["format", "view", "metric", "section", "top", "sizes"] as const;

/** The page sees only the element, not its search box, and would take what is typed for shortcuts. */
function keepTyping(event: KeyboardEvent): void {
  const isField = (event.target as Element).matches("input, select, textarea");
  if (isField && !event.ctrlKey && !event.metaKey && event.key !== "Escape") event.stopPropagation();
}

/** Shows one profile. Fires `proflens-load` once it is painted, or `proflens-error`. */
export class ProflensViewer extends LitElement {
  static override styles = [unsafeCSS(styles), unsafeCSS(compactStyles)];
  static override properties = {
    src: {},
    source: { attribute: false },
    baseline: {},
    trend: {},
    sizes: {},
    format: {},
    view: {},
    metric: {},
    section: { type: Number },
    top: { type: Number },
    height: { type: Number },
    theme: {},
    layout: { reflect: true },
    loading: {},
  };

  /** The profile's address, relative to the page. */
  declare src: string | null | undefined;
  /** The profile itself. Of this and `src`, the one that was set last counts. */
  declare source: Source | null | undefined;
  /** An earlier profile to compare with: its address if it is a string, or else the profile itself. */
  declare baseline: Source | null | undefined;
  /** The addresses of runs, oldest first and parted by spaces, to show as a trend in place of `src`. */
  declare trend: string | null | undefined;
  /** The size of each run's input, as in "250,500,1000". */
  declare sizes: string | readonly number[] | null | undefined;
  /** Overrides the detected format. */
  declare format: string | null | undefined;
  declare view: string | null | undefined;
  declare metric: string | null | undefined;
  declare section: number | string | null | undefined;
  declare top: number | string | null | undefined;
  /** In pixels. The page's own CSS goes before it. */
  declare height: number | string | null | undefined;
  /** "full", "compact", or anything else to go by the element's height. */
  declare layout: string | null | undefined;
  /** With "interaction", the profile and the engine are fetched once the reader points at or focuses it. */
  declare loading: string | null | undefined;
  /** "light", "dark", or anything else to follow the page. */
  theme = "auto";

  readonly #themes = new ThemeController(this);
  readonly #layout = new LayoutController(this);
  readonly #focus = new FocusController(this);
  readonly #visibility = new VisibilityController(this, {
    near: () => (this.#awaitsReader ? undefined : this.#openDue()),
    away: () => (this.#layout.name === "expanded" || !this.#isPainted ? undefined : this.#loader.sleep()),
    back: () => this.#loader.wake(),
    childrenChanged: () => this.#childrenChanged(),
    removed: () => this.#suspend(),
  });
  readonly #loader = new Loader({
    requestUpdate: () => this.requestUpdate(),
    fail: (error) => this.#fail(error),
    clearError: () => this.dismissError(),
    sourcesChanged: (files) => this.onSources?.(files),
    changed: (state) => this.#fire("proflens-change", { state }),
  });
  #heightSheet: CSSStyleSheet | undefined;
  /** The view for the profile that is due or loading, which goes before the attributes. */
  #nextState: ViewState = {};
  #isInline = false;
  #name = "";
  #isPainted = false;
  #isTouched = false;
  /** The profile that the scroll position belongs to. */
  #scrolled: unknown;
  #connections = 0;
  #error: Failure | undefined;

  /** @internal Lets the site open a refused file again by itself, so that its address follows. */
  onRetry: ((format: string) => void) | undefined;

  /** @internal Lets the site keep the source files that the user has added. */
  onSources: ((files: AddedFile[]) => void) | undefined;

  /** @internal */
  addFiles(files: readonly AddedFile[]): void {
    const { opened } = this.#loader;
    opened?.addFiles(files).catch((error: unknown) => opened === this.#loader.opened && this.#fail(error));
  }

  /** @internal */
  focusView(): void {
    this.#catchUp();
    this.#focus.focus();
  }

  /** @internal Takes a shortcut that was pressed elsewhere on the site. */
  pressKey(event: KeyboardEvent): void {
    const frame = this.renderRoot.querySelector<HTMLElement>(".frame");
    frame?.onkeydown?.(event);
  }

  /** @internal */
  openSaveMenu(): void {
    const button = this.renderRoot.querySelector<HTMLElement>("[aria-controls=save]");
    button?.focus();
    button?.click();
  }

  /** @internal */
  dismissError(): void {
    this.#error = undefined;
    this.requestUpdate();
  }

  /** @internal */
  get openBinaries(): readonly SourceFile[] {
    return this.#loader.opened?.origin.binaries ?? [];
  }

  /** @internal */
  set opener(opener: Opener) {
    this.#loader.opener = opener;
  }

  /** @internal */
  get error(): Failure | undefined {
    return this.#error;
  }

  /** @internal */
  get life(): Life {
    return this.#loader.life;
  }

  /** @internal The baseline on screen, which the user may have added or removed. */
  get openBaseline(): Source | undefined {
    return this.#loader.opened && givenBaseline(this.#loader.opened.origin)?.source;
  }

  /** All that the user has chosen, as plain JSON. Their changes fire `proflens-change`; setting it does not. */
  get state(): ViewState {
    return this.#loader.opened?.state ?? this.#nextState;
  }

  set state(state: ViewState) {
    this.#catchUp();
    const { opened } = this.#loader;
    if (!opened || isPending(this.life)) this.#nextState = readState(state);
    void opened?.show(readState(state));
  }

  /** Opens a profile at once. If that fails or is cancelled, the one on screen stays and the result is false. */
  load(
    source: Source,
    { name = "profile", state, format, baseline, binaries }: LoadOptions = {},
  ): Promise<boolean> {
    this.#catchUp();
    this.#isInline = false;
    this.#nextState = readState({ format, ...state });
    return this.#open({
      name,
      source,
      binaries,
      baseline: baseline == null ? undefined : requestOfSource(baseline, "baseline"),
    });
  }

  /** Lit acts on properties a moment later, which would let one that was set earlier win. */
  #catchUp(): void {
    if (this.isConnected) this.performUpdate();
  }

  /** A request that does not speak of a baseline gets the element's. */
  async #open(wanted: ProfileRequest): Promise<boolean> {
    const request = { baseline: requestOf(this.baseline, "baseline"), ...wanted };
    this.dismissError();
    let retry: Retry | undefined;
    const onRefusal = (formats: Retry["formats"]): void => {
      retry = { formats, run: (format) => this.#retry(request, format) };
    };
    try {
      if (!(await this.#loader.open(request, () => this.#openingState(), { onRefusal }))) return false;
    } catch (error) {
      this.#fail(error, `${request.name} could not be opened. `, retry);
      if (this.#error && "url" in request) this.#error.again = () => void this.#open(request);
      return false;
    }
    let { opened } = this.#loader;
    const source = opened?.origin.source;
    this.#name = request.name;
    if (!isPending(this.life)) this.#nextState = {};
    await this.#painted();
    while (this.life.phase === "recovering") {
      await this.life.done;
      if (this.#loader.opened?.origin.source === source) opened = this.#loader.opened;
      await this.#painted();
    }
    if (!this.#loader.opened) return false;
    this.#isPainted = true;
    this.#visibility.measure();
    // The bar learns of warnings from the first rendering.
    this.requestUpdate();
    await this.updateComplete;
    if (opened === this.#loader.opened && !opened?.crash) this.#fire("proflens-load", {});
    return true;
  }

  #retry(request: ProfileRequest, format: string): void {
    if (this.onRetry) return this.onRetry(format);
    this.#nextState = { ...this.#nextState, format };
    void this.#open(request);
  }

  #openingState(): ViewState {
    return {
      ...readState({ ...(this.trend?.trim() && AS_RUNS), ...this.#attributeValues(STATE_ATTRIBUTES) }),
      ...this.#nextState,
    };
  }

  #attributeValues(names: readonly (typeof STATE_ATTRIBUTES)[number][]): ViewState {
    // Lit converts only attributes, and React sets `section="1"` as a property.
    const valueOf = (name: (typeof names)[number]): unknown =>
      typeof this[name] === "string" && ProflensViewer.getPropertyOptions(name).type === Number
        ? Number(this[name])
        : Array.isArray(this[name])
          ? String(this[name])
          : this[name];
    return Object.fromEntries(names.map((name) => [name, valueOf(name)]));
  }

  get #awaitsReader(): boolean {
    return this.loading === "interaction" && !this.#isTouched;
  }

  readonly #touch = (): void => {
    this.#loader.wake();
    if (!this.#awaitsReader) return;
    this.#isTouched = true;
    this.#visibility.watch();
    this.requestUpdate();
  };

  #openDue(): void {
    if (this.life.phase !== "due") return;
    if (this.life.request !== "inline") return void this.#open(this.life.request);
    const holder = inlineHolder(this);
    if (!holder) return;
    this.#isInline = true;
    try {
      void this.#open({ name: "The inline profile", source: new Blob([inlineText(holder)]) });
    } catch (error) {
      this.#fail(error, "The inline profile could not be opened. ");
    }
  }

  #childrenChanged(): void {
    if (this.#isInline) this.#loader.postpone("inline");
    if (this.life.phase === "due") this.#visibility.watch();
    this.requestUpdate();
  }

  /** Frees the worker, and keeps what it takes to come back as it was. */
  #suspend(): void {
    const { opened, request } = this.#loader;
    if (opened && !isPending(this.life)) this.#nextState = readState(opened.state);
    this.#close(request);
  }

  #close(due: ProfileRequest | "inline" | undefined): void {
    this.#layout.collapse();
    this.#isPainted = false;
    this.#loader.close(due);
  }

  #followSource(properties: PropertyValues): void {
    const { src, source } = this;
    const fromSrc = requestOfRuns(this.trend) ?? requestOf(src, "profile");
    const fromSource = source == null ? undefined : requestOfSource(source, "profile");
    const request = properties.has("source") ? (fromSource ?? fromSrc) : (fromSrc ?? fromSource);
    if (!request && !this.hasUpdated) return;
    // A view that was meant for another profile does not carry over.
    if (this.hasUpdated && this.#loader.request !== "inline") this.#nextState = {};
    this.#isInline = false;
    if (request) this.#loader.postpone(request);
    else this.#close("inline");
    this.dismissError();
    this.#visibility.watch();
  }

  /** Opens the same profile in the same view, with the element's new baseline. */
  #followBaseline(): void {
    const { opened, request } = this.#loader;
    if (opened && !isPending(this.life))
      this.#nextState = readState({ ...opened.state, ...clearedBy("pairing") });
    if (!request || request === "inline") return;
    this.#loader.postpone({ ...request, baseline: requestOf(this.baseline, "baseline") });
    this.#visibility.watch();
  }

  #followAttributes(properties: PropertyValues): void {
    const names = STATE_ATTRIBUTES.filter((name) => properties.has(name));
    if (names.length === 0) return;
    const { opened } = this.#loader;
    for (const name of names) delete this.#nextState[name];
    void opened?.show(readState(changed(opened.state, this.#attributeValues(names))));
  }

  /** The element's `style` attribute is the page's to write. */
  #followHeight(): void {
    if (!this.#heightSheet)
      this.shadowRoot?.adoptedStyleSheets.push((this.#heightSheet = new CSSStyleSheet()));
    const height = Number(this.height);
    this.#heightSheet?.replaceSync(height > 0 ? `:host(:defined) { height: ${height}px }` : "");
  }

  async #painted(): Promise<void> {
    while (!(await this.updateComplete));
    const panels = [...this.renderRoot.querySelectorAll(".panel")].filter((panel) => panel instanceof Panel);
    await Promise.all(panels.map((panel) => panel.settled()));
  }

  #fire(type: string, detail: object): void {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }

  #fail(error: unknown, lead = "", retry?: Retry): void {
    const message = lead + messageOf(error);
    if (message === this.#error?.message) return;
    this.#error = { message, retry };
    this.requestUpdate();
    this.#fire("proflens-error", { message });
  }

  override connectedCallback(): void {
    super.connectedCallback();
    // A value that was set before the element was defined hides the accessor.
    if (Object.hasOwn(this, "state")) {
      const { state } = this;
      Reflect.deleteProperty(this, "state");
      this.state = state;
    }
    // Panels give up their charts when they are disconnected, so a moved viewer needs new ones.
    this.#connections++;
    this.requestUpdate();
  }

  protected override willUpdate(properties: PropertyValues): void {
    if (["src", "source", "trend"].some((name) => properties.has(name))) this.#followSource(properties);
    else if (properties.has("baseline")) this.#followBaseline();
    if (this.hasUpdated) this.#followAttributes(properties);
    if (properties.has("loading")) this.#visibility.watch();
    if (properties.has("height")) this.#followHeight();
  }

  protected override updated(): void {
    const frame = this.renderRoot.querySelector<HTMLElement>(".frame");
    if (!frame) return;
    frame.onkeydown = null;
    const source = [this.#loader.opened?.origin.source].flat()[0];
    if (source !== this.#scrolled) frame.scrollTop = 0;
    this.#scrolled = source;
    this.#loader.opened?.attach(frame);
  }

  protected override render(): TemplateResult {
    const [{ opened }, loading] = [this.#loader, progressOf(this.life)];
    const { colors } = this.#themes;
    const invites = this.#awaitsReader && !opened && !loading;
    const showsFallback = !this.#isPainted && (invites || hasFallback(this));
    const look = colors && {
      theme: colors,
      isCompact: this.#layout.name === "compact",
      isNarrow: this.#layout.isNarrow,
      isTall: this.#layout.isTall,
    };
    const hasWarnings = this.renderRoot.querySelector(".frame > .warning") !== null;
    return html`<div class="holder">
      <div class="shell">
        <div
          class="frame"
          tabindex="-1"
          data-layout=${this.#layout.name}
          @keydown=${keepTyping}
          @pointerover=${this.#touch}
          @focusin=${this.#touch}
          @click=${this.#touch}
        >
          ${this.#isPainted ? this.#layout.renderBar(this.#name, hasWarnings) : nothing}
          ${this.#error ? renderError(this.#error, () => this.dismissError()) : nothing}
          ${opened && look ? keyed(opened, keyed(this.#connections, opened.render(look))) : nothing}
          ${showsFallback ? renderFallback(loading, invites) : loading ? renderLoading(loading) : nothing}
        </div>
      </div>
    </div>`;
  }
}
