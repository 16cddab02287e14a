import { messageOf } from "../engine/error.ts";
import { readState } from "../engine/state.ts";
import { find, fromTemplate, targetsTextField } from "./common/dom.ts";
import { describeSize, totalSize } from "./common/files.ts";
import type { Navigation } from "./navigation.ts";
import type { Recents } from "./recents/recents.ts";
import { type Entry, isReadable } from "./recents/store.ts";

/** Lists the recent profiles on the start screen, with the switch for keeping them. */
export function offerRecents(recents: Recents, navigation: Navigation): void {
  const list = find("#recent-list", HTMLElement);
  const note = find("#recent-note", HTMLElement);
  const toggle = find("#recent-switch", HTMLElement);
  let listed = "";

  const rowOf = (entry: Entry): HTMLElement => {
    const row = fromTemplate("#recent-template");
    const open = find(".recent-open", HTMLButtonElement, row);
    const remove = find(".recent-remove", HTMLElement, row);
    const name = typeof entry.name === "string" ? entry.name : "Profile";
    find(".recent-name", HTMLElement, row).textContent = open.title = name;
    find(".recent-facts", HTMLElement, row).textContent = factsOf(entry);
    open.disabled = !isReadable(entry);
    open.addEventListener("click", () => {
      navigation.go({ location: { kind: "recent", values: [entry.id] }, state: readState(entry.state) });
    });
    remove.setAttribute("aria-label", `Remove ${name}`);
    remove.addEventListener("click", ({ detail }) => {
      // The second click of a double click would land on the row that has moved up.
      if (detail > 1) return;
      const neighbour = row.nextElementSibling ?? row.previousElementSibling;
      (
        neighbour?.querySelector<HTMLElement>("button:enabled") ??
        find('.start [data-action="choose"]', HTMLElement)
      ).focus({ preventScroll: true });
      recents.remove(entry.id);
    });
    row.dataset.id = entry.id;
    return row;
  };

  const refresh = async (): Promise<void> => {
    if (document.body.dataset.screen !== "start") return;
    let entries: Entry[] = [];
    let problem = "";
    try {
      await recents.settled();
      if (recents.isOn) entries = await recents.list();
    } catch (error) {
      problem = `Recent profiles are not available. ${messageOf(error)}`;
    }
    // Replacing the rows needlessly would take the focus from them, or lose a click.
    if (listed !== JSON.stringify(entries)) {
      const focused = list.querySelector<HTMLElement>("li:focus-within")?.dataset.id;
      const rows = entries.map(rowOf);
      list.replaceChildren(...rows);
      rows
        .find((row) => row.dataset.id === focused)
        ?.querySelector("button")
        ?.focus({ preventScroll: true });
    }
    listed = JSON.stringify(entries);
    find("#recent-title", HTMLElement).hidden = list.hidden = entries.length === 0;
    note.textContent =
      problem ||
      (recents.isOn ? "Recent profiles are kept in this browser." : "Recent profiles are not kept.");
    toggle.hidden = problem !== "";
    toggle.textContent = !recents.isOn ? "Turn on" : entries.length ? "Remove all and turn off" : "Turn off";
  };

  toggle.addEventListener("click", () => recents.switchTo(!recents.isOn));
  document.addEventListener("keydown", (event) => {
    const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey) && !targetsTextField(event);
    if (isUndo && document.body.dataset.screen === "start") recents.undo();
  });
  recents.onChange = () => void refresh();
  new MutationObserver(recents.onChange).observe(document.body, { attributeFilter: ["data-screen"] });
  // Another tab may have changed the list.
  window.addEventListener("focus", recents.onChange);
  void refresh();
}

function factsOf(entry: Entry): string {
  if (!isReadable(entry)) return "Needs a newer proflens";
  const when = new Date(entry.opened).toLocaleString(undefined, {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
  return `${describeSize(totalSize(entry.files))} · ${when}`;
}
