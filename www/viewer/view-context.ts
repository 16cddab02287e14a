import type { Connection } from "../engine/connection.ts";
import type { FunctionKey, Scope, Theme, View } from "../engine/generated/protocol.ts";
import type { Ask } from "./answers.ts";
import type { Section } from "./comparison.ts";
import type { Origin } from "./open-profile.ts";
import type { Sources } from "./sources.ts";
import type { ViewState } from "./state.ts";

/** What a view is rendered from. It changes things only through `update`. */
export interface ViewContext {
  readonly engine: Connection;
  readonly state: ViewState;
  readonly section: Section;
  /** The state's scope, with what this section lacks replaced by its default. */
  readonly scope: Scope;
  readonly view: View;
  readonly theme: Theme;
  readonly origin: Origin;
  /** Every format's name and title. */
  readonly formats: readonly [string, string][];
  readonly sources: Sources;
  readonly ask: Ask;
  /** Takes back the last change of filters, if there is one. */
  readonly undo: (() => void) | undefined;
  /** Renders again after a change that is not part of the state. */
  readonly redraw: () => void;
  readonly update: (change: ViewState) => void;
  /** Selects a function, or clears the selection if it is selected already. */
  readonly select: (key: FunctionKey | null | undefined) => void;
  /** Compares with these files, or with none stops comparing. */
  readonly compareWith: (files?: File[]) => void;
  readonly fail: (error: unknown) => void;
}
