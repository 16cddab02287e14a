import { html, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Connection } from "../engine/connection.ts";
import type { Overview, SectionOverview, Theme } from "../engine/generated/protocol.ts";
import type { Source } from "../engine/load.ts";
import { renderHeader, renderSelection, renderToolbar } from "./parts/header.ts";
import { renderWarnings } from "./parts/notices.ts";
import { differs, inSection, scopeOf, type ViewState } from "./state.ts";
import type { ViewContext } from "./view-context.ts";
import { currentView, VIEWS } from "./views/index.ts";

/** Where a profile came from, for exports. */
export interface Origin {
  name: string;
  source: Source;
}

/** What an open profile needs from the element around it. */
export interface ProfileHost {
  requestUpdate(): void;
  fail(error: unknown): void;
  /** The user changed the view. */
  changed(state: ViewState): void;
}

/** A loaded profile with its view state, and everything that is on screen for it. */
export class OpenProfile {
  readonly #engine: Connection;
  readonly #origin: Origin;
  readonly #host: ProfileHost;
  readonly #overview: Overview;
  #state: ViewState = {};
  /** Behind `#state` while another section's overview is on its way. */
  #shown: { state: ViewState; section: SectionOverview } | undefined;

  private constructor(engine: Connection, origin: Origin, host: ProfileHost, overview: Overview) {
    this.#engine = engine;
    this.#origin = origin;
    this.#host = host;
    this.#overview = overview;
  }

  static async create(
    engine: Connection,
    origin: Origin,
    state: ViewState,
    host: ProfileHost,
  ): Promise<OpenProfile> {
    const opened = new OpenProfile(engine, origin, host, await engine.call("overview"));
    await opened.#show(state);
    return opened;
  }

  get state(): ViewState {
    return this.#state;
  }

  close(): void {
    this.#origin.source = [];
    this.#engine.close();
  }

  show(state: ViewState): Promise<void> {
    return this.#show(state).catch(this.#fail);
  }

  async #show(wanted: ViewState): Promise<void> {
    const state = (wanted.section ?? 0) < this.#overview.sections.length ? wanted : inSection(wanted, 0);
    this.#state = state;
    const shown = this.#shown;
    const isSame = shown && !differs(scopeOf(state), scopeOf(shown.state));
    const section = isSame ? shown.section : await this.#engine.call("section", scopeOf(state));
    if (this.#state !== state) return;
    this.#shown = { state, section };
    this.#host.requestUpdate();
  }

  readonly #fail = (error: unknown): void => {
    // Closing rejects the requests that are on their way, which is no news to the user.
    if (!this.#engine.wasClosed) this.#host.fail(error);
  };

  readonly #update = (change: ViewState): void => {
    const base = change.section === undefined ? this.#state : inSection(this.#state, change.section);
    void this.show({ ...base, ...change });
    this.#host.changed(this.#state);
  };

  render(theme: Theme): TemplateResult | undefined {
    if (!this.#shown) return undefined;
    const { state, section } = this.#shown;
    const context: ViewContext = {
      engine: this.#engine,
      section,
      state,
      scope: { ...scopeOf(state), metric: section.metric },
      theme,
      update: this.#update,
      select: (key) => this.#update({ selected: key && differs(key, state.selected) ? key : undefined }),
      fail: this.#fail,
    };
    const view = currentView(context);
    return html`${renderHeader(this.#overview, context)} ${renderWarnings(this.#overview.warnings)}
      ${renderToolbar(this.#overview, context)}
      <div class="view view-${view}" id="view" role="tabpanel" aria-labelledby="tab-${view}">
        ${keyed(view, VIEWS[view].render(context))}
      </div>
      ${renderSelection(context)}`;
  }
}
