import type { TemplateResult } from "lit";
import type { View } from "../../engine/generated/protocol.ts";
import type { ViewContext } from "../view-context.ts";
import { renderBlocks } from "./blocks.ts";
import { renderCallers, renderGraph } from "./calls.ts";
import { renderContention } from "./contention.ts";
import { renderHeap, renderSites } from "./heap.ts";
import { renderHistograms } from "./histogram.ts";
import { renderLines } from "./lines.ts";
import { renderFlame, renderTree } from "./stacks.ts";
import { renderDurations, renderTimeline } from "./timeline.ts";
import { renderTop } from "./top.ts";

export const VIEWS: Record<View, { title: string; render: (context: ViewContext) => TemplateResult }> = {
  heap: { title: "Heap", render: renderHeap },
  sites: { title: "Sites", render: renderSites },
  blocks: { title: "Blocks", render: renderBlocks },
  histogram: { title: "Histograms", render: renderHistograms },
  contention: { title: "Cache lines", render: renderContention },
  timeline: { title: "Timeline", render: renderTimeline },
  durations: { title: "Durations", render: renderDurations },
  top: { title: "Top", render: renderTop },
  flame: { title: "Flame graph", render: renderFlame },
  tree: { title: "Call tree", render: renderTree },
  callers: { title: "Callers", render: renderCallers },
  graph: { title: "Call graph", render: renderGraph },
  lines: { title: "Source", render: renderLines },
};
