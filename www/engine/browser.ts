import { load, type OpenOptions, type Source, type SourceFile } from "./load.ts";
import { browserPlatform } from "./browser-platform.ts";
import type { Trend } from "./generated/protocol.ts";
import { Profile } from "./profile.ts";
import { trendOf, type TrendOptions } from "./trend.ts";

export * from "./public.ts";

/** Parses a profile in a worker of its own. Rejects with a `ProfileError` if it cannot be read. */
export async function open(source: Source, options?: OpenOptions): Promise<Profile> {
  return new Profile(await load(browserPlatform, source, options), source);
}

/** Totals and functions over runs, in the order given, or over the intervals or dumps of a single profile. */
export function trend(profiles: readonly (Profile | SourceFile)[], options?: TrendOptions): Promise<Trend> {
  return trendOf(browserPlatform, profiles, options);
}
