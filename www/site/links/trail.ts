import { differs, type ViewState } from "../../engine/state.ts";
import { addressOf, type Link } from "./link.ts";

/** Safari refuses more than 100 history updates in 30 seconds. */
const THROTTLE_MS = 350;

type Method = "pushState" | "replaceState";

/**
 * Writes the browser's history. Each thing the user does gets one entry, so a run of changes to one field
 * (typing, dragging, scrolling to zoom, arrow keys, opening rows) replaces the entry that it began.
 */
export class Trail {
  readonly #onWrite: (link: Link) => void;
  #state: ViewState = {};
  /** The fields of the run in progress. */
  #running: string[] = [];
  #pending: { method: Method; link: Link } | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(onWrite: (link: Link) => void) {
    this.#onWrite = onWrite;
    for (const type of ["pointerdown", "click", "keydown", "input"]) {
      const endRun = (event: Event): void => {
        if (isDeliberate(event)) this.#running = this.#running.filter((field) => field === "expansion");
      };
      window.addEventListener(type, endRun, { capture: true });
    }
  }

  /** Adds an entry for a profile, or for the start screen. */
  push(link: Link | undefined): void {
    this.#flush();
    this.arriveAt(link?.state ?? {});
    this.#write("pushState", link);
  }

  replace(link: Link | undefined): void {
    this.arriveAt(link?.state ?? {});
    this.#write("replaceState", link);
  }

  /** The browser moved to another entry, which a late write must not overwrite. */
  arriveAt(state: ViewState): void {
    clearTimeout(this.#timer);
    this.#pending = undefined;
    this.#running = [];
    this.#state = state;
  }

  /** The user changed the view. A new entry keeps the browser busy, so a heavy view's is written after it. */
  record(link: Link, isHeavy: boolean): void {
    const fields = changedFields(this.#state, link.state);
    if (fields.length === 0) return;
    const isNew = !fields.some((field) => this.#running.includes(field));
    if (isNew) {
      this.#flush();
      this.#running = fields;
    }
    if (!this.#pending) this.#timer = setTimeout(() => this.#flush(), THROTTLE_MS);
    this.#pending = { method: isNew ? "pushState" : (this.#pending?.method ?? "replaceState"), link };
    this.#state = link.state;
    if (isNew && !isHeavy) this.#flush();
  }

  #flush(): void {
    clearTimeout(this.#timer);
    if (this.#pending) this.#write(this.#pending.method, this.#pending.link);
    this.#pending = undefined;
  }

  #write(method: Method, link: Link | undefined): void {
    const address = addressOf(link);
    try {
      if (address !== location.href) history[method](null, "", address);
    } catch {
      // A browser may limit the rate of updates. The next one carries the whole view again.
    }
    if (link) this.#onWrite(link);
  }
}

function changedFields(before: ViewState, after: ViewState): string[] {
  const fields = Object.keys({ ...before, ...after }) as (keyof ViewState)[];
  return fields.filter((field) => differs(before[field], after[field]));
}

/** Whether an event begins something new, unlike another keystroke of a word. */
function isDeliberate(event: Event): boolean {
  if (event instanceof KeyboardEvent) return event.key === "Enter" || event.key === "Escape";
  return event.type !== "input" || event.composedPath()[0] instanceof HTMLSelectElement;
}
