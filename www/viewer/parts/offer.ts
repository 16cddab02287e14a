import { nothing } from "lit";
import { Directive, directive, type ElementPart } from "lit/directive.js";
import type { Choice } from "../../engine/generated/protocol.ts";

/** Laying out a thousand options would hold up the page, so a longer list waits until it is reached. */
const MOST_EAGER_CHOICES = 200;

class Offer extends Directive {
  #isReached = false;
  /** The values and texts of the options that are there. */
  #listed = "";

  render(_choices: readonly Choice[], _chosen: string): typeof nothing {
    return nothing;
  }

  override update(part: ElementPart, [choices, chosen]: Parameters<Offer["render"]>): typeof nothing {
    const select = part.element as HTMLSelectElement;
    const isLong = choices.length > MOST_EAGER_CHOICES;
    const shown = isLong && !this.#isReached ? choices.filter(({ value }) => value === chosen) : choices;
    const listed = JSON.stringify(shown);
    if (listed !== this.#listed)
      select.replaceChildren(...shown.map(({ value, text }) => new Option(text, value)));
    this.#listed = listed;
    select.selectedIndex = Math.max(
      0,
      shown.findIndex(({ value }) => value === chosen),
    );
    select.classList.toggle("long", isLong);
    select.onfocus = select.onpointerdown = () => {
      if (this.#isReached) return;
      this.#isReached = true;
      this.update(part, [choices, chosen]);
    };
    return nothing;
  }
}

/** Gives a `<select>` its options. */
export const offer = directive(Offer);
