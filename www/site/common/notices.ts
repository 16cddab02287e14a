import { find, fromTemplate } from "./dom.ts";

type Topic = "arrival" | "download" | "link" | "recents" | "related" | "removal" | "rerun" | "update";

interface Options {
  action?: { label: string; run: () => void };
  /** Whether it goes away by itself. */
  passing?: boolean;
}

const PASSING_MS = 12_000;

/** Shows a message in a corner, over either screen, in place of the last one on its topic. */
export function notify(topic: Topic, text: string, { action, passing }: Options = {}): HTMLElement {
  dismiss(topic);
  const notice = fromTemplate("#notice-template");
  notice.dataset.topic = topic;
  const message = find("p", HTMLElement, notice);
  message.textContent = text;
  const button = find(".notice-action", HTMLElement, notice);
  button.hidden = !action;
  button.textContent = action?.label ?? "";
  button.addEventListener("click", () => action?.run());
  find(".notice-close", HTMLElement, notice).addEventListener("click", () => notice.remove());
  if (passing) setTimeout(() => notice.remove(), PASSING_MS);
  find("#notices", HTMLElement).append(notice);
  return message;
}

export function dismiss(topic: Topic): void {
  document.querySelector(`#notices [data-topic="${topic}"]`)?.remove();
}
