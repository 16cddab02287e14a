import { html, nothing, type TemplateResult } from "lit";
import type { Finding, Link, RouteFrame } from "../../engine/generated/protocol.ts";
import { clearedBy, readState } from "../../engine/state.ts";
import { isPartial } from "./header.ts";
import { renderBinaryButton } from "./source-prompt.ts";
import type { ViewContext } from "./view-context.ts";

export interface FindingsStrip {
  /** Unless the user says otherwise, it is open in the first view and makes room in the others. */
  isOpen?: boolean;
  /** The sentence that stays in sight while it is closed. */
  followed?: string;
  /** By their text, the findings whose route the user has opened or closed. */
  readonly routes: Map<string, boolean>;
}

function sentence({ parts }: Finding): TemplateResult[] {
  return parts.map(({ text, isName, detail }) => {
    if (isName) return html`<code title=${detail ?? nothing}>${text}</code>`;
    return detail ? html`<span class="figure" title=${detail}>${text}</span>` : html`${text}`;
  });
}

function renderRoute(
  route: RouteFrame[],
  follow: (link: Link) => void,
  context: ViewContext,
): TemplateResult {
  const row = ({
    cells: [amount, share, calls, place, name],
    link,
    ...frame
  }: RouteFrame): TemplateResult => {
    const source = link.line && context.sources.line(...link.line);
    // The button is for the keyboard. Its click reaches the row.
    return html`<tr title=${`${frame.function}\n${frame.file ?? ""}`.trim()} @click=${() => follow(link)}>
      ${[amount, share, calls].map((figure) => html`<td>${figure || nothing}</td>`)}
      <td class="line">${place ? html`<button class="link">${place}</button>` : nothing}</td>
      <td class="function">${place ? name : html`<button class="link">${name}</button>`}</td>
      <td class="source">${source ?? nothing}</td>
    </tr>`;
  };
  return html`<table class="route" role="presentation">
    <tbody>
      ${route.map(row)}
    </tbody>
  </table>`;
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
  const follow = (text: string, link: Link): void => {
    if (link.step) return context.update({ view: undefined, selected: undefined, ...readState(link) });
    strip.followed = text;
    if (context.isNarrow) strip.isOpen = undefined;
    const notice = "Findings are about the whole run, so the filters and the time range were cleared.";
    context.update({ ...clearedBy("finding"), ...readState(link) }, notice);
    context.reveal();
  };
  const item = (finding: Finding, index: number): TemplateResult => {
    const { text, route } = finding;
    const target = section.views.find(({ value }) => value === finding.link.view && finding.kind !== "none");
    const label = finding.link.step
      ? finding.link.view
        ? "Show in Source"
        : "Compare"
      : target && `Show in ${target.text}`;
    const link =
      label && html`<button class="link" @click=${() => follow(text, finding.link)}>${label}</button>`;
    const hasRoute = route.length > 1 || route.some(({ line }) => line);
    const isShown = hasRoute && (strip.routes.get(text) ?? (index === 0 && context.isTall));
    const flip = (): void => {
      strip.routes.set(text, !isShown);
      context.redraw();
    };
    const opener = html`<button class="opener" aria-label="Route" aria-expanded=${isShown} @click=${flip}>
      <span class="twisty"></span>
    </button>`;
    const binary =
      finding.kind === "unnamed" && section.takesBinaries ? renderBinaryButton(context, "link") : nothing;
    return html`<li class="kind-${finding.kind}">
      ${hasRoute ? opener : nothing}${sentence(finding)} ${link ?? nothing} ${binary}
      ${isShown ? renderRoute(route, (to) => follow(text, to), context) : nothing}
    </li>`;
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
