import type { Connection } from "../../engine/connection.ts";
import type { FunctionKey, Input, Screen, SectionOverview, Theme } from "../../engine/generated/protocol.ts";
import type { ViewState } from "../../engine/state.ts";
import type { Ask } from "./answers.ts";
import type { AddedFile } from "../input/added-files.ts";
import type { Opener, Origin } from "../input/requests.ts";
import type { Sources } from "../input/sources.ts";

/** What the user has entered for the HTML file. */
export interface WriteUp {
  title?: string;
  note?: string;
  holdsSources?: boolean;
}

/** What a view is rendered from. It changes things only through `update` and `act`. */
export interface ViewContext {
  readonly engine: Connection;
  /** The state that `screen` is of. */
  readonly state: ViewState;
  /** Ahead of `state` while the next screen is on its way. */
  readonly latest: () => ViewState;
  /** The engine is asleep, or has dropped the baseline of `screen`, so its panels must ask nothing more. */
  readonly isOutdated: () => boolean;
  readonly screen: Screen;
  readonly section: SectionOverview;
  readonly theme: Theme;
  /** Only the view's first panel is shown. */
  readonly isCompact: boolean;
  /** The engine is slow to answer. */
  readonly isBusy: boolean;
  /** A phone, on which the header leaves the first screen to the view. */
  readonly isNarrow: boolean;
  /** A finding's route leaves the chart in view. */
  readonly isTall: boolean;
  readonly origin: Origin;
  /** Every format's name and title. */
  readonly formats: readonly [string, string][];
  readonly sources: Sources;
  readonly ask: Ask;
  readonly writeUp: WriteUp;
  /** Takes back the last change of filters, if there is one. */
  readonly undo: (() => void) | undefined;
  /** The notice that the last change of filters cleared them. */
  readonly cleared: { text: string; dismiss: () => void } | undefined;
  /** Renders again after a change that is not part of the state. */
  readonly redraw: () => void;
  /** Scrolls to the view once it is that of the latest state. */
  readonly reveal: () => void;
  /** A change that clears filters has a notice, which says so. */
  readonly update: (change: ViewState, notice?: string) => void;
  /** Runs one of the screen's effects. Rejects if that refuses the input. */
  readonly act: (effect: number, input: Input) => Promise<void>;
  /** Selects a function, or clears the selection if it is selected already. */
  readonly select: (key: FunctionKey | null | undefined) => void;
  /** Compares with these files, or with none stops comparing. */
  readonly compareWith: (files?: File[]) => void;
  /** Takes source files and binaries. */
  readonly addFiles: (files: AddedFile[]) => void;
  readonly opener: Opener;
  readonly fail: (error: unknown) => void;
}
