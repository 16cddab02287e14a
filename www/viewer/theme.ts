import type { ReactiveController, ReactiveControllerHost } from "lit";
import type { Rgb, Theme } from "../engine/generated/protocol.ts";

let probe: OffscreenCanvasRenderingContext2D | null | undefined;

/** Painting is the one way to resolve every CSS colour syntax. */
function toRgb(color: string, under: string): Rgb {
  probe ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!probe) return [128, 128, 128];
  for (probe.fillStyle of [under, color]) probe.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = probe.getImageData(0, 0, 1, 1).data;
  return [red, green, blue];
}

export const cssColor = (color: Rgb): string => `rgb(${color.join(" ")})`;

/** Follows the page's light or dark theme, and reads the colours that charts are drawn in. */
export class ThemeController implements ReactiveController {
  readonly #host: ReactiveControllerHost & HTMLElement & { theme: string };
  readonly #system = matchMedia("(prefers-color-scheme: dark)");
  readonly #refresh = (): void => this.#host.requestUpdate();
  readonly #observer = new MutationObserver(this.#refresh);

  constructor(host: ReactiveControllerHost & HTMLElement & { theme: string }) {
    (this.#host = host).addController(this);
  }

  hostConnected(): void {
    this.#system.addEventListener("change", this.#refresh);
    // Docs themes switch by a class or an attribute on one of these.
    for (const root of [document.documentElement, document.body]) {
      this.#observer.observe(root, { attributes: true });
      root.addEventListener("transitionend", this.#afterTransition);
    }
  }

  hostDisconnected(): void {
    this.#system.removeEventListener("change", this.#refresh);
    this.#observer.disconnect();
    for (const root of [document.documentElement, document.body]) {
      root.removeEventListener("transitionend", this.#afterTransition);
    }
  }

  readonly #afterTransition = (event: TransitionEvent): void => {
    if (event.propertyName === "color" && (event.target as Node).contains(this.#host)) this.#refresh();
  };

  /** Applies the theme to `frame`, whose styles then give the colours. */
  apply(frame: HTMLElement): Theme {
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
