// The user's source files. They are read on this device, and only when a view needs one.
import type { Connection } from "../../engine/connection.ts";

export interface SourceFile {
  path: string;
  read(): Promise<Blob>;
}

const LARGEST_SOURCE = 16 << 20;
const SKIPPED_FOLDERS = new Set([".git", ".hg", "node_modules"]);

const partsOf = (path: string): string[] =>
  path
    .split(/[\\/]/)
    .filter((part) => part !== "." && part !== "")
    .reverse();

/** The files whose paths share the longest ending with `wanted`; more than one if that cannot decide. */
export function matchBySuffix<T extends { path: string }>(wanted: string, files: readonly T[]): T[] {
  const target = partsOf(wanted);
  const shared = ({ path }: T): number => {
    const parts = partsOf(path);
    const differing = target.findIndex((part, index) => part !== parts[index]);
    return differing < 0 ? target.length : differing;
  };
  const named = files.filter(({ path }) => path.endsWith(target[0] ?? "/"));
  const best = named.reduce((most, file) => Math.max(most, shared(file)), 1);
  return named.filter((file) => shared(file) === best);
}

export class Sources {
  readonly #engine: Connection;
  readonly #onChange: () => void;
  readonly #files = new Map<string, SourceFile>();
  /** For each file of the profile that was asked for: what became of it. */
  readonly #outcomes = new Map<string, { isShown: boolean; text: string }>();

  constructor(engine: Connection, onChange: () => void) {
    this.#engine = engine;
    this.#onChange = onChange;
  }

  add(files: readonly SourceFile[]): void {
    for (const file of files) this.#files.set(file.path, file);
    this.#outcomes.clear();
    this.#onChange();
  }

  /** Sends the engine the best match for a file of the profile, and says how that went. */
  provide(wanted: string): { isShown: boolean; text: string } {
    const known = this.#outcomes.get(wanted);
    if (known) return known;
    const [file, ...others] = matchBySuffix(wanted, [...this.#files.values()]);
    const outcome = {
      isShown: false,
      text: "Drop its source file or folder here to see the code. It is read on this device.",
    };
    this.#outcomes.set(wanted, outcome);
    if (!file) {
      if (this.#files.size > 0) outcome.text = "None of the files you added has this name. Drop it here.";
    } else if (others[0]) {
      outcome.text = `${file.path} and ${others[0].path} match equally well. Drop the right file here by itself.`;
    } else {
      Object.assign(outcome, { isShown: true, text: `Showing ${file.path}` });
      this.#send(wanted, file).catch(() => {
        Object.assign(outcome, {
          isShown: false,
          text: `${file.path} could not be read, or is over 16 MiB.`,
        });
        this.#onChange();
      });
    }
    return outcome;
  }

  async #send(wanted: string, file: SourceFile): Promise<void> {
    const blob = await file.read();
    if (blob.size > LARGEST_SOURCE) throw new RangeError(file.path);
    await this.#engine.call("addSource", wanted, await blob.text());
    this.#onChange();
  }

  /** A file that is given by itself settles a tie between files of its name. */
  replaceNamesakes(files: readonly SourceFile[]): void {
    const alone = new Set(files.map(({ path }) => path).filter((path) => !path.includes("/")));
    for (const path of this.#files.keys()) if (alone.has(partsOf(path)[0] ?? "")) this.#files.delete(path);
    this.add(files);
  }
}

const ofFile = (file: File): SourceFile => ({
  path: file.webkitRelativePath || file.name,
  read: () => Promise.resolve(file),
});

export function pickSources(isFolder: boolean, onPicked: (files: SourceFile[]) => void): void {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    multiple: true,
    webkitdirectory: isFolder,
  });
  input.onchange = () => onPicked([...(input.files ?? [])].map(ofFile));
  input.click();
}

/** Must be called while the drop event is being handled. */
export async function droppedSources(transfer: DataTransfer): Promise<SourceFile[]> {
  const pending = [...transfer.items]
    .map((item) => item.webkitGetAsEntry())
    .filter((entry) => entry !== null);
  if (pending.length === 0) return [...transfer.files].map(ofFile);
  const files: SourceFile[] = [];
  for (let entry = pending.pop(); entry; entry = pending.pop()) {
    if (entry.isFile) {
      const file = entry as FileSystemFileEntry;
      files.push({
        path: file.fullPath.slice(1),
        read: () => new Promise((resolve, reject) => file.file(resolve, reject)),
      });
    } else if (!SKIPPED_FOLDERS.has(entry.name)) {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      // A folder is listed in batches, until an empty one.
      const next = (): Promise<FileSystemEntry[]> =>
        new Promise((resolve) => reader.readEntries(resolve, () => resolve([])));
      for (let batch = await next(); batch.length > 0; batch = await next()) pending.push(...batch);
    }
  }
  return files;
}
