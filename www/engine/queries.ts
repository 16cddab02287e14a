import type * as P from "./generated/protocol.ts";

type Point = [number, number];

/** The types of the wasm `Engine`'s methods that the page calls as they are. */
export interface Queries {
  info(): P.Info;
  top(request: P.TopRequest): P.Top;
  timeline(scope: P.Scope): P.Timeline;
  histograms(scope: P.Scope): P.HistogramInfo[];
  findings(scope: P.Scope): P.Finding[];
  folded(scope: P.Scope): string;
  compare(request: P.CompareRequest): P.Compared;
  trend(request: P.TrendRequest): P.Trend;
  /** What the runs of a trend were summed by. */
  trendState(): P.ViewState;
  trendBudget(request: P.BudgetRequest): P.Budget;
  budget(request: P.BudgetRequest): P.Budget;
  /** The parsed profile, for another worker's `setBaseline`. */
  save(): Uint8Array;
  setBaseline(saved: Uint8Array | undefined): void;
  overview(): P.Overview;
  section(state: P.ViewState): P.SectionOverview;
  screen(state: P.ViewState): P.Screen;
  act(act: P.Act): P.Acted;
  applyFlags(state: P.ViewState, flags: [name: string, value: string][]): P.ViewState;
  selection(request: P.SelectionRequest): P.Selection | null;
  setSource(file: string, text: string | undefined): void;
  wantedFiles(): P.WantedFiles;
  page(request: P.PageRequest): P.Rows;
  export(request: P.PageRequest): string;
  svg(request: P.DrawRequest): string;
  hit(slot: number, x: number, y: number): P.Hit | null;
  /** The next point in a direction that hits something else; with no point, the first that hits anything. */
  step(slot: number, from: Point | undefined, direction: Point): Point | null;
  release(slot: number): void;
}
