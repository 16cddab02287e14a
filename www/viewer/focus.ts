import type { ReactiveController, ReactiveControllerHost } from "lit";

/** Keeps the focus in the viewer when what had it is removed or disabled, so that the next key still arrives. */
export class FocusController implements ReactiveController {
  readonly #host: HTMLElement;
  readonly #changes = new MutationObserver(() => this.#restore());
  #focused: Element | undefined;

  constructor(host: ReactiveControllerHost & HTMLElement) {
    this.#host = host;
    host.addController(this);
  }

  hostConnected(): void {
    const root = this.#host.shadowRoot;
    root?.addEventListener("focusin", this.#note);
    root?.addEventListener("focusout", this.#forget);
    if (root) this.#changes.observe(root, { subtree: true, childList: true, attributeFilter: ["disabled"] });
  }

  hostDisconnected(): void {
    this.#changes.disconnect();
    this.#focused = undefined;
  }

  focus(): void {
    const root = this.#host.shadowRoot;
    (root?.querySelector<HTMLElement>(".view") ?? root?.querySelector<HTMLElement>(".frame"))?.focus({
      preventScroll: true,
    });
  }

  readonly #note = ({ target }: Event): void => void (this.#focused = target as Element);

  readonly #forget = ({ target }: Event): void => {
    // Some browsers say that an element lost the focus just before they remove it.
    setTimeout(() => {
      if (this.#focused !== target || this.#host.shadowRoot?.activeElement === target) return;
      this.#restore();
      if (this.#focused === target) this.#focused = undefined;
    });
  };

  #restore(): void {
    const [focused, { activeElement, body }] = [this.#focused, this.#host.ownerDocument];
    if (!focused || (focused.isConnected && !focused.matches(":disabled"))) return;
    this.#focused = undefined;
    if (activeElement === body || this.#host.shadowRoot?.activeElement === focused) this.focus();
  }
}
