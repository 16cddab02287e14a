import type { ProfileError } from "../engine/error.ts";
import type { ProfileRequest } from "./input/requests.ts";
import type { Loading } from "./parts/notices.ts";

/**
 * Where a viewer is in its life. A profile stays on screen in every phase but "idle", until the next has loaded.
 * `crash` is the end of that profile's engine, once the user has been told of it.
 */
export type Life = { crash?: ProfileError } & (
  | { phase: "idle" }
  /** It opens once the element is near the screen. "inline" stands for the element's children. */
  | { phase: "due"; request: ProfileRequest | "inline" }
  | { phase: "loading"; request: ProfileRequest; progress: Loading }
  | { phase: "open" }
  /** Its engine was ended to save memory. */
  | { phase: "asleep" }
  /** It is read again after a crash. */
  | { phase: "recovering"; request: ProfileRequest; progress: Loading; done: Promise<void> }
  /** It has crashed, and is read again when the user chooses another view. */
  | { phase: "failed" }
);

export const progressOf = (life: Life): Loading | undefined =>
  "progress" in life ? life.progress : undefined;

/** Another profile, or another reading of this one, is due or loading. */
export const isPending = (life: Life): boolean => "request" in life;
