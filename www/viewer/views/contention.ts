import { html, nothing, type TemplateResult } from "lit";
import type { Choice, PageRow, TableSpec } from "../../engine/generated/protocol.ts";
import { closeButton, picker, searchBox } from "../parts/controls.ts";
import { chartOf, tableOf } from "../specs.ts";
import type { ViewContext } from "../view-context.ts";

const DEFAULT_KEY = "cacheline";

/** A picker for each key, and one that adds the next. Picking a key that is in use swaps the two. */
function renderKeys({ section, update }: ViewContext, keys: string[]): TemplateResult {
  const regroup = (group: string[]): void =>
    update({
      group: group.join() === DEFAULT_KEY ? undefined : group,
      sort: undefined,
      ascending: undefined,
    });
  const renderKey = (key: string, place: number): TemplateResult => {
    const replace = (next: string): void =>
      regroup(keys.map((known) => (known === key ? next : known === next ? key : known)));
    const title = section.accessKeys.find(({ value }) => value === key)?.text ?? key;
    const remove = closeButton(`Remove ${title}`, () => regroup(keys.filter((known) => known !== key)));
    return html`<div class="key">
      ${picker(place === 0 ? "Group by" : "then by", section.accessKeys, key, replace)}
      ${keys.length > 1 ? remove : nothing}
    </div>`;
  };
  const unused = section.accessKeys.filter(({ value }) => !keys.includes(value));
  const additions: Choice[] = [{ value: "", text: "then by…" }, ...unused];
  const add = picker("Add a key", additions, "", (key) => regroup([...keys, key]));
  return html`${keys.map(renderKey)}
  ${unused.length > 0 ? html`<div class="key adding">${add}</div>` : nothing}`;
}

function renderLineSize({ section, scope, update }: ViewContext): TemplateResult {
  const sizes = section.lineSizes.map((size) => ({ value: String(size), text: `${size} bytes` }));
  return picker("Line size", sizes, String(scope.lineSize ?? section.lineSizes[0]), (size) =>
    update({ lineSize: Number(size), cacheline: undefined }),
  );
}

export function renderContention(context: ViewContext): TemplateResult {
  const { scope, state, section, update } = context;
  const { cacheline } = state;
  const recorded = section.accessKeys.map(({ value }) => value);
  const chosen = [...new Set(state.group)].filter((key) => recorded.includes(key));
  const keys = chosen.length > 0 ? chosen : [DEFAULT_KEY];
  const accesses: TableSpec = { kind: "cacheLine", scope, cacheline };
  const isChosen = ({ key, index }: PageRow): boolean =>
    cacheline === undefined ? index === 0 && keys[0] === DEFAULT_KEY : key === cacheline;
  // The search is for lines. It would hide the accesses to the line that it found.
  const unsearched = { ...context, state: { ...state, search: undefined } };
  return html`<proflens-table
      class="ranking"
      heading="Cache lines"
      empty="No access is listed here."
      natural=${keys.length === 1 ? section.metric : ""}
      .context=${context}
      .spec=${tableOf({ ...state, group: keys }, section)}
      .controls=${[renderKeys(context, keys), renderLineSize(context), searchBox(context)]}
      .isChosen=${isChosen}
      .onPick=${({ key }: PageRow) => key !== null && update({ cacheline: key })}
    ></proflens-table>
    <proflens-chart .context=${context} .spec=${chartOf(state, section)}></proflens-chart>
    <proflens-table heading="Accesses" .context=${unsearched} .spec=${accesses}></proflens-table>`;
}
