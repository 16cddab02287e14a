import { html, nothing, type TemplateResult } from "lit";
import type { Choice, Overview } from "../../engine/generated/protocol.ts";
import type { Source } from "../../engine/load.ts";
import { runStem } from "../../engine/runs.ts";
import { shownName } from "../input/requests.ts";
import type { ViewContext } from "./view-context.ts";
import { checkbox, picker } from "./controls.ts";
import { menu, menuItem } from "./menu.ts";

function pickBaseline({ compareWith }: ViewContext): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => input.files?.length && compareWith([...input.files]);
  input.click();
}

export function renderCompareMenu(sections: Choice[], context: ViewContext): TemplateResult | typeof nothing {
  if (context.screen.opened.kind !== "one") return nothing;
  if (sections.length < 2) {
    const help = "Choose an earlier profile to compare this one with";
    return html`<button class="quiet" title=${help} @click=${() => pickBaseline(context)}>Compare</button>`;
  }
  const { section } = context.screen.scope;
  // The neighbour to start with; the bar then offers every section.
  const neighbour = section > 0 ? { against: section - 1 } : { against: 1, swapped: true };
  return menu("compare", "Compare", "Compare", [
    menuItem("With an earlier profile…", () => pickBaseline(context)),
    menuItem("With another section of this one", () => context.update(neighbour)),
  ]);
}

function timeOf(source: Source): string | undefined {
  const { lastModified } = [source].flat()[0] as Partial<File>;
  return lastModified
    ? new Date(lastModified).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" })
    : undefined;
}

/** Names the two sides, and holds what can be done with the pair. */
export function renderCompareBar(overview: Overview, context: ViewContext): TemplateResult | typeof nothing {
  const { screen, origin, update } = context;
  const [{ baseline }, { scope, opened: against, refusal }] = [origin, screen];
  if (against.kind !== "pair") return nothing;
  const hasOneName = baseline !== undefined && runStem(baseline.name) === runStem(origin.name);
  const side = (role: string, isOwn: boolean): TemplateResult => {
    const { sections } = isOwn ? overview : (baseline?.overview ?? overview);
    const { partLabels } = context.section;
    const name = partLabels?.[Number(isOwn)] ?? (isOwn ? shownName(origin) : baseline?.name);
    const time = hasOneName ? timeOf(isOwn ? origin.source : baseline.source) : undefined;
    const choose = (index: string): void => update({ [isOwn ? "section" : "against"]: Number(index) });
    const chosen = String(isOwn ? scope.section : against.section);
    return html`<div class="side" role="group" aria-label=${role}>
      <span class="role">${role}</span>
      ${(baseline ?? partLabels) ? html`<strong title=${name}>${name}</strong>` : nothing}
      ${time ? html`<span class="role">${time}</span>` : nothing}
      ${sections.length > 1 ? picker(`${role}: section`, sections, chosen, choose) : nothing}
    </div>`;
  };
  const swap = (): void => update({ swapped: against.swapped ? undefined : true });
  return html`<div class="pair" role="group" aria-label="Comparison">
      <div class="sides">
        ${side("Before", against.swapped === true)}<span aria-hidden="true">→</span
        >${side("After", !against.swapped)}
      </div>
      <div class="controls">
        <button title="Exchange before and after" @click=${swap}>Swap</button>
        <span title="Compare shares of each total, for sampled runs of different length">
          ${checkbox("Shares", against.shares === true, (on) => update({ shares: on || undefined }))}
        </span>
        <button class="quiet" @click=${() => context.compareWith()}>
          ${context.state.step ? "Back to the trend" : "Stop comparing"}
        </button>
      </div>
    </div>
    ${
      refusal
        ? html`<div class="notice error">
            <p role="alert">
              ${refusal} Only “${overview.sections[scope.section]?.text}” of ${origin.name} is shown.
            </p>
          </div>`
        : nothing
    }`;
}
