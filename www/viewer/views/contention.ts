import { html, type TemplateResult } from "lit";
import { chartOf, tableOf } from "../specs.ts";
import type { ViewContext } from "../view-context.ts";

export function renderContention(context: ViewContext): TemplateResult {
  const { state, section } = context;
  return html`<proflens-table .context=${context} .spec=${tableOf(state, section)}></proflens-table>
    <proflens-chart .context=${context} .spec=${chartOf(state, section)}></proflens-chart>`;
}
