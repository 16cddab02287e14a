import type { Retry } from "../viewer/parts/notices.ts";
import type { ProflensViewer } from "../viewer/viewer.ts";
import { find } from "./common/dom.ts";

/** Shows either the start screen or the viewer. */
export class Screens {
  readonly #viewer: ProflensViewer;
  readonly #error = find("#error", HTMLElement);
  readonly #retry = find("#retry", HTMLElement);
  #openName: string | undefined;

  constructor(viewer: ProflensViewer) {
    this.#viewer = viewer;
  }

  /** Names the profile that the viewer holds, even while the start screen covers it. */
  setOpenName(name: string): void {
    this.#openName = name;
    this.#updateLabels();
  }

  showViewer(): void {
    this.#show("viewer");
  }

  /** Says what is on its way, in place of the viewer's last profile. Without a text, uncovers the viewer. */
  wait(text = ""): void {
    Object.assign(find("#waiting", HTMLElement), { hidden: text === "", textContent: text });
  }

  showStart(error = "", retry?: Retry): void {
    this.#show("start");
    this.#error.hidden = error === "";
    this.#error.textContent = error;
    this.#offerRetry(retry);
    window.scrollTo(0, 0);
  }

  #offerRetry(retry: Retry | undefined): void {
    const select = find("select", HTMLSelectElement, this.#retry);
    this.#retry.hidden = !retry;
    select.replaceChildren(...(retry?.formats ?? []).map(([name, title]) => new Option(title, name)));
    find("button", HTMLElement, this.#retry).onclick = () => retry?.run(select.value);
  }

  #show(screen: "start" | "viewer"): void {
    if (document.body.dataset.screen === screen) return;
    document.body.dataset.screen = screen;
    this.#error.hidden = this.#retry.hidden = true;
    this.#error.textContent = "";
    this.#updateLabels();
    // The control that had the focus has just been hidden.
    if (screen === "viewer") this.#viewer.focusView();
    else find("#headline", HTMLElement).focus({ preventScroll: true });
  }

  #updateLabels(): void {
    const name = this.#openName;
    const onStart = document.body.dataset.screen === "start";
    document.title = onStart || name === undefined ? "proflens" : `${name} · proflens`;
    find("#resume", HTMLElement).hidden = !onStart || name === undefined;
    find("#resume-label", HTMLElement).textContent = `Back to ${name ?? "the profile"}`;
  }
}
