/** What would steer a terminal, break a line or reorder the text around it. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** One line that is safe in a terminal. */
export function printable(text: string): string {
  return text.replace(CONTROLS, (control) => (control === "\t" ? " " : "\uFFFD"));
}

/** The same for a document, whose line ends and tabs stay. */
export function printableLines(text: string): string {
  return text.replace(/[^\t\n\r]+|\r(?!\n)/g, printable);
}

export function linesOf(lines: string[]): string {
  return lines.map((line) => `${printable(line).trimEnd()}\n`).join("");
}

/** Pads every column but the last, which may hold text of any length. */
export function aligned(rows: string[][], side: "left" | "right"): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, cell.length)));
  const pad = (cell: string, width = 0): string =>
    side === "left" ? cell.padEnd(width) : cell.padStart(width);
  return rows.map((row) =>
    row.map((cell, at) => (at < row.length - 1 ? pad(cell, widths[at]) : cell)).join("  "),
  );
}

/** JSON in which a bigint keeps all its digits and no character can act on a terminal. */
export function jsonOf(value: unknown): string {
  // `JSON.stringify` cannot write a bigint as a number, so each goes through as a string that no profile holds.
  const mark = crypto.randomUUID();
  const json = JSON.stringify(
    value,
    (_, field: unknown) => (typeof field === "bigint" ? mark + field : field),
    2,
  );
  const escape = (control: string): string =>
    control === "\n" ? control : `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${json.replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1").replace(CONTROLS, escape)}\n`;
}
