/** What would steer a terminal, break a line or reorder the text around it. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** One line that is safe in a terminal. */
export function printable(text: string): string {
  return text.replace(/[\t\v\f]/g, " ").replace(CONTROLS, "\uFFFD");
}

/** The same for a document, whose line ends and tabs stay. */
export function printableLines(text: string): string {
  return text.replace(/[^\t\n\r]+|\r(?!\n)/g, printable);
}

export function linesOf(lines: string[]): string {
  return lines.map((line) => `${printable(line).trimEnd()}\n`).join("");
}
