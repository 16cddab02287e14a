import { find } from "./dom.ts";

type Theme = "light" | "dark" | "auto";

const STORAGE_KEY = "proflens.theme.v1";

/** Wires the theme switch. Switching back to the system's theme follows the system again. */
export function offerThemes(viewer: HTMLElement): void {
  const button = find("#theme", HTMLElement);
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  let theme = readTheme();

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
    writeTheme(theme);
    apply();
  });
  prefersDark.addEventListener("change", apply);
  apply();
}

function readTheme(): Theme {
  try {
    const stored = localStorage.getItem(STORAGE_KEY);
    return stored === "light" || stored === "dark" ? stored : "auto";
  } catch {
    return "auto";
  }
}

function writeTheme(theme: Theme): void {
  try {
    if (theme === "auto") localStorage.removeItem(STORAGE_KEY);
    else localStorage.setItem(STORAGE_KEY, theme);
  } catch {
    // Where storage is forbidden, the choice lasts for this visit.
  }
}
