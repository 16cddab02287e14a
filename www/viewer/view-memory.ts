import type { ViewState } from "../engine/state.ts";

const NOTHING_CHOSEN: ViewState = { sort: undefined, ascending: undefined, search: undefined };

/**
 * The state holds the sort and the search of the view on screen, and this those of the others. Each zoom has a
 * field of its own.
 */
export class ViewMemory {
  readonly #left = new Map<string, ViewState>();

  /** What to put in the state when the user goes from one view to another. */
  switch({ sort, ascending, search }: ViewState, from: string, to: string): ViewState {
    this.#left.set(from, { sort, ascending, search });
    return this.#left.get(to) ?? NOTHING_CHOSEN;
  }
}
