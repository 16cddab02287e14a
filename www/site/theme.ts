import { find } from "./common/dom.ts";
import { readSetting, writeSetting } from "./common/settings.ts";

type Theme = "light" | "dark" | "auto";

const STORAGE_KEY = "proflens.theme.v1";

/** Wires the theme switch. Switching back to the system's theme follows the system again. */
export function offerThemes(viewer: HTMLElement): void {
  const button = find("#theme", HTMLElement);
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const stored = readSetting(STORAGE_KEY);
  let theme: Theme = stored === "light" || stored === "dark" ? stored : "auto";

  const system = (): Theme => (prefersDark.matches ? "dark" : "light");
  const opposite = (): Theme => ((theme === "auto" ? system() : theme) === "dark" ? "light" : "dark");
  const apply = (): void => {
    document.documentElement.dataset.theme = theme;
    viewer.setAttribute("theme", theme);
    button.title = `Switch to the ${opposite()} theme`;
    button.setAttribute("aria-label", button.title);
    find("#theme-icon", SVGElement).setAttribute("href", opposite() === "dark" ? "#icon-moon" : "#icon-sun");
  };

  button.addEventListener("click", () => {
    theme = opposite() === system() ? "auto" : opposite();
    // Where storage is forbidden, the choice lasts for this visit.
    writeSetting(STORAGE_KEY, theme === "auto" ? null : theme);
    apply();
  });
  prefersDark.addEventListener("change", apply);
  apply();
}
