import type { Connection } from "../../engine/connection.ts";
import type { Requests } from "../../engine/generated/protocol.ts";

type Question = "findings" | "selection";
export type Ask = <Q extends Question>(question: Q, argument: Requests[Q][0]) => Requests[Q][1] | undefined;

interface Entry {
  key: string;
  value?: unknown;
  done: Promise<void>;
}

/** Lets a template use small answers of the engine. The last answer stays until the next has come. */
export class Answers {
  readonly #engine: Connection;
  readonly #onAnswer: () => void;
  readonly #entries = new Map<Question, Entry>();

  constructor(engine: Connection, onAnswer: () => void) {
    this.#engine = engine;
    this.#onAnswer = onAnswer;
  }

  readonly ask: Ask = (question, argument) => {
    const key = JSON.stringify(argument);
    const last = this.#entries.get(question);
    if (last?.key !== key) {
      // The panels ask about the same scope, and report what is wrong with it.
      const asked = this.#engine.call(question as "findings", argument as never).catch(() => undefined);
      const entry: Entry = {
        key,
        value: last?.value,
        done: asked.then((value) => {
          entry.value = value;
          this.#onAnswer();
        }),
      };
      this.#entries.set(question, entry);
    }
    return last?.value as never;
  };

  async settled(): Promise<void> {
    await Promise.all([...this.#entries.values()].map(({ done }) => done));
  }
}
