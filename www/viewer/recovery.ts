import type { FileRequest } from "./input/requests.ts";
import { differs, type ViewState } from "../engine/state.ts";

/** All that it takes to show a profile again as it was. */
export interface View {
  state: ViewState;
  baseline: FileRequest | undefined;
}

/** Chooses the views that a profile is reopened in when its engine stops. They run out, so there is no loop. */
export class Recovery {
  #good: View | undefined;
  #untried: View[] | undefined;

  /** The engine has answered all that this view asked. */
  succeeded(view: View): void {
    this.#good = view;
  }

  /** Another view was asked for, so the next stop has a new cause. */
  moved(): void {
    this.#untried = undefined;
  }

  /** The last good view, then the first view, then nothing. */
  next({ state, baseline }: View): (View & { isLastGood: boolean }) | undefined {
    const good = this.#good;
    const first = { state: { format: state.format }, baseline };
    this.#untried ??= good ? [good, ...(differs(good.state, first.state) ? [first] : [])] : [first];
    const view = this.#untried.shift();
    return view && { ...view, isLastGood: view === good };
  }
}
