import { html, type TemplateResult } from "lit";
import { droppedSources, pickSources, type SourceFile } from "../input/sources.ts";
import type { ViewContext } from "./view-context.ts";

export function renderSourcePrompt({ sources }: ViewContext, file: string): TemplateResult {
  const add = (files: SourceFile[]): void => sources.replaceNamesakes(files);
  const { isShown, text } = sources.provide(file);
  return html`<div class="prompt ${isShown ? "" : "wanting"}">
    <span>${text}</span>
    <button @click=${() => pickSources(false, add)}>Add files</button>
    <button @click=${() => pickSources(true, add)}>Add folder</button>
  </div>`;
}

/** For a drag over a listing, and a drop on it. */
export function takeSources(event: DragEvent, { sources }: ViewContext): void {
  event.preventDefault();
  if (event.type === "drop" && event.dataTransfer)
    void droppedSources(event.dataTransfer).then((files) => sources.replaceNamesakes(files));
}
