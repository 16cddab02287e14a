import { html, nothing, type TemplateResult } from "lit";
import type { Warning } from "../../engine/generated/protocol.ts";
import type { Origin } from "../input/requests.ts";
import { downloadWarnings } from "../input/lost-members.ts";
import { closeButton, picker } from "./controls.ts";

export interface Loading {
  readonly name: string;
  readonly controller: AbortController;
  /** From 0 to 1, once it is known. */
  share?: number;
}

export function renderLoading({ name, controller, share }: Loading): TemplateResult {
  return html`<div class="loading">
    <div class="card">
      <p role="status">Reading ${name}</p>
      <progress aria-label="Progress" value=${share ?? nothing}></progress>
      <button @click=${() => controller.abort()}>Cancel</button>
    </div>
  </div>`;
}

/** The page's own children, which stand in for the profile until it is painted. */
export function renderFallback(loading: Loading | undefined, invites: boolean): TemplateResult {
  // The viewer starts loading on the focus or a click, wherever they are.
  return html`<div class="fallback">
    <slot></slot>
    ${invites ? html`<button class="invitation">Explore</button>` : nothing}
    ${loading ? html`<progress aria-label="Reading ${loading.name}" value=${loading.share ?? nothing}></progress>` : nothing}
  </div>`;
}

/** A way to open a refused file again, as a format of the user's choice. */
export interface Retry {
  formats: readonly [string, string][];
  run(format: string): void;
}

function renderRetry(retry: Retry): TemplateResult {
  const choices = [["", "Choose a format"] as const, ...retry.formats].map(([value, text]) => ({
    value,
    text,
  }));
  return picker("Try as", choices, "", (format) => retry.run(format));
}

export interface Failure {
  message: string;
  retry?: Retry;
  /** Downloads it once more. */
  again?: () => void;
}

export function renderError({ message, retry, again }: Failure, dismiss: () => void): TemplateResult {
  return html`<div class="notice error">
    <p role="alert">${message}</p>
    ${retry ? renderRetry(retry) : again ? html`<button @click=${again}>Try again</button>` : nothing}
    ${closeButton("Dismiss", dismiss)}
  </div>`;
}

export function renderWarnings(
  warnings: readonly Warning[],
  { source, baseline }: Origin,
): TemplateResult | typeof nothing {
  const textOf = ({ line, message }: Warning): string => (line ? `Line ${line}: ${message}` : message);
  const others = baseline?.overview.warnings.map((warning) => `${baseline.name}: ${textOf(warning)}`) ?? [];
  const [first, ...rest] = [
    ...downloadWarnings([source, baseline?.source ?? []]),
    ...warnings.map(textOf),
    ...others,
  ];
  if (first === undefined) return nothing;
  const lead = html`<strong>Warning:</strong> ${first}`;
  return html`<div class="notice warning" role="status">
    ${
      rest.length === 0
        ? html`<p>${lead}</p>`
        : html`<details>
            <summary>${lead} <span class="more">and ${rest.length} more</span></summary>
            <ul tabindex="0">
              ${rest.map((text) => html`<li>${text}</li>`)}
            </ul>
          </details>`
    }
  </div>`;
}
