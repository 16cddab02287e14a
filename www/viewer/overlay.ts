interface Opening {
  /** The top layer ends at an iframe's edge, so a small iframe needs the whole screen. */
  wantsScreen: boolean;
  onClose: () => void;
}

/**
 * Shows an element's children in a modal dialog. Only a slot moves, so the children stay connected and keep
 * their canvases and scroll positions.
 */
export class Overlay {
  readonly #holder: HTMLElement;
  readonly #slot = document.createElement("slot");
  readonly #dialog = document.createElement("dialog");
  #onClose: (() => void) | undefined;

  constructor(holder: HTMLElement) {
    this.#holder = holder;
    const dialog = this.#dialog;
    holder.attachShadow({ mode: "open" }).append(this.#slot, dialog);
    dialog.part.add("overlay");
    dialog.addEventListener("close", () => dialog.open || this.close());
    // Only the backdrop is the dialog's own; the children cover the rest.
    let isPressOutside = false;
    dialog.addEventListener("pointerdown", (event) => (isPressOutside = event.target === dialog));
    dialog.addEventListener("click", (event) => isPressOutside && event.target === dialog && this.close());
    // The page's shortcuts, such as arrows that turn to the next chapter, must not act behind a modal.
    dialog.addEventListener("keydown", (event) => event.stopPropagation());
    holder.addEventListener("fullscreenchange", () => document.fullscreenElement ?? this.close());
  }

  open(label: string, { wantsScreen, onClose }: Opening): void {
    this.#onClose = onClose;
    this.#dialog.ariaLabel = label;
    this.#dialog.append(this.#slot);
    this.#dialog.showModal();
    if (wantsScreen && document.fullscreenEnabled) {
      this.#holder.firstElementChild?.requestFullscreen().catch(() => undefined);
    }
  }

  close(): void {
    const onClose = this.#onClose;
    if (!onClose) return;
    this.#onClose = undefined;
    if (this.#holder.querySelector(":fullscreen")) void document.exitFullscreen();
    this.#dialog.close();
    this.#dialog.before(this.#slot);
    onClose();
  }
}
