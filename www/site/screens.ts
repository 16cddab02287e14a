import { find } from "./dom.ts";

type Viewer = HTMLElementTagNameMap["proflens-viewer"];
export type Source = Parameters<Viewer["load"]>[0];

/** Decides whether the start screen or the viewer shows. Every way of opening a profile ends here. */
export class Screens {
  readonly #viewer: Viewer;
  readonly #error = find("#error", HTMLElement);
  readonly #resume = find("#resume", HTMLElement);
  /** The name of the profile that the viewer holds, even while the start screen covers it. */
  #openName: string | undefined;
  #latestLoad = 0;
  #loadError = "";

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    viewer.addEventListener("proflens-error", (event) => {
      this.#loadError = (event as CustomEvent<{ message: string }>).detail.message;
    });
    find("#home", HTMLElement).addEventListener("click", () => this.showStart());
    this.#resume.addEventListener("click", () => this.#show("viewer"));
  }

  async open(source: Source, name: string): Promise<void> {
    const load = ++this.#latestLoad;
    this.#loadError = "";
    // The viewer shows the progress, and needs its size to paint.
    this.#show("viewer");
    if (await this.#viewer.load(source, { name })) {
      this.#openName = name;
      this.#updateLabels();
    } else if (load === this.#latestLoad && this.#openName === undefined) {
      this.showStart(this.#loadError);
    }
  }

  showStart(error = ""): void {
    this.#show("start");
    this.#error.hidden = error === "";
    this.#error.textContent = error;
    window.scrollTo(0, 0);
  }

  #show(screen: "start" | "viewer"): void {
    if (document.body.dataset.screen === screen) return;
    document.body.dataset.screen = screen;
    this.#error.hidden = true;
    this.#error.textContent = "";
    this.#updateLabels();
    // The control that had the focus has just been hidden.
    (screen === "viewer" ? this.#viewer : find("#headline", HTMLElement)).focus({ preventScroll: true });
  }

  #updateLabels(): void {
    const name = this.#openName;
    const onStart = document.body.dataset.screen === "start";
    document.title = onStart || name === undefined ? "proflens" : `${name} · proflens`;
    this.#resume.hidden = !onStart || name === undefined;
    find("#resume-label", HTMLElement).textContent = `Back to ${name ?? "the profile"}`;
  }
}
