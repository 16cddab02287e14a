import type { Connection } from "../engine/connection.ts";
import type { Method } from "../engine/messages.ts";

const NOTICEABLE_MS = 200;
/** Starting a worker anew loses the filters' undo, which is not worth a shorter wait. */
const LEAST_PATIENCE_MS = 600;
/** Their answers are for the screen alone, and a new worker is asked for them again. */
const REPEATABLE: Method[] = [
  "screen",
  "section",
  "page",
  "draw",
  "hit",
  "release",
  "selection",
  "findings",
  "memory",
];

/** Watches for slow queries. One cannot be interrupted, and the worker answers nothing else meanwhile. */
export class Busy {
  /** Some answer has taken noticeably long, and not all have come. */
  isShown = false;
  readonly #engine: Connection;
  readonly #patience: number;

  /** `readMs` is how long the profile took to open. */
  constructor(engine: Connection, readMs: number, onChange: () => void) {
    this.#engine = engine;
    this.#patience = Math.max(readMs, LEAST_PATIENCE_MS);
    const show = (isShown: boolean): void => {
      if (isShown !== this.isShown) onChange();
      this.isShown = isShown;
    };
    let timer: ReturnType<typeof setTimeout> | undefined;
    engine.onTurn = () => {
      clearTimeout(timer);
      if (engine.pending.length === 0) show(false);
      else timer = setTimeout(() => show(true), NOTICEABLE_MS);
    };
  }

  /** Calls `overtake` if the queries under way hold up the next for longer than opening the profile again would. */
  ifHeldUp(overtake: () => void): void {
    if (this.#engine.pending.length === 0) return;
    const canOvertake = (): boolean => this.#engine.pending.every((method) => REPEATABLE.includes(method));
    const timer = setTimeout(() => canOvertake() && overtake(), this.#patience);
    const stop = (): void => clearTimeout(timer);
    this.#engine.call("memory").then(stop, stop);
  }
}
