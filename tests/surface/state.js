// Which values each field of the state keeps, found by offering every field the same samples.
import { isDeepStrictEqual } from "node:util";
import { expect } from "@playwright/test";
import { viewerOf } from "../browser/support.js";

const RULE = { action: "hide", target: "function", text: "f" };
const SAMPLES = [
  ...[true, false, null, 0, 64, 100, 101, 128, 2 ** 32 - 1, 2 ** 32, 0.5, -1],
  ...["text", "", "64", "function", "file", "module", "line", "thread", "cacheline"],
  ...["self", "inclusive", "calls"],
  ...[[], [1], [1, 2], [2, 1], [-0.5, 0.5], [1, 2, 3], ["a"], ["a", 1], ["a", -1]],
  ...[{}, { other: 1 }, { name: "f" }, { name: 1 }, { name: "f", module: "m", file: "a.c" }],
  ...[{ opened: [1] }, { opened: [-1] }, { opened: [1], closed: [2], hot: [3] }],
  ...[[RULE], [{ action: "hide" }], [{ ...RULE, action: "other" }], [{ ...RULE, target: "other" }]],
  [{ ...RULE, action: "focus", file: "a.c" }],
  [{ ...RULE, action: "merge", target: "module" }],
  [{ ...RULE, action: "only", target: "pattern" }],
];

/** An open profile takes only a format and a section that fit it, so links get one value of each. */
const FITTING = { format: "dtrace", section: 1 };

const stateWith = (fields, value) => Object.fromEntries(fields.map((field) => [field, value]));

function linkTo(state) {
  const textOf = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  const parameters = Object.entries({ ...state, ...FITTING }).map(([name, value]) => [name, textOf(value)]);
  return `#v=1&example=dtrace&${new URLSearchParams(parameters)}`;
}

/** Joins the fields that keep the same samples. `states` has the outcome of each sample. */
function describeKept(fields, states) {
  const groups = new Map();
  for (const field of fields.toSorted()) {
    const kept = SAMPLES.flatMap((sample, index) => {
      const value = states[index][field];
      const [given, got] = [sample, value].map((it) => JSON.stringify(it));
      if (value === undefined) return [];
      if (isDeepStrictEqual(value, sample)) return [given];
      return [value === given ? "(any other, as text)" : `${given} → ${got}`];
    });
    const values = [...new Set(kept)].sort().join("  ");
    groups.set(values, [...(groups.get(values) ?? []), field]);
  }
  return [...groups].map(([values, names]) => `${names.join(", ")}\n  ${values || "(none)"}`);
}

/** `page` shows the site. */
export async function describeState(page, known) {
  const fields = [...known, "(unknown)"];
  await page.goto(`./${linkTo({})}`);
  await expect(viewerOf(page).getByRole("tabpanel")).toBeVisible();
  await expect(page).toHaveTitle(/ · proflens$/);

  const set = await page.evaluate(
    (states) =>
      states.map((state) => Object.assign(document.createElement("proflens-viewer"), { state }).state),
    SAMPLES.map((sample) => stateWith(fields, sample)),
  );
  // In one task, so that no view is drawn for them.
  const linked = await viewerOf(page).evaluate(
    (viewer, links) =>
      links.map((link) => {
        history.replaceState(null, "", link);
        dispatchEvent(new PopStateEvent("popstate"));
        return viewer.state;
      }),
    SAMPLES.map((sample) => linkTo(stateWith(fields, sample))),
  );

  // The site writes the address anew once a link has opened, which drops the unknown field.
  const full = Object.assign({}, ...linked.toReversed(), { "(unknown)": 1 });
  await page.goto("about:blank");
  await page.goto(`./${linkTo(full)}`);
  await expect(page).not.toHaveURL(/unknown/);
  const written = [...new URLSearchParams(new URL(page.url()).hash.slice(1))];

  return {
    samples: [SAMPLES.map((sample) => JSON.stringify(sample)).join("  ")],
    set: describeKept(fields, set),
    linked: describeKept(
      fields.filter((field) => !(field in FITTING)),
      linked,
    ),
    written: written.map(([name, value]) => `${name}=${value}`).sort(),
  };
}
