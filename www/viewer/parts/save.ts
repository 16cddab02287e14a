// The Save menu: the write-up as one HTML file, and folded stacks.
import { html, nothing, type TemplateResult } from "lit";
import type { AddedFile } from "../input/added-files.ts";
import { checkbox } from "./controls.ts";
import { exportedProfiles, exportHtml } from "./export-html.ts";
import { download, textBlob } from "./exports.ts";
import { menu } from "./menu.ts";
import type { ViewContext } from "./view-context.ts";

function renderList(title: string, names: readonly string[]): TemplateResult {
  return html`<p class="place">${title}</p>
    <ul class="held" tabindex="0" aria-label=${title}>
      ${names.map((name) => html`<li>${name}</li>`)}
    </ul>`;
}

/** Lists every file that the HTML file will hold. */
function renderContents(context: ViewContext, sources: readonly AddedFile[]): TemplateResult {
  const paths = sources.map(({ path }) => path);
  const count = paths.length === 1 ? "1 source file" : `${paths.length} source files`;
  return html`<div>
    ${renderList("The file will hold all of these, with every name, path and command line, also what a filter hides:", exportedProfiles(context))}
    ${context.origin.binaries.length > 0 ? html`<p class="place">It will hold the names and machine code that the binaries gave.</p>` : nothing}
    ${paths.length > 0 ? renderList(`It will hold the whole text of ${count}:`, paths) : html`<p class="place">It will hold no source code.</p>`}
  </div>`;
}

export function renderSaveMenu(context: ViewContext): TemplateResult {
  const { writeUp, redraw } = context;
  const sources = context.sources.named;
  const held = writeUp.holdsSources ? sources : [];
  const enter = (field: "title" | "note") => (event: Event) =>
    void (writeUp[field] = (event.target as HTMLInputElement).value || undefined);
  const tick = (isOn: boolean): void => {
    writeUp.holdsSources = isOn;
    redraw();
  };
  const folded = (): Promise<Blob> =>
    textBlob(context.engine.call("folded", context.screen.scope), "text/plain");
  const form = html`<div class="form">
      <input aria-label="Title" placeholder="Title" .value=${writeUp.title ?? ""} @input=${enter("title")} />
      <textarea
        aria-label="Note"
        placeholder="A note for the reader"
        rows="3"
        .value=${writeUp.note ?? ""}
        @input=${enter("note")}
      ></textarea>
      ${sources.length > 0 ? checkbox("Include the source", !!writeUp.holdsSources, tick) : nothing}
      ${renderContents(context, held)}
    </div>
    ${download(context, "One HTML file, with this view", ".html", () => exportHtml(context, held))}
    ${context.section.hasStacks ? download(context, "Folded stacks", ".folded", folded) : nothing}`;
  return menu("save", "Save", "Save the profile", form);
}
