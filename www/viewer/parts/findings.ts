import { html, nothing, type TemplateResult } from "lit";
import type { Finding } from "../../engine/generated/protocol.ts";
import { clearedBy, readState } from "../../engine/state.ts";
import { isPartial } from "./header.ts";
import { renderBinaryButton } from "./source-prompt.ts";
import type { ViewContext } from "./view-context.ts";

export interface FindingsStrip {
  /** Unless the user says otherwise, it is open in the first view and makes room in the others. */
  isOpen?: boolean;
  /** The sentence that stays in sight while it is closed. */
  followed?: string;
}

function sentence({ parts }: Finding): TemplateResult[] {
  return parts.map(({ text, isName, detail }) => {
    if (isName) return html`<code title=${detail ?? nothing}>${text}</code>`;
    return detail ? html`<span class="figure" title=${detail}>${text}</span>` : html`${text}`;
  });
}

export function renderFindings(
  findings: readonly Finding[] | undefined,
  strip: FindingsStrip,
  context: ViewContext,
): TemplateResult {
  const { section, screen } = context;
  const isOpen =
    strip.isOpen ??
    (!context.isNarrow && (screen.view === section.views[0]?.value || screen.opened.kind === "series"));
  const follow = ({ text, link }: Finding): void => {
    strip.followed = text;
    if (context.isNarrow) strip.isOpen = undefined;
    const notice = "Findings are about the whole run, so the filters and the time range were cleared.";
    context.update({ ...clearedBy("finding"), ...readState(link) }, notice);
    context.reveal();
  };
  const item = (finding: Finding): TemplateResult => {
    const target = section.views.find(({ value }) => value === finding.link.view && finding.kind !== "none");
    const { step } = finding.link;
    const link = step
      ? html`<button
          class="link"
          @click=${() => context.update({ view: undefined, selected: undefined, step })}
        >
          Compare
        </button>`
      : target && html`<button class="link" @click=${() => follow(finding)}>Show in ${target.text}</button>`;
    const binary =
      finding.kind === "unnamed" && section.takesBinaries ? renderBinaryButton(context, "link") : nothing;
    return html`<li class="kind-${finding.kind}">${sentence(finding)} ${link ?? nothing} ${binary}</li>`;
  };
  const toggle = (event: Event): void => {
    event.preventDefault();
    strip.isOpen = !isOpen;
    context.redraw();
  };
  const lead = findings?.find(({ text }) => text === strip.followed) ?? findings?.[0];
  return html`<details class="findings" .open=${isOpen}>
    <summary @click=${toggle}>
      <strong>Findings${isPartial(context) ? html`<small>whole run</small>` : nothing}</strong
      ><span>${findings ? (isOpen || !lead ? "" : sentence(lead)) : "Looking…"}</span>
    </summary>
    <ul>
      ${findings?.map(item)}
    </ul>
  </details>`;
}
