import { messageOf } from "../../engine/error.ts";
import { overlap } from "../../engine/paths.ts";
import { isLater, runStem } from "../../engine/runs.ts";
import type { ViewState } from "../../engine/state.ts";
import type { AddedFile } from "../../viewer/input/added-files.ts";
import { allOf, type Files, identify, titleOf, totalSize } from "../common/files.ts";
import { dismiss, notify } from "../common/notices.ts";
import { readSetting, writeSetting } from "../common/settings.ts";
import { haveSameBytes } from "./bytes.ts";
import { copyToMemory, standIn } from "./copies.ts";
import { readIndex, removeIndexes, saveIndex, type Slot } from "./index-store.ts";
import { keepSources, keptSources, removeSources } from "./sources.ts";
import * as store from "./store.ts";

const SWITCH_KEY = "proflens.recents.v1";
/** A file that the user chose does not wait longer for a store that is busy. */
const LOOKUP_MS = 2000;

interface Removal {
  text: string;
  restorers: (() => unknown)[];
}

/** The local profiles that can be opened again. A failure of the store costs a notice and nothing else. */
export class Recents {
  /** Called when the list has changed. */
  onChange = (): void => undefined;
  /** What was opened in this tab, so that Back works for profiles that the store did not take. */
  readonly #opened = new Map<string, Files>();
  /** Files that are known to have the very bytes of an entry. An id alone does not prove that. */
  readonly #proven = new WeakMap<File[], string>();
  readonly #removals: Removal[] = [];
  #listed: store.Entry[] | undefined;
  /** Keeps the writes in order. */
  #writing: Promise<unknown> = Promise.resolve();
  /** The switch, where the browser will not store it. */
  #unstoredSwitch: boolean | undefined;

  get isOn(): boolean {
    return this.#unstoredSwitch ?? readSetting(SWITCH_KEY) !== "off";
  }

  /** Switching off also removes what was kept. */
  switchTo(on: boolean): void {
    const isStored = writeSetting(SWITCH_KEY, on ? null : "off");
    this.#unstoredSwitch = isStored ? undefined : on;
    if (on) return this.onChange();
    const count = this.#listed?.length ?? 0;
    this.#write("The recent profiles could not be removed.", async () => {
      const restorers = [await store.removeEntries(), await removeSources(), () => this.switchTo(true)];
      if (count > 0) this.#offerUndo("All recent profiles were removed.", restorers);
    });
  }

  #offerUndo(text: string, restorers: Removal["restorers"]): void {
    this.#removals.push({ text, restorers });
    notify("removal", `${text} Ctrl+Z undoes that.`, {
      action: { label: "Undo", run: () => this.undo() },
      passing: true,
    });
  }

  /** Puts back what was removed last, and offers the removal before it. */
  undo(): void {
    const [last, earlier] = [this.#removals.pop(), this.#removals.pop()];
    if (!last) return;
    dismiss("removal");
    if (earlier) this.#offerUndo(earlier.text, earlier.restorers);
    this.#write("The removal could not be undone.", async () => {
      for (const restore of last.restorers) await restore();
    });
  }

  /** The id of an entry with these very files, which may have come with another date, or else a new one. */
  async idOf(files: Files): Promise<string> {
    const id = await identify(files);
    const findTwin = async (): Promise<string> => {
      const isAlike = (entry: store.Entry): boolean =>
        entry.name === titleOf(files) && totalSize(entry.files) === totalSize(allOf(files));
      const alike = this.isOn ? (await this.list()).filter(store.isReadable).filter(isAlike) : [];
      if (alike.some((entry) => entry.id === id)) return id;
      for (const entry of alike) if (await this.#hasSameBytes(entry.id, files)) return entry.id;
      return id;
    };
    return Promise.race([
      findTwin().catch(() => id),
      new Promise<string>((resolve) => setTimeout(resolve, LOOKUP_MS, id)),
    ]);
  }

  /** The other profiles of this name but for a process id at its end, the latest first. */
  async *namesakes(id: string, { name }: File): AsyncGenerator<File> {
    const opened = [...this.#opened].reverse().map(([other, { files }]) => ({ id: other, files }));
    const listed = (this.isOn ? (this.#listed ?? []) : [])
      .filter((entry) => store.isReadable(entry) && !this.#opened.has(entry.id))
      .map((entry) => ({ id: entry.id, files: entry.files.filter(({ role }) => role === store.PROFILE) }));
    for (const { id: other, files } of [...opened, ...listed]) {
      if (other !== id && files.length === 1 && runStem(files[0]?.name ?? "") === runStem(name))
        yield* (await this.filesOf(other)).files;
    }
  }

  /** Whether it would open again after a reload. */
  isKept(id: string, { files }: Files): boolean {
    return this.isOn && this.#proven.get(files) === id && this.#opened.has(id);
  }

  async list(): Promise<store.Entry[]> {
    return (this.#listed = await store.listEntries().catch(explained));
  }

  /** A guess that takes no time, so that a new file need not wait for the store. */
  mayHold(files: Files): boolean {
    const isNamesake = ({ name }: store.Entry): boolean => name === titleOf(files);
    return this.#proven.has(files.files) || (this.#listed?.some(isNamesake) ?? true);
  }

  async filesOf(id: string): Promise<Files> {
    const opened = this.#opened.get(id);
    if (opened) return opened;
    const files = await store.readFiles(id).catch(explained);
    if (files) {
      this.#proven.set(files.files, id);
      this.#opened.set(id, files);
      standIn(files, files);
      return files;
    }
    throw new Error(
      "This address names a local profile that is not kept in this browser. Open the file again. " +
        "To send a view to someone else, use “Copy link”.",
    );
  }

  keep(id: string, files: Files, state: ViewState): void {
    this.#opened.delete(id);
    this.#opened.set(id, files);
    const copying = copyToMemory(files);
    if (!this.isOn) return;
    const name = titleOf(files);
    this.#write(`${name} was not kept in recent profiles, so a reload will close it.`, async () => {
      await copying;
      const isChanged = !(await this.#hasSameBytes(id, files));
      const save = (): Promise<void> => store.saveEntry(id, name, files, state, isChanged);
      await save().catch(async (error: unknown) => {
        // An original goes before any index.
        if (!isFull(error) || !(await removeIndexes())) throw error;
        await save();
      });
      this.#proven.set(files.files, id);
      const stored = await store.readFiles(id).catch(() => undefined);
      if (stored) standIn(stored, files);
    });
  }

  async #hasSameBytes(id: string, files: Files, signal?: AbortSignal): Promise<boolean> {
    if (this.#proven.get(files.files) === id) return true;
    const kept = await store.readFiles(id).catch(() => undefined);
    if (!kept || !(await haveSameBytes(kept, files, signal))) return false;
    this.#proven.set(files.files, id);
    return true;
  }

  /** Gives undefined unless the slot holds an index of these very files. */
  async indexOf(slot: Slot, files: Files, signal?: AbortSignal): Promise<Blob | undefined> {
    if (!this.isOn) return undefined;
    const lookups = [readIndex(slot).catch(() => undefined)];
    if (this.#proven.get(files.files) !== slot.id)
      lookups.push(new Promise((resolve) => setTimeout(resolve, LOOKUP_MS, undefined)));
    const index = await Promise.race(lookups);
    return index && (await this.#hasSameBytes(slot.id, files, signal)) ? index : undefined;
  }

  /** A failure is no news to the user: the profile will be parsed again. */
  keepIndex(slot: Slot, files: Files, index: Blob): void {
    this.#writing = this.#writing
      .then(() => (this.#proven.get(files.files) === slot.id ? saveIndex(slot, index) : undefined))
      .catch(() => undefined);
  }

  keepSources(profile: File[], added: AddedFile[]): void {
    const failure = "The source files were not kept, so a reload will close them.";
    if (this.isOn) this.#write(failure, () => keepSources(profile, added));
  }

  /** Each with the baseline's copy of it. A source that only the baseline has stands in for the profile's own. */
  async sourcesOf(profile: File[], baseline: File[]): Promise<AddedFile[]> {
    await this.#writing;
    const kept = async (files: File[]): Promise<AddedFile[]> =>
      this.isOn && files.length > 0 ? keptSources(files).catch(() => []) : [];
    const [own, old] = await Promise.all([kept(profile), kept(baseline)]);
    const edited: AddedFile[] = [];
    for (const file of old) {
      const { lastModified = 0 } = (await file.read()) as Partial<File>;
      if (isLater(lastModified, baseline[0]?.lastModified || Infinity)) edited.push(file);
    }
    const twinOf = ({ path }: AddedFile, among: AddedFile[]): AddedFile | undefined =>
      among.find((other) => overlap(other.path, path).rest === 0);
    const paired = (file: AddedFile): AddedFile => ({
      ...file,
      earlier: twinOf(
        file,
        old.filter((other) => !edited.includes(other)),
      )?.read,
    });
    const lacking = old
      .filter((file) => !twinOf(file, own))
      .map((file) => ({ ...file, isOfAnotherTime: true }));
    return [...own, ...lacking].map(paired);
  }

  keepState(id: string, state: ViewState): void {
    // The address holds the view too, and a store that fails has been reported by `keep`.
    if (this.isOn)
      this.#writing = this.#writing.then(() => store.saveState(id, state)).catch(() => undefined);
  }

  remove(id: string): void {
    this.#opened.delete(id);
    const { name = "The profile", files = [] } = this.#listed?.find((entry) => entry.id === id) ?? {};
    this.#write("The profile could not be removed.", async () => {
      const own = files.filter(({ role }) => role === store.PROFILE);
      this.#offerUndo(`${name} was removed.`, [await store.removeEntries(id), await removeSources(own)]);
    });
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

const isFull = (error: unknown): boolean =>
  error instanceof DOMException && error.name === "QuotaExceededError";

function reasonOf(error: unknown): string {
  switch (error instanceof DOMException && error.name) {
    case "QuotaExceededError":
      return "The browser's storage is full.";
    case "SecurityError":
    case "InvalidStateError":
      return "The browser does not let this site store anything.";
    case "UnknownError":
      return "The browser would not store the file. Safari's private windows store none.";
    case "VersionError":
      return "A newer proflens wrote the list of recent profiles. It is left as it is; update this copy to use it.";
    default:
      return messageOf(error);
  }
}

function explained(error: unknown): never {
  throw new Error(reasonOf(error), { cause: error });
}
