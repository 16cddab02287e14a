import { html, nothing, type TemplateResult } from "lit";
import { AS_RUNS } from "../../engine/reading.ts";
import type { ViewState } from "../../engine/state.ts";
import type { ViewContext } from "./view-context.ts";

const READINGS: [ViewState["runs"], text: string, help: string][] = [
  [AS_RUNS.runs, "Runs", "Repeated runs, shown as a trend"],
  ["processes", "Processes", "Processes of one command, largest first"],
  [undefined, "One profile", "Threads or dumps of one run, added up where their format allows"],
];

/** Says what three or more files are taken for, and changes that. */
export function renderReadings({
  origin,
  state,
  screen,
  update,
}: ViewContext): TemplateResult | typeof nothing {
  const { length } = [origin.source].flat();
  if (length < (state.runs ? 2 : 3) || screen.opened.kind === "pair") return nothing;
  const choose = (runs: ViewState["runs"]): void =>
    update({ runs, section: undefined, view: undefined, order: undefined });
  return html`<div class="readings" role="group" aria-label="${length} files, read as">
    <span>${length} files, read as</span>
    ${READINGS.map(
      ([runs, text, help]) =>
        html`<button title=${help} aria-pressed=${runs === state.runs} @click=${() => choose(runs)}>
          ${text}
        </button>`,
    )}
  </div>`;
}
