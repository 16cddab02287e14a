import { messageOf } from "../engine/error.ts";
import { droppedFiles, ofFile } from "../viewer/input/added-files.ts";
import type { ProflensViewer } from "../viewer/viewer.ts";
import { find, targetsTextField } from "./common/dom.ts";
import type { Navigation } from "./navigation.ts";

/** Without a date, so that the same text is the same profile. */
const pasted = (text: string): File => new File([text], "Pasted text", { lastModified: 0 });

interface LaunchQueue {
  setConsumer(consumer: (launch: { files: FileSystemFileHandle[] }) => void): void;
}

export function acceptChosenFiles(navigation: Navigation): void {
  const input = find("#files", HTMLInputElement);
  for (const button of document.querySelectorAll('[data-action="choose"]')) {
    button.addEventListener("click", () => input.click());
  }
  input.addEventListener("change", () => {
    openFiles(navigation, [...(input.files ?? [])]);
    // Otherwise choosing the same file again, after recording it anew, would fire no event.
    input.value = "";
  });
}

export function acceptDrops(navigation: Navigation): void {
  const cover = find("#drop-cover", HTMLElement);
  const carriesFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  // A cover would hide the listing that asks for the files.
  const isOverOwnTarget = (event: DragEvent): boolean =>
    event
      .composedPath()
      .some((target) => target instanceof Element && target.hasAttribute("data-accepts-drops"));
  // Moving between two elements enters the second before it leaves the first.
  let entered: EventTarget | undefined;

  window.addEventListener("dragenter", (event) => {
    if (!carriesFiles(event)) return;
    entered = event.composedPath()[0];
    cover.hidden = isOverOwnTarget(event);
  });
  window.addEventListener("dragleave", (event) => {
    if (event.composedPath()[0] === entered || !event.relatedTarget) cover.hidden = true;
  });
  window.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    cover.hidden = isOverOwnTarget(event);
  });
  window.addEventListener("drop", (event) => {
    cover.hidden = true;
    if (event.defaultPrevented || !event.dataTransfer || !carriesFiles(event)) return;
    event.preventDefault();
    closeDialogs();
    void droppedFiles(event.dataTransfer).then((files) => navigation.receive(files));
  });
}

export function acceptPastes(navigation: Navigation): void {
  document.addEventListener("paste", (event) => {
    const files = [...(event.clipboardData?.files ?? [])];
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (targetsTextField(event) || (files.length === 0 && text === "")) return;
    event.preventDefault();
    closeDialogs();
    openFiles(navigation, files.length > 0 ? files : [pasted(text)]);
  });

  const box = find("#paste-text", HTMLTextAreaElement);
  find("#paste", HTMLElement).addEventListener("click", () => {
    find("#paste-dialog", HTMLDialogElement).showModal();
    // The last text is kept, to be corrected if it failed, and the next paste replaces it.
    box.select();
  });
  find("#paste-cancel", HTMLElement).addEventListener("click", closeDialogs);
  find("#paste-form", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    closeDialogs();
    openFiles(navigation, [pasted(box.value)]);
  });
}

/** The viewer's shortcuts work wherever the focus is on its screen. */
export function acceptShortcuts(viewer: ProflensViewer, navigation: Navigation): void {
  document.addEventListener("keydown", (event) => {
    const isElsewhere = event.target !== viewer && !document.querySelector("dialog[open]");
    if (isElsewhere && navigation.isViewing) viewer.pressKey(event);
  });
}

function closeDialogs(): void {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** Opens the files that the system hands to the installed app. */
export function acceptLaunches(navigation: Navigation): void {
  const { launchQueue } = window as { launchQueue?: LaunchQueue };
  launchQueue?.setConsumer(({ files }) => {
    // Reloading repeats the launch, but by then the address holds the profile and its view.
    if (location.hash !== "" && wasReloaded()) return;
    Promise.all(files.map((handle) => handle.getFile())).then(
      (opened) => openFiles(navigation, opened),
      (error: unknown) => navigation.showStart(`The file could not be read. ${messageOf(error)}`),
    );
  });
}

function wasReloaded(): boolean {
  const [entry] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return entry?.type === "reload";
}

function openFiles(navigation: Navigation, files: File[]): void {
  if (files.length > 0) void navigation.receive(files.map(ofFile));
}
