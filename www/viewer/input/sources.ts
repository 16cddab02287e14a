// The user's source files. They are read on this device, and only when a view needs one.
import type { Connection } from "../../engine/connection.ts";
import type { WantedFiles } from "../../engine/generated/protocol.ts";
import { baseName, matchPath, overlap } from "../../engine/paths.ts";
import { isLater } from "../../engine/runs.ts";
import { type AddedFile, LARGEST_SOURCE } from "./added-files.ts";
import type { Origin } from "./requests.ts";

/** What became of one file of the profile. */
export interface Outcome {
  /** The path that is shown for it, and its text once that is read. */
  shown?: string;
  text?: string;
  lines?: string[];
  /** Files that may be it. Several stay on offer after one is chosen. */
  offers: string[];
  problem?: string;
  /** The text may not be that of the run. */
  isOfAnotherTime?: boolean;
}

async function textOf(file: AddedFile): Promise<string> {
  const blob = await file.read();
  if (blob.size > LARGEST_SOURCE) throw new RangeError(file.path);
  return blob.text();
}

export class Sources {
  /** The files that surely are the profile's, by its paths, as of the last `relevant()`. */
  named: AddedFile[] = [];
  readonly #engine: Connection;
  readonly #files: Map<string, AddedFile>;
  readonly #recordedAt: number;
  readonly #onChange: () => void;
  readonly #outcomes = new Map<string, Outcome>();
  /** By the profile's path, which of several files of its name the user wants to see. */
  readonly #chosen = new Map<string, string>();
  /** By a file's name, a sentence on why it was not taken. */
  readonly #refusals = new Map<string, string>();
  #wanted: Promise<WantedFiles> | undefined;

  /** The origin's sources are by path, and outlive the engine. */
  constructor(engine: Connection, { sources, source }: Origin, onChange: () => void) {
    this.#engine = engine;
    this.#files = sources;
    // Pasted text and bytes have no date.
    this.#recordedAt = Math.max(
      ...[source].flat().map((file) => (file as Partial<File>).lastModified || Infinity),
    );
    this.#onChange = onChange;
  }

  get wanted(): Promise<WantedFiles> {
    return (this.#wanted ??= this.#engine.call("wantedFiles"));
  }

  /** The files that have the name of one in the profile. */
  async relevant(): Promise<AddedFile[]> {
    if (this.#files.size === 0) return [];
    const { sources } = await this.wanted;
    const names = new Set(sources.map(([path]) => baseName(path)));
    const files = [...this.#files.values()].filter(({ path }) => names.has(baseName(path)));
    const paths = files.map(({ path }) => path);
    // Now, before the user edits them. Whatever needs one that cannot be read says so.
    await Promise.allSettled(files.filter(({ open }) => open).map((file) => file.read()));
    this.named = sources.flatMap(([wanted]) => {
      const { best, isSure } = matchPath(wanted, paths, sources);
      return isSure ? this.accepted(wanted, best[0] ?? "") : [];
    });
    return files;
  }

  /** Takes those that are source code. A file that is given by itself replaces all of its name. */
  async add(added: readonly AddedFile[]): Promise<void> {
    const paths = added.map(({ below }) => below);
    const refusals = await this.#engine.call("sourceRefusals", paths);
    const files: AddedFile[] = [];
    for (const [index, file] of added.entries()) {
      const reason = refusals[index];
      if (reason) this.#refusals.set(baseName(file.path), `${file.path} is left out: ${reason}.`);
      else if (!(await this.#isEditedCopy(file))) files.push(file);
    }
    const alone = new Set(files.map(({ path }) => path).filter((path) => path === baseName(path)));
    const known = [...this.#files.values()].filter(({ earlier }) => earlier);
    const earlierOf = ({ path }: AddedFile): AddedFile["earlier"] =>
      known.find((other) => overlap(other.path, path).rest === 0)?.earlier;
    for (const path of this.#files.keys()) if (alone.has(baseName(path))) this.#files.delete(path);
    for (const file of files)
      this.#files.set(file.path, { ...file, earlier: file.earlier ?? earlierOf(file) });
    this.#outcomes.clear();
    this.#onChange();
  }

  async #isOfAnotherTime(file: AddedFile): Promise<boolean> {
    const { lastModified = 0 } = (await file.read().catch(() => ({}))) as Partial<File>;
    return file.isOfAnotherTime || isLater(lastModified, this.#recordedAt);
  }

  /** A folder that is added again must not replace the copies from the time of the run. */
  async #isEditedCopy(file: AddedFile): Promise<boolean> {
    const known = file.path === baseName(file.path) ? undefined : this.#files.get(file.path);
    return !!known && !(await this.#isOfAnotherTime(known)) && this.#isOfAnotherTime(file);
  }

  /** The baseline has changed. */
  dropEarlier(): void {
    for (const file of this.#files.values()) file.earlier = undefined;
    this.#outcomes.clear();
  }

  /** One of the offers, under the path that makes it a sure match. */
  accepted(wanted: string, offer: string): AddedFile[] {
    const file = this.#files.get(offer);
    return file ? [{ ...file, path: wanted }] : [];
  }

  choose(wanted: string, offer: string): void {
    this.#chosen.set(wanted, offer);
    this.#outcomes.delete(wanted);
    this.provide(wanted);
  }

  /** Sends the engine the file that surely is this one of the profile's. The outcome fills in later. */
  provide(wanted: string): Outcome {
    const known = this.#outcomes.get(wanted);
    if (known) return known;
    const outcome: Outcome = { offers: [], problem: this.#refusals.get(baseName(wanted)) };
    this.#outcomes.set(wanted, outcome);
    if (this.#files.size === 0) return outcome;
    outcome.shown = "";
    void this.#send(wanted, outcome)
      .catch(() => {
        outcome.problem = `${outcome.shown} could not be read, or is over 16 MiB.`;
        outcome.shown = undefined;
      })
      .then(this.#onChange);
    return outcome;
  }

  /** The text of a line, once its file is read. */
  line(wanted: string, number: number): string | undefined {
    const outcome = this.provide(wanted);
    if (outcome.offers.length > 0) return undefined;
    return (outcome.lines ??= outcome.text?.split("\n"))?.[number - 1]?.trim();
  }

  async #send(wanted: string, outcome: Outcome): Promise<void> {
    const { best, isSure } = matchPath(wanted, [...this.#files.keys()], (await this.wanted).sources);
    const file = this.#files.get(best.find((path) => isSure || path === this.#chosen.get(wanted)) ?? "");
    Object.assign(outcome, { shown: file?.path, offers: isSure ? [] : best });
    if (best.length === 0) outcome.problem ??= "None of the files you added has this name.";
    outcome.text = file && (await textOf(file));
    outcome.isOfAnotherTime = file && (await this.#isOfAnotherTime(file));
    const earlier = outcome.isOfAnotherTime
      ? undefined
      : await file?.earlier?.().then(
          (old) => old.text(),
          () => undefined,
        );
    // Without folders, the profile has put the lines of all these files under one name.
    const others = file && wanted === baseName(wanted) ? best.filter((path) => path !== file.path) : [];
    const namesakes = await Promise.all(others.flatMap((path) => this.#files.get(path) ?? []).map(textOf));
    await this.#engine.call("setSource", { file: wanted, text: outcome.text, earlier, namesakes });
  }
}
