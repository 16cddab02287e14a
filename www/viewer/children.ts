// What a page may put inside the element: a profile's text, and something to show until it has loaded.
import { ProfileError } from "../engine/error.ts";

const HOLDERS = ':scope > :is(script[type="text/plain"], template)';

/** Removes the indentation that all lines share and keeps the rest, which is Massif's tree. */
function dedent(text: string): string {
  const lines = text.trimEnd().split("\n");
  if (lines[0]?.trim() === "") lines.shift();
  let shared: string | undefined;
  for (const line of lines) {
    if (line.trim() === "") continue;
    shared ??= line.slice(0, line.search(/[^ \t]/));
    let length = 0;
    while (length < shared.length && shared[length] === line[length]) length++;
    shared = shared.slice(0, length);
  }
  return lines.map((line) => `${line.slice(shared?.length)}\n`).join("");
}

export function inlineHolder(host: Element): Element | null {
  return host.querySelector(HOLDERS) ?? host.querySelector(":scope > pre");
}

export function inlineText(holder: Element): string {
  const content = holder instanceof HTMLTemplateElement ? holder.content : holder;
  // `vector<int>` would silently become `vector`. Syntax highlighters add the two that are allowed.
  const tag = content.querySelector(":not(code, span)");
  if (tag) {
    throw new ProfileError(
      "unreadable",
      `The page read <${tag.localName}> in its text as HTML. Write < as &lt;, or use <script type="text/plain">.`,
    );
  }
  return dedent(content.textContent);
}

export function hasFallback(host: Element): boolean {
  return [...host.childNodes].some((node) =>
    node instanceof Element
      ? !node.matches("script, template, style")
      : node instanceof Text && node.data.trim(),
  );
}
