import { find, targetsTextField } from "./dom.ts";
import type { Screens } from "./screens.ts";

const PASTED = "Pasted text";

export function acceptChosenFiles(screens: Screens): void {
  const input = find("#files", HTMLInputElement);
  for (const button of document.querySelectorAll('[data-action="choose"]')) {
    button.addEventListener("click", () => input.click());
  }
  input.addEventListener("change", () => {
    openFiles(screens, [...(input.files ?? [])]);
    // Otherwise choosing the same file again, after recording it anew, would fire no event.
    input.value = "";
  });
}

export function acceptDrops(screens: Screens): void {
  const cover = find("#drop-cover", HTMLElement);
  const carriesFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  // Moving between two elements enters the second before it leaves the first.
  let entered: EventTarget | undefined;

  window.addEventListener("dragenter", (event) => {
    if (!carriesFiles(event)) return;
    entered = event.composedPath()[0];
    cover.hidden = false;
  });
  window.addEventListener("dragleave", (event) => {
    if (event.composedPath()[0] === entered || !event.relatedTarget) cover.hidden = true;
  });
  window.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    cover.hidden = false;
  });
  window.addEventListener("drop", (event) => {
    cover.hidden = true;
    if (!event.dataTransfer || !carriesFiles(event)) return;
    event.preventDefault();
    closePasteBox();
    const folder = [...event.dataTransfer.items]
      .map((item) => item.webkitGetAsEntry())
      .find((entry) => entry?.isDirectory);
    if (folder) screens.showStart(`${folder.name} is a folder. Drop the profile files that are inside it.`);
    else openFiles(screens, [...event.dataTransfer.files]);
  });
}

export function acceptPastes(screens: Screens): void {
  document.addEventListener("paste", (event) => {
    const files = [...(event.clipboardData?.files ?? [])];
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (targetsTextField(event) || (files.length === 0 && text === "")) return;
    event.preventDefault();
    closePasteBox();
    if (files.length > 0) openFiles(screens, files);
    else void screens.open(text, PASTED);
  });

  const box = find("#paste-text", HTMLTextAreaElement);
  find("#paste", HTMLElement).addEventListener("click", () => {
    find("#paste-dialog", HTMLDialogElement).showModal();
    // The last text is kept, to be corrected if it failed, and the next paste replaces it.
    box.select();
  });
  find("#paste-cancel", HTMLElement).addEventListener("click", closePasteBox);
  find("#paste-form", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    closePasteBox();
    void screens.open(box.value, PASTED);
  });
}

function closePasteBox(): void {
  find("#paste-dialog", HTMLDialogElement).close();
}

function openFiles(screens: Screens, files: File[]): void {
  // A drop lists its files in no particular order.
  const [first, ...others] = files.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  if (!first) return;
  if (others.length === 0) void screens.open(first, first.name);
  else void screens.open(files, `${first.name} and ${others.length} more`);
}
