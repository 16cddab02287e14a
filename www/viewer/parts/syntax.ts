// Syntax colours. This module is fetched when the first source file is shown.
import cpp from "highlight.js/lib/languages/cpp";
import go from "highlight.js/lib/languages/go";
import javascript from "highlight.js/lib/languages/javascript";
import php from "highlight.js/lib/languages/php";
import python from "highlight.js/lib/languages/python";
import ruby from "highlight.js/lib/languages/ruby";
import rust from "highlight.js/lib/languages/rust";
import { createLowlight } from "lowlight";

/** A stretch of a line: its length, and the class of its colour. */
export type Token = [length: number, kind: string];

/** A huge file is coloured a block of lines at a time. */
const BLOCK = 1000;
/** A longer block is generated code, on which a grammar can take minutes. */
const LONGEST_BLOCK = 150_000;

const lowlight = createLowlight({ cpp, go, javascript, php, python, ruby, rust });
lowlight.registerAlias({ cpp: ["c", "tcc", "ipp", "inl", "cu", "m", "mm"] });

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

function tokenize(language: string, text: string): Token[][] {
  const lines: Token[][] = [[]];
  const visit = (node: Node, kind: string): void => {
    if (node.type === "element") {
      const own = String(node.properties.className?.[0]);
      for (const child of node.children) visit(child, own);
    } else if (node.type === "text") {
      for (const [index, piece] of node.value.split("\n").entries()) {
        if (index > 0) lines.push([]);
        lines.at(-1)?.push([piece.length, kind]);
      }
    }
  };
  if (text.length < LONGEST_BLOCK)
    for (const node of lowlight.highlight(language, text).children) visit(node, "");
  return lines;
}

/** Gives the tokens of a line, by its number. Tabs count as the engine lists them. */
export function highlighter(path: string, text: string): (line: number) => Token[] | undefined {
  // C++'s own headers have no ending.
  const language = /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "cpp";
  if (!lowlight.registered(language)) return () => undefined;
  const lines = text.replaceAll("\t", "    ").split(/\r?\n/);
  const blocks: Token[][][] = [];
  return (line) => {
    const block = Math.floor((line - 1) / BLOCK);
    blocks[block] ??= tokenize(language, lines.slice(block * BLOCK, (block + 1) * BLOCK).join("\n"));
    return blocks[block][(line - 1) % BLOCK];
  };
}
