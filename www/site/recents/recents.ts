import { messageOf } from "../../engine/error.ts";
import type { ViewState } from "../../viewer/state.ts";
import { type Files, titleOf } from "../files.ts";
import { notify } from "../notices.ts";
import * as store from "./store.ts";

const SWITCH_KEY = "proflens.recents.v1";

/** The local profiles that can be opened again. A failure of the store costs a notice and nothing else. */
export class Recents {
  /** Called when the list has changed. */
  onChange = (): void => undefined;
  /** What was opened in this tab, so that Back works for profiles that the store did not take. */
  readonly #opened = new Map<string, Files>();
  /** Keeps the writes in order. */
  #writing: Promise<unknown> = Promise.resolve();
  /** The switch, where the browser will not store it. */
  #unstoredSwitch: boolean | undefined;

  get isOn(): boolean {
    try {
      return this.#unstoredSwitch ?? localStorage.getItem(SWITCH_KEY) !== "off";
    } catch {
      return true;
    }
  }

  /** Switching off also removes what was kept. */
  switchTo(on: boolean): void {
    try {
      if (on) localStorage.removeItem(SWITCH_KEY);
      else localStorage.setItem(SWITCH_KEY, "off");
      this.#unstoredSwitch = undefined;
    } catch {
      this.#unstoredSwitch = on;
    }
    if (on) this.onChange();
    else this.#write("The recent profiles could not be removed.", store.removeAllEntries);
  }

  async list(): Promise<store.Entry[]> {
    return store.listEntries().catch(explained);
  }

  async filesOf(id: string): Promise<Files> {
    const files = this.#opened.get(id) ?? (await store.readFiles(id).catch(explained));
    if (files) return files;
    throw new Error(
      "This address names a local profile that is not kept in this browser. Open the file again. " +
        "To send a view to someone else, use “Copy link”.",
    );
  }

  keep(id: string, files: Files, state: ViewState): void {
    this.#opened.set(id, files);
    if (!this.isOn) return;
    const name = titleOf(files);
    this.#write(`${name} was not kept in recent profiles, so a reload will close it.`, () =>
      store.saveEntry(id, name, files, state),
    );
  }

  keepState(id: string, state: ViewState): void {
    // The address holds the view too, and a store that fails has been reported by `keep`.
    if (this.isOn)
      this.#writing = this.#writing.then(() => store.saveState(id, state)).catch(() => undefined);
  }

  remove(id: string): void {
    this.#opened.delete(id);
    this.#write("The profile could not be removed.", () => store.removeEntry(id));
  }

  /** Resolves once the writes so far have ended. */
  async settled(): Promise<void> {
    await this.#writing;
  }

  #write(failure: string, write: () => Promise<void>): void {
    this.#writing = this.#writing
      .then(write)
      .catch((error: unknown) => notify("recents", `${failure} ${reasonOf(error)}`, { passing: true }))
      .then(() => this.onChange());
  }
}

function reasonOf(error: unknown): string {
  switch (error instanceof DOMException && error.name) {
    case "QuotaExceededError":
      return "The browser's storage is full.";
    case "SecurityError":
    case "InvalidStateError":
      return "The browser does not let this site store anything.";
    case "VersionError":
      return "A newer proflens wrote the list of recent profiles. It is left as it is; update this copy to use it.";
    default:
      return messageOf(error);
  }
}

function explained(error: unknown): never {
  throw new Error(reasonOf(error), { cause: error });
}
