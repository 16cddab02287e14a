import type { Connection } from "../engine/connection.ts";
import type { FunctionKey, Scope, SectionOverview, Theme } from "../engine/generated/protocol.ts";
import type { ViewState } from "./state.ts";

/** What a view is rendered from. It changes things only through `update`. */
export interface ViewContext {
  readonly engine: Connection;
  readonly state: ViewState;
  readonly section: SectionOverview;
  /** The state's scope, with what this section lacks replaced by its default. */
  readonly scope: Scope;
  readonly theme: Theme;
  readonly update: (change: ViewState) => void;
  /** Selects a function, or clears the selection if it is selected already. */
  readonly select: (key: FunctionKey | null | undefined) => void;
  readonly fail: (error: unknown) => void;
}
