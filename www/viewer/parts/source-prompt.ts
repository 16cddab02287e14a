// Asks for the files that a listing lacks.
import { html, nothing, type TemplateResult } from "lit";
import { droppedFiles, pickFiles } from "../input/added-files.ts";
import { menu, menuItem } from "./menu.ts";
import type { ViewContext } from "./view-context.ts";

export function renderAddMenu({ addFiles }: ViewContext, id: string): TemplateResult {
  const items = html`${menuItem("Source files or binaries", () => pickFiles(false, addFiles))}
  ${menuItem("A folder", () => pickFiles(true, addFiles))}`;
  return menu(id, "Add", "Add source files or binaries", items);
}

export const renderBinaryButton = ({ addFiles }: ViewContext, style = ""): TemplateResult =>
  html`<button class=${style} @click=${() => pickFiles(false, addFiles)}>Add binary</button>`;

export const renderBinaryPrompt = (context: ViewContext): TemplateResult =>
  html`<div class="prompt">
    <span>Drop the executable or library here to see its instructions. It is read on this device.</span>
    ${renderBinaryButton(context)}
  </div>`;

export function renderSourcePrompt(
  { sources, addFiles }: ViewContext,
  file: string,
): TemplateResult | typeof nothing {
  const { shown, offers, problem, isOfAnotherTime } = sources.provide(file);
  const edited = "This file may have been edited since the run, so the costs may be beside the wrong lines.";
  if (offers.length > 1) {
    const choose = ({ target }: Event): void => sources.choose(file, (target as HTMLSelectElement).value);
    return html`<div class="prompt">
      <span>${offers.length} of your files have this name. ${isOfAnotherTime ? edited : problem}</span>
      <select aria-label="Source file" @change=${choose}>
        <option disabled .selected=${!shown}>Choose one</option>
        ${offers.map((path) => html`<option value=${path} .selected=${path === shown}>${path}</option>`)}
      </select>
    </div>`;
  }
  if (isOfAnotherTime) return html`<div class="prompt" role="note"><span>${edited}</span></div>`;
  if (shown !== undefined) return nothing;
  const text =
    offers.length > 0
      ? "You added a file of this name, but it may be another."
      : `Drop its source file or folder here to see the code. ${problem ?? "It is read on this device."}`;
  const offer = (path: string): TemplateResult =>
    html`<button title=${path} @click=${() => addFiles(sources.accepted(file, path))}>Show ${path}</button>`;
  return html`<div class="prompt">
    <span>${text}</span>
    ${offers.map(offer)}
    <button @click=${() => pickFiles(false, addFiles)}>Add files</button>
    <button @click=${() => pickFiles(true, addFiles)}>Add folder</button>
  </div>`;
}

/** For a drag over a workspace, and a drop on it. The site takes all drops itself, since a file may be a profile. */
export function takeFiles(event: DragEvent, { addFiles, opener }: ViewContext): void {
  if (opener.takesDrops) return;
  event.preventDefault();
  if (event.type === "drop" && event.dataTransfer) void droppedFiles(event.dataTransfer).then(addFiles);
}
