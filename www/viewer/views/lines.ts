import { html, nothing, type TemplateResult } from "lit";
import type { PageRow, TableSpec } from "../../engine/generated/protocol.ts";
import { checkbox, searchBox, snapshotPicker } from "../parts/controls.ts";
import { droppedSources, pickSources, type SourceFile } from "../sources.ts";
import { tableOf } from "../specs.ts";
import { differs } from "../state.ts";
import type { ViewContext } from "../view-context.ts";

function renderSourcePrompt(context: ViewContext, file: string): TemplateResult {
  const add = (files: SourceFile[]): void => context.sources.replaceNamesakes(files);
  const { isShown, text } = context.sources.provide(file);
  return html`<div class="prompt ${isShown ? "" : "wanting"}">
    <span>${text}</span>
    <button @click=${() => pickSources(false, add)}>Add files</button>
    <button @click=${() => pickSources(true, add)}>Add folder</button>
  </div>`;
}

export function renderLines(context: ViewContext): TemplateResult {
  const { scope, state, section, sources, update } = context;
  const { selected, line } = state;
  const showsAddresses = section.hasAddresses && state.addresses === true;
  const at = context.ask("location", { kind: "source", scope, selected, line });
  const listing: TableSpec = showsAddresses
    ? { kind: "addresses", scope, selected }
    : { kind: "source", scope, selected, line, revision: sources.revision };
  const pick = ({ label }: PageRow): void => {
    if (label.function) update({ selected: label.function, line: label.line ?? undefined });
  };
  const drop = (event: DragEvent): void => {
    event.preventDefault();
    if (event.dataTransfer)
      void droppedSources(event.dataTransfer).then((files) => sources.replaceNamesakes(files));
  };
  const byAddress = checkbox("By address", showsAddresses, (on) => update({ addresses: on || undefined }));
  return html`<proflens-table
      heading="Hot lines"
      natural="self"
      .context=${context}
      .spec=${tableOf(state, section)}
      .controls=${[snapshotPicker(context), searchBox(context)]}
      .onPick=${pick}
      .isChosen=${({ label }: PageRow) => !differs(label.line, [at?.file, at?.line])}
    ></proflens-table>
    <proflens-table
      data-accepts-drops
      heading=${showsAddresses ? "Addresses" : (at?.file ?? "Source")}
      empty="No source line was recorded for this function. Build with -g and record again."
      .context=${context}
      .spec=${listing}
      .controls=${section.hasAddresses ? byAddress : nothing}
      .lead=${at && !showsAddresses ? renderSourcePrompt(context, at.file) : nothing}
      .onPick=${pick}
      .isChosen=${({ label }: PageRow) => label.line?.[1] === (at?.line ?? 0)}
      @dragover=${(event: DragEvent) => event.preventDefault()}
      @drop=${drop}
    ></proflens-table>`;
}
