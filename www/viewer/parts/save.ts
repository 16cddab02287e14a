// The Save menu: the write-up as one HTML file, and folded stacks.
import { html, nothing, type TemplateResult } from "lit";
import type { AddedFile } from "../input/added-files.ts";
import { checkbox } from "./controls.ts";
import { exportHtml } from "./export-html.ts";
import { download, saveAs, textBlob } from "./exports.ts";
import { menu, menuItem } from "./menu.ts";
import type { ViewContext } from "./view-context.ts";

/** What the user has entered for the HTML file. */
export interface WriteUp {
  title?: string;
  note?: string;
  holdsSources?: boolean;
}

function contentsOf({ origin, writeUp }: ViewContext, sources: readonly AddedFile[]): string {
  const names = [origin.name, !origin.step && origin.baseline?.name].filter(Boolean).join(" and ");
  const listed = sources.slice(0, 3).map(({ path }) => path);
  const more = sources.length > listed.length ? ` and ${sources.length - listed.length} more` : "";
  return [
    `The file will hold all of ${names}, with every name, path and command line, also what a filter hides.`,
    origin.binaries.length > 0 && "It will hold the names and machine code that the binaries gave.",
    writeUp.holdsSources && sources.length > 0
      ? `It will hold the whole text of ${listed.join(", ")}${more}.`
      : "It will hold no source code.",
  ]
    .filter(Boolean)
    .join(" ");
}

export function saveHtml(context: ViewContext): void {
  saveAs(context, ".html", () =>
    exportHtml(context, context.writeUp.holdsSources ? context.sources.named : []),
  );
}

export function renderSaveMenu(context: ViewContext): TemplateResult {
  const { writeUp, redraw } = context;
  const sources = context.sources.named;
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
      <p class="place">${contentsOf(context, sources)}</p>
    </div>
    ${menuItem("One HTML file, with this view", () => saveHtml(context))}
    ${context.section.hasStacks ? download(context, "Folded stacks", ".folded", folded) : nothing}`;
  return menu("save", "Save", "Save the profile", form);
}
