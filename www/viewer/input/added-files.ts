// Source files and binaries that the user adds to an open profile, by themselves or in folders.
import { SKIPPED_FOLDERS } from "../../engine/paths.ts";

export interface AddedFile {
  path: string;
  /** Its path below the folder that the user chose, or else its name. */
  below: string;
  read: () => Promise<Blob>;
  /** The file on this device, where the user may go on editing it. */
  open?: () => Promise<File>;
  /** It may have been edited between its time and that of the run. */
  isOfAnotherTime?: boolean;
  /** The same source as it was for the baseline. */
  earlier?: () => Promise<Blob>;
}

export const LARGEST_SOURCE = 16 << 20;

/** A browser refuses to read a file again once it has changed on disk, so the first reading is kept. */
function localFile(path: string, open: () => Promise<File>): AddedFile {
  let kept: Promise<File> | undefined;
  const copy = async (file: File): Promise<File> =>
    file.size > LARGEST_SOURCE ? file : new File([await file.arrayBuffer()], file.name, file);
  return { ...addedFile(path, () => (kept ??= open().then(copy))), open };
}

/** A browser's path starts with the folder that the user chose, if there is one. */
const belowRoot = (path: string): string => path.slice(path.indexOf("/") + 1);

export function addedFile(path: string, read: AddedFile["read"], below = belowRoot(path)): AddedFile {
  return { path, below, read };
}

export const ofFile = (file: File): AddedFile =>
  localFile(file.webkitRelativePath || file.name, () => Promise.resolve(file));

export function pickFiles(isFolder: boolean, onPicked: (files: AddedFile[]) => void): void {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    multiple: true,
    webkitdirectory: isFolder,
  });
  input.onchange = () => onPicked([...(input.files ?? [])].map(ofFile));
  input.click();
}

/** Must be called while the drop event is being handled. */
export async function droppedFiles(transfer: DataTransfer): Promise<AddedFile[]> {
  const pending = [...transfer.items]
    .map((item) => item.webkitGetAsEntry())
    .filter((entry) => entry !== null);
  // A page that was opened from disk may not read entries, so they serve only for folders.
  if (!pending.some((entry) => entry.isDirectory)) return [...transfer.files].map(ofFile);
  const files: AddedFile[] = [];
  for (let entry = pending.pop(); entry; entry = pending.pop()) {
    if (entry.isFile) {
      const file = entry as FileSystemFileEntry;
      files.push(localFile(file.fullPath.slice(1), () => new Promise(file.file.bind(file))));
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
