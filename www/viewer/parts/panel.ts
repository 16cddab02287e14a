import { html, LitElement, type PropertyDeclarations, type TemplateResult } from "lit";
import type { FunctionKey, Input, Panel as PanelSpec } from "../../engine/generated/protocol.ts";
import type { ViewState } from "../../engine/state.ts";
import type { ViewContext } from "../view-context.ts";
import { renderControls } from "./controls.ts";

let lastSerial = 0;

/** Not a timer, which a background tab would delay by a second. */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(undefined);
  return new Promise((resolve) => (port1.onmessage = resolve)).finally(() => port1.close());
}

/**
 * A titled box whose content comes from the engine. It has one request on its way at most, and asks
 * again when that returns if something changed meanwhile, so that a slow answer never builds a queue.
 */
export abstract class Panel<Request> extends LitElement {
  static override properties: PropertyDeclarations = {
    context: { attribute: false },
    spec: { attribute: false },
  };

  declare context: ViewContext;
  declare spec: PanelSpec;

  /** Differs from that of every other panel. */
  protected readonly serial = ++lastSerial;
  readonly #resizes = new ResizeObserver(() => {
    if (this.#width !== this.clientWidth) this.requestUpdate();
    this.#width = this.clientWidth;
    this.refresh();
  });
  #width = 0;
  #answered = "";
  #fetching: Promise<void> | undefined;

  /** What should be on screen now, or nothing while the panel has no size. */
  protected abstract request(): Request | undefined;
  protected abstract fetch(request: Request): Promise<void>;

  // The viewer's one style sheet covers its panels.
  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  /** A task of its own for each panel's first layout keeps all of them short. */
  protected override scheduleUpdate(): void | Promise<unknown> {
    return this.hasUpdated ? super.scheduleUpdate() : nextTask().then(() => super.scheduleUpdate());
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.classList.add("panel");
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#resizes.disconnect();
  }

  /** How the engine finds this panel. It changes more often than `spec.key`, which tells when to ask. */
  protected get address(): { state: ViewState; panel: string } {
    return { state: this.context.state, panel: this.spec.id };
  }

  /** Without an effect of the view's, a pick selects its function. */
  protected pick(input: Input, picked: FunctionKey | null): void {
    if (this.spec.pick === undefined) this.context.select(picked);
    else this.context.act(this.spec.pick, input).catch(this.context.fail);
  }

  /** The element that scrolls, and whose size the content follows. */
  protected get stage(): HTMLElement {
    return this.querySelector<HTMLElement>(".stage") ?? this;
  }

  protected override updated(): void {
    this.#resizes.observe(this.stage);
    this.refresh();
  }

  /** Resolves once the panel shows what it should. */
  async settled(): Promise<void> {
    await this.updateComplete;
    await this.#fetching;
  }

  protected refresh(): void {
    this.#fetching ??= this.#catchUp()
      .catch((error: unknown) => this.context.fail(error))
      .finally(() => {
        this.#fetching = undefined;
        if (this.#outstanding()) this.refresh();
      });
  }

  #outstanding(): Request | undefined {
    const request = this.isConnected && !this.context.isOutdated() ? this.request() : undefined;
    return JSON.stringify(request) === this.#answered ? undefined : request;
  }

  async #catchUp(): Promise<void> {
    for (let request = this.#outstanding(); request; request = this.#outstanding()) {
      this.#answered = JSON.stringify(request);
      await this.fetch(request);
      await this.updateComplete;
    }
  }

  protected renderHead(title: string, exports: TemplateResult): TemplateResult {
    return html`<div class="head">
      <h2 title=${title}>${title || "…"}</h2>
      <div class="controls">${renderControls(this.context, this.spec.controls)}${exports}</div>
    </div>`;
  }
}
