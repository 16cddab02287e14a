import type { Page, PageRow } from "../../engine/generated/protocol.ts";
import { aligned } from "./text.ts";

/** Deeper rows are indented no further, so that the output stays linear in size. */
const DEEPEST_INDENT = 40;

function nameOf({ label, branch, code }: PageRow, gutter = 0): string {
  if (code) {
    const text = [label.short, label.shortPlace].filter(Boolean).join("   ");
    return `${code.gutter.padStart(gutter)} ${code.lanes} ${text}`;
  }
  const name = label.shortPlace ? `${label.short}  (${label.shortPlace})` : label.short;
  if (!branch) return name;
  const mark = branch.open === null ? " " : branch.open ? "-" : "+";
  return `${"  ".repeat(Math.min(branch.depth, DEEPEST_INDENT))}${mark} ${name}`;
}

/** The numbers come first, so that a long name leaves them in line. */
export function tableLines({ caption, columns, nameTitle, rows, count, countText, listing }: Page): string[] {
  // A column of small charts has no text.
  const shown = [...columns.entries()].filter(([at]) => rows.some(({ cells }) => cells[at]?.text));
  const head = shown.flatMap(([, { title, hasShare }]) => (hasShare ? [title, "%"] : [title]));
  const body = rows.map((row) => [
    ...shown.flatMap(([at, { hasShare }]) => {
      const { text = "", share } = row.cells[at] ?? {};
      return hasShare ? [text, share ?? ""] : [text];
    }),
    nameOf(row, listing?.gutter),
  ]);
  const foot =
    rows.length < count
      ? `The first ${rows.length} of ${countText}; --limit all prints them all.`
      : countText;
  const lines = [[...head, nameTitle], ...body];
  // Rows that are grouped by several keys read from the first key on.
  const table = columns.some(({ isWords }) => isWords)
    ? aligned(
        lines.map((cells) => [...cells.slice(-1), ...cells.slice(0, -1)]),
        "left",
      )
    : aligned(lines, "right");
  return [...(caption ? [caption, ""] : []), ...table, "", foot];
}
