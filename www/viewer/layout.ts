import {
  html,
  nothing,
  type ReactiveController,
  type ReactiveControllerHost,
  type TemplateResult,
} from "lit";
import { differs } from "../engine/state.ts";
import { Overlay } from "./overlay.ts";

/** Below this height, toolbars would leave a chart no room. */
const LEAST_FULL_HEIGHT = 420;

/** From this height, the findings with an open route leave half of it to the view. */
const LEAST_TALL_HEIGHT = 680;

/** The style sheets have the same limit. */
const LEAST_ROOMY_WIDTH = 600;

const ICONS = {
  expand: "M9.5 2.5h4v4m0-4L9.5 6.5M6.5 13.5h-4v-4m0 4 4-4",
  close: "m3.5 3.5 9 9m0-9-9 9",
  notes: "M8 7.5v3.5M8 5v.1M14.3 8A6.3 6.3 0 1 1 1.7 8a6.3 6.3 0 0 1 12.6 0",
  warning: "M8 6.5v3m0 2v.1M8 2l6.5 11.8h-13z",
};

const icon = (name: keyof typeof ICONS): TemplateResult =>
  html`<svg viewBox="0 0 16 16" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

type Host = ReactiveControllerHost & HTMLElement & { layout?: string | null };

/** Chooses between the compact and the full layout, and expands the one into the other. */
export class LayoutController implements ReactiveController {
  readonly #host: Host;
  readonly #resizes = new ResizeObserver(() => this.#measure());
  #overlay: Overlay | undefined;
  #size = { isLow: false, isTall: false, isNarrow: false };
  #isExpanded = false;
  #showsNotes = false;

  constructor(host: Host) {
    (this.#host = host).addController(this);
  }

  hostConnected(): void {
    this.#resizes.observe(this.#host);
  }

  hostDisconnected(): void {
    this.#resizes.disconnect();
    this.collapse();
  }

  #measure(): void {
    const { offsetHeight: height, offsetWidth: width } = this.#host;
    const size = {
      isLow: height < LEAST_FULL_HEIGHT,
      isTall: height >= LEAST_TALL_HEIGHT,
      isNarrow: width < LEAST_ROOMY_WIDTH,
    };
    // A hidden element has no size to go by.
    if (height === 0 || !differs(size, this.#size)) return;
    this.#size = size;
    this.#host.requestUpdate();
  }

  get isNarrow(): boolean {
    return this.#isExpanded ? innerWidth < LEAST_ROOMY_WIDTH : this.#size.isNarrow;
  }

  get isTall(): boolean {
    return !this.isNarrow && (this.#isExpanded ? innerHeight >= LEAST_TALL_HEIGHT : this.#size.isTall);
  }

  get name(): "compact" | "full" | "expanded" {
    if (this.#isExpanded) return "expanded";
    const { layout } = this.#host;
    return layout === "compact" || (layout !== "full" && this.#size.isLow) ? "compact" : "full";
  }

  collapse(): void {
    this.#overlay?.close();
  }

  #setExpanded(isExpanded: boolean, button: HTMLElement): void {
    this.#isExpanded = isExpanded;
    this.#host.requestUpdate();
    void this.#host.updateComplete.then(() => button.focus({ preventScroll: true }));
  }

  #expand(button: HTMLElement, name: string): void {
    const holder = button.closest<HTMLElement>(".holder");
    if (!holder) return;
    this.#overlay ??= new Overlay(holder);
    this.#overlay.open(name, {
      wantsScreen: window !== window.top && innerHeight < LEAST_FULL_HEIGHT,
      onClose: () => this.#setExpanded(false, button),
    });
    this.#setExpanded(true, button);
  }

  #renderNotesButton(hasWarnings: boolean): TemplateResult {
    const label = hasWarnings ? "Warnings and notes" : "How to read this";
    const toggle = (): void => {
      this.#showsNotes = !this.#showsNotes;
      this.#host.requestUpdate();
    };
    return html`<button
      class="quiet notes ${hasWarnings ? "warns" : ""}"
      aria-label=${label}
      title=${label}
      aria-expanded=${this.#showsNotes}
      @click=${toggle}
    >
      ${icon(hasWarnings ? "warning" : "notes")}
    </button>`;
  }

  /** One button both expands and closes, so the focus is where it was afterwards. */
  renderBar(name: string, hasWarnings: boolean): TemplateResult | typeof nothing {
    if (this.name === "full") return nothing;
    const isExpanded = this.#isExpanded;
    const label = isExpanded ? "Close" : "Expand";
    const toggle = (event: Event): void =>
      isExpanded ? this.collapse() : this.#expand(event.currentTarget as HTMLElement, name);
    return html`<div class="embed-bar">
      ${isExpanded ? html`<p>${name}</p>` : this.#renderNotesButton(hasWarnings)}
      <button
        class="quiet"
        aria-label=${label}
        aria-haspopup=${isExpanded ? nothing : "dialog"}
        @click=${toggle}
      >
        ${icon(isExpanded ? "close" : "expand")}<span>${label}</span>
      </button>
    </div>`;
  }
}
