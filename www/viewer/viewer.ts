import { html, LitElement, nothing, type PropertyValues, type TemplateResult, unsafeCSS } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { browserPlatform } from "../engine/browser-platform.ts";
import type { Connection } from "../engine/connection.ts";
import { messageOf } from "../engine/error.ts";
import type { Theme } from "../engine/generated/protocol.ts";
import { load, type Source } from "../engine/load.ts";
import { OpenProfile } from "./open-profile.ts";
import { type Loading, renderError, renderLoading } from "./parts/notices.ts";
import { Panel } from "./parts/panel.ts";
import { readState, type ViewState } from "./state.ts";
import styles from "./styles/index.css?inline";
import { ThemeController } from "./theme.ts";

export interface LoadOptions {
  /** What messages and exports call it. */
  name?: string;
  /** The view to open with. */
  state?: ViewState;
}

/** Shows one profile. Fires `proflens-load` once it is painted, or `proflens-error`. */
export class ProflensViewer extends LitElement {
  static override styles = unsafeCSS(styles);
  static override properties = { theme: {} };

  /** "light", "dark", or anything else to follow the page. */
  theme = "auto";

  readonly #themes = new ThemeController(this);
  #colors: Theme | undefined;
  #opened: OpenProfile | undefined;
  #loading: Loading | undefined;
  #error = "";

  /** All that the user has chosen, as plain JSON. Their changes fire `proflens-change`; setting it does not. */
  get state(): ViewState {
    return this.#opened?.state ?? {};
  }

  set state(state: ViewState) {
    void this.#opened?.show(readState(state));
  }

  /** Opens a profile. If that fails or is cancelled, the one on screen stays and the result is false. */
  async load(source: Source, { name = "profile", state }: LoadOptions = {}): Promise<boolean> {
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
      const opened = await OpenProfile.create(engine, { name, source }, readState(state), {
        requestUpdate: () => this.requestUpdate(),
        fail: (error) => this.#fail(error),
        changed: (changed) => this.#fire("proflens-change", { state: changed }),
      });
      signal.throwIfAborted();
      this.#opened?.close();
      this.#opened = opened;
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
      ${opened && this.#colors ? keyed(opened, opened.render(this.#colors)) : nothing}
      ${this.#loading ? renderLoading(this.#loading) : nothing}
    </div>`;
  }
}
