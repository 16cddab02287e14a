// What is pasted into a docs page stays text, also where braces are code.
import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate } from "@mdx-js/mdx";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import * as runtime from "react/jsx-runtime";
import { fixture, proflens, written } from "./command.js";

const NAMES = [
  "run::{{closure}}",
  "{globalThis.hasRun=true}",
  "{% raw %} {# a #}",
  "<b>a</b> &amp; <!-- b",
  "__init__ *a* `b` ~~c~~",
  "[a](b) ![c](d) e\\*f",
  "import a from 'b'",
  "@a #1 http://b $c$",
];

const profileOf = (scale) =>
  `cmd: ${NAMES.join(" ")}\nevents: Ir {{a}}\nfl=a.c\n` +
  NAMES.map((name, index) => `fn=${name}\n1 ${(100 - index) * scale} 1\n`).join("") +
  `totals: ${772 * scale} ${NAMES.length}\n`;

/** Compiles, runs and renders it, as Docusaurus does. React throws on a `style` that is a string. */
async function rendered(args) {
  const { status, stdout, stderr } = proflens(args);
  assert.equal(status, 0, stderr);
  assert.doesNotMatch(stdout, /\{/, "each tag of Liquid and Jinja starts with a brace");
  const { default: page } = await evaluate(stdout, runtime);
  const html = renderToStaticMarkup(createElement(page));
  assert.equal(globalThis.hasRun, undefined);
  return html;
}

/** As React writes it. */
const asText = (text) => renderToStaticMarkup(text);

test("an embed compiles under MDX, and shows each name as it is", async (t) => {
  // React would rather have `fontSize`, which HTML does not read. It writes `font-size` all the same.
  const warnings = t.mock.method(console, "error", () => undefined);
  const [file] = written(t, profileOf(1));
  const html = await rendered(["embed", file, "--view", "top", "--width", "1200", "--metric", "{{a}}"]);
  const texts = [...html.matchAll(/<text [^>]*font-size[^>]*>(.*?)<\/text>/g)].map((match) => match[1]);
  for (const name of NAMES) assert.ok(texts.includes(asText(name)), `${name} in ${texts.join("\n")}`);
  assert.match(html, /^<p><proflens-viewer src="0.out" view="top" metric="\{\{a\}\}" [^>]*height="320"><svg/);
  assert.equal(html.match(/<p>/g).length, 1);

  for (const view of ["heap", "flame"])
    assert.match(await rendered(["embed", fixture("examples/massif.out"), "--view", view]), /<rect/);
  for (const { arguments: given } of warnings.mock.calls) assert.match(given[0], /^Invalid DOM property/);
});

test("Markdown compiles under MDX, and shows each name as it is", async (t) => {
  const files = written(t, profileOf(1), profileOf(2));
  for (const args of [
    ["info", files[0]],
    ["top", files[0]],
    ...["diff", "trend"].map((name) => [name, ...files]),
  ]) {
    const html = (await rendered([...args, "--markdown"])).replaceAll("\u2060", "");
    for (const name of NAMES) assert.ok(html.includes(asText(name)), `${name} in ${html}`);
  }
});
