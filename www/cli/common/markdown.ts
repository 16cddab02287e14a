import type { Connection } from "../../engine/connection.ts";
import type { Fact } from "../../engine/generated/protocol.ts";
import { linesOf } from "./text.ts";

export const paragraphsOf = (paragraphs: string[][]): string =>
  paragraphs.map(linesOf).filter(Boolean).join("\n");

/** Each gives a paragraph's lines, in which a profile's text stays text. */
interface Markdown {
  text(text: string): Promise<string>;
  heading(text: string): Promise<string[]>;
  list(texts: string[]): Promise<string[]>;
  facts(facts: Pick<Fact, "label" | "value">[]): Promise<string[]>;
}

export function markdownOf(engine: Connection): Markdown {
  const text = (plain: string): Promise<string> => engine.call("markdown", plain);
  return {
    text,
    heading: async (title) => [`### ${await text(title)}`],
    list: (items) => Promise.all(items.map(async (item) => `- ${await text(item)}`)),
    async facts(facts) {
      const figures = facts.map(async ({ label, value }) => `${await text(label)}: **${await text(value)}**`);
      return [(await Promise.all(figures)).join(" · ")];
    },
  };
}
