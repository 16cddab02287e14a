import type { TemplateResult } from "lit";
import type { View } from "../../engine/generated/protocol.ts";
import type { ViewContext } from "../view-context.ts";
import { renderHeap } from "./heap.ts";
import { renderHistograms } from "./histogram.ts";
import { renderTop } from "./top.ts";

export const VIEWS: Record<View, { title: string; render: (context: ViewContext) => TemplateResult }> = {
  heap: { title: "Heap", render: renderHeap },
  histogram: { title: "Histograms", render: renderHistograms },
  top: { title: "Top", render: renderTop },
};

/** The view that was asked for, if this section supports it. */
export function currentView({ state, section }: ViewContext): View {
  return section.views.find((view) => view === state.view) ?? section.views[0] ?? "top";
}
