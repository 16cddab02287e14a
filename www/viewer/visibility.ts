import type { ReactiveController, ReactiveControllerHost } from "lit";

/** About a screen ahead, so that a reader rarely sees a viewer load. */
const NEAR = "600px";

const AWAY_MS = 2000;

interface VisibilityListener {
  /** The element is within reach of the screen, and its children are parsed. */
  near(): void;
  childrenChanged(): void;
  /** It has been scrolled out of reach for a while. */
  away(): void;
  back(): void;
  /** It left the page, and was not merely moved. */
  removed(): void;
}

/** Tells an element when it is worth loading, and when to let go. */
export class VisibilityController implements ReactiveController {
  readonly #host: HTMLElement;
  readonly #listener: VisibilityListener;
  readonly #children = new MutationObserver(() => this.#listener.childrenChanged());
  readonly #nearness = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting) || !this.#host.isConnected) return;
      this.#nearness.disconnect();
      this.#listener.near();
    },
    // The second margin is for pages that scroll an inner element.
    { rootMargin: NEAR, scrollMargin: NEAR },
  );

  readonly #distance = new IntersectionObserver(
    (entries) => {
      clearTimeout(this.#leaving);
      if (entries.at(-1)?.isIntersecting) this.#listener.back();
      // What a page hides in a tab of its own can be back at once.
      else this.#leaving = setTimeout(() => this.#host.offsetHeight > 0 && this.#listener.away(), AWAY_MS);
    },
    { rootMargin: NEAR, scrollMargin: NEAR },
  );
  #leaving: ReturnType<typeof setTimeout> | undefined;

  constructor(host: ReactiveControllerHost & HTMLElement, listener: VisibilityListener) {
    this.#host = host;
    this.#listener = listener;
    host.addController(this);
  }

  /** Asks for one call of `near`. */
  readonly watch = (): void => {
    const page = this.#host.ownerDocument;
    if (page.readyState === "loading") page.addEventListener("readystatechange", this.watch, { once: true });
    else if (this.#host.isConnected) this.#nearness.observe(this.#host);
  };

  /** Asks anew for a call of `away` or `back`. */
  measure(): void {
    this.#distance.disconnect();
    if (this.#host.isConnected) this.#distance.observe(this.#host);
  }

  hostConnected(): void {
    this.measure();
    this.#children.observe(this.#host, { childList: true, characterData: true, subtree: true });
    this.watch();
  }

  hostDisconnected(): void {
    this.#children.disconnect();
    this.#nearness.disconnect();
    this.#distance.disconnect();
    clearTimeout(this.#leaving);
    queueMicrotask(() => this.#host.isConnected || this.#listener.removed());
  }
}
