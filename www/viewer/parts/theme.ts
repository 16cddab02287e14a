import type { ReactiveController, ReactiveControllerHost } from "lit";
import type { Rgb, Theme } from "../../engine/generated/protocol.ts";
import { differs } from "../../engine/state.ts";

let probe: OffscreenCanvasRenderingContext2D | null | undefined;

/** The colours are read before every rendering, and seldom change. */
const resolved = new Map<string, Rgb>();
const MOST_RESOLVED = 100;

/** Painting is the one way to resolve every CSS colour syntax. */
function toRgb(color: string, under: string): Rgb {
  const known = resolved.get(under + color);
  if (known) return known;
  if (resolved.size > MOST_RESOLVED) resolved.clear();
  probe ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!probe) return [128, 128, 128];
  for (probe.fillStyle of [under, color]) probe.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = probe.getImageData(0, 0, 1, 1).data;
  resolved.set(under + color, [red, green, blue]);
  return [red, green, blue];
}

export const cssColor = (color: Rgb): string => `rgb(${color.join(" ")})`;

type Host = ReactiveControllerHost & HTMLElement & { theme: string };

const parentOf = (element: Element): Element | undefined =>
  element.parentElement ?? (element.getRootNode() as Partial<ShadowRoot>).host;

/** Follows the page's light or dark theme, and reads the colours that charts are drawn in. */
export class ThemeController implements ReactiveController {
  /** Unknown until the frame has been rendered. */
  colors: Theme | undefined;
  readonly #host: Host;
  readonly #system = matchMedia("(prefers-color-scheme: dark)");
  readonly #observer = new MutationObserver(() => this.#refresh());

  constructor(host: Host) {
    (this.#host = host).addController(this);
  }

  hostConnected(): void {
    this.#system.addEventListener("change", this.#refresh);
    document.addEventListener("transitionend", this.#afterTransition);
    // Docs themes switch by a class or an attribute somewhere above.
    for (let at: Element | undefined = this.#host; at; at = parentOf(at)) {
      this.#observer.observe(at, { attributes: true });
    }
  }

  hostDisconnected(): void {
    this.#system.removeEventListener("change", this.#refresh);
    document.removeEventListener("transitionend", this.#afterTransition);
    this.#observer.disconnect();
  }

  hostUpdate(): void {
    this.#read();
  }

  hostUpdated(): void {
    if (!this.colors) queueMicrotask(this.#refresh);
  }

  readonly #refresh = (): void => {
    const before = this.colors;
    this.#read();
    if (differs(before, this.colors)) this.#host.requestUpdate();
  };

  readonly #afterTransition = (event: TransitionEvent): void => {
    if (event.propertyName === "color" && (event.target as Node).contains(this.#host)) this.#refresh();
  };

  #read(): void {
    const frame = this.#host.shadowRoot?.querySelector<HTMLElement>(".frame");
    if (frame?.isConnected) this.colors = this.#apply(frame);
  }

  /** Applies the theme to `frame`, whose styles then give the colours. */
  #apply(frame: HTMLElement): Theme {
    const isDark = this.#isDark();
    frame.dataset.theme = isDark ? "dark" : "light";
    const style = getComputedStyle(frame);
    const under = isDark ? "#14171c" : "#fff";
    // These properties take the theme's variables in the style sheet, which resolves them to colours.
    return {
      background: toRgb(style.backgroundColor, under),
      text: toRgb(style.color, under),
      muted: toRgb(style.columnRuleColor, under),
      accent: toRgb(style.outlineColor, under),
      font: style.fontFamily || "sans-serif",
    };
  }

  /** A page has no standard mark for its theme, but light text means a dark page. */
  #isDark(): boolean {
    if (this.#host.theme === "dark" || this.#host.theme === "light") return this.#host.theme === "dark";
    const [red, green, blue] = toRgb(getComputedStyle(this.#host).color, "#808080");
    return 0.299 * red + 0.587 * green + 0.114 * blue > 140;
  }
}
