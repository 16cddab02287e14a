import { html, LitElement, nothing, type PropertyValues, type TemplateResult, unsafeCSS } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { browserPlatform } from "../engine/browser-platform.ts";
import type { Connection } from "../engine/connection.ts";
import { messageOf } from "../engine/error.ts";
import type { Overview, SectionOverview, Theme } from "../engine/generated/protocol.ts";
import { load, type Source } from "../engine/load.ts";
import { renderHeader, renderSelection, renderToolbar } from "./parts/header.ts";
import { type Loading, renderError, renderLoading, renderWarnings } from "./parts/notices.ts";
import { Panel } from "./parts/panel.ts";
import { differs, inSection, scopeOf, type ViewState } from "./state.ts";
import styles from "./styles/index.css?inline";
import { ThemeController } from "./theme.ts";
import type { ViewContext } from "./view-context.ts";
import { currentView, VIEWS } from "./views/index.ts";

interface Opened {
  engine: Connection;
  overview: Overview;
  section: SectionOverview;
  state: ViewState;
}

/** Shows one profile. Fires `proflens-load` once it is painted, or `proflens-error`. */
export class ProflensViewer extends LitElement {
  static override styles = unsafeCSS(styles);
  static override properties = { theme: {} };

  /** "light", "dark", or anything else to follow the page. */
  theme = "auto";

  readonly #themes = new ThemeController(this);
  #colors: Theme | undefined;
  #opened: Opened | undefined;
  /** Ahead of `#opened.state` while another section's overview is on its way. */
  #wanted: ViewState = {};
  #loading: Loading | undefined;
  #error = "";

  /** Opens a profile. If that fails or is cancelled, the one on screen stays and the result is false. */
  async load(source: Source, { name = "profile" }: { name?: string } = {}): Promise<boolean> {
    this.#loading?.controller.abort();
    const loading: Loading = { name, controller: new AbortController() };
    const { signal } = loading.controller;
    this.#loading = loading;
    this.#showError("");
    let engine: Connection | undefined;
    try {
      engine = await load(browserPlatform, source, {
        signal,
        onProgress: ({ loaded, total }) => {
          loading.share = total ? loaded / total : undefined;
          this.requestUpdate();
        },
      });
      const [overview, section] = await Promise.all([
        engine.call("overview"),
        engine.call("section", scopeOf({})),
      ]);
      signal.throwIfAborted();
      this.#opened?.engine.close();
      this.#opened = { engine, overview, section, state: (this.#wanted = {}) };
    } catch (error) {
      engine?.close();
      if (!signal.aborted) this.#fail(error, `${name} could not be opened. `);
      return false;
    } finally {
      if (this.#loading === loading) this.#loading = undefined;
      this.requestUpdate();
    }
    await this.#painted();
    this.#fire("proflens-load", {});
    return true;
  }

  async #painted(): Promise<void> {
    while (!(await this.updateComplete));
    const panels = [...this.renderRoot.querySelectorAll(".panel")].filter((panel) => panel instanceof Panel);
    await Promise.all(panels.map((panel) => panel.settled()));
  }

  #fire(type: string, detail: object): void {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }

  #fail(error: unknown, lead = ""): void {
    const message = lead + messageOf(error);
    if (message === this.#error) return;
    this.#showError(message);
    this.#fire("proflens-error", { message });
  }

  #showError(message: string): void {
    this.#error = message;
    this.requestUpdate();
  }

  async #change(opened: Opened, state: ViewState): Promise<void> {
    this.#wanted = state;
    const isSameSection = state.section === opened.state.section && state.metric === opened.state.metric;
    const section = isSameSection ? opened.section : await opened.engine.call("section", scopeOf(state));
    if (this.#wanted !== state) return;
    Object.assign(opened, { section, state });
    this.requestUpdate();
  }

  #context(opened: Opened, theme: Theme): ViewContext {
    const { engine, section, state } = opened;
    const fail = (error: unknown): void => {
      if (this.#opened === opened) this.#fail(error);
    };
    const update = (change: ViewState): void => {
      const base = change.section === undefined ? this.#wanted : inSection(this.#wanted, change.section);
      this.#change(opened, { ...base, ...change }).catch(fail);
    };
    const select: ViewContext["select"] = (key) =>
      update({ selected: key && differs(key, state.selected) ? key : undefined });
    const scope = { ...scopeOf(state), metric: section.metric };
    return { engine, section, state, scope, theme, update, select, fail };
  }

  protected override willUpdate(): void {
    const frame = this.renderRoot.querySelector<HTMLElement>(".frame");
    if (frame) this.#colors = this.#themes.apply(frame);
  }

  protected override firstUpdated(changed: PropertyValues): void {
    super.firstUpdated(changed);
    // The colours can be read only once the frame exists.
    queueMicrotask(() => this.requestUpdate());
  }

  protected override render(): TemplateResult {
    const opened = this.#opened;
    return html`<div class="frame">
      ${this.#error ? renderError(this.#error, () => this.#showError("")) : nothing}
      ${opened && this.#colors ? keyed(opened, this.#renderProfile(opened, this.#colors)) : nothing}
      ${this.#loading ? renderLoading(this.#loading) : nothing}
    </div>`;
  }

  #renderProfile(opened: Opened, theme: Theme): TemplateResult {
    const context = this.#context(opened, theme);
    const view = currentView(context);
    return html`${renderHeader(opened.overview, context)} ${renderWarnings(opened.overview.warnings)}
      ${renderToolbar(opened.overview, context)}
      <div class="view view-${view}" id="view" role="tabpanel" aria-labelledby="tab-${view}">
        ${keyed(view, VIEWS[view].render(context))}
      </div>
      ${renderSelection(context)}`;
  }
}
