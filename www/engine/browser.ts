import { load, type OpenOptions, type Source } from "./load.ts";
import { browserPlatform } from "./browser-platform.ts";
import { Profile } from "./profile.ts";

export * from "./public.ts";

/** Parses a profile in a worker of its own. Rejects with a `ProfileError` if it cannot be read. */
export async function open(source: Source, options?: OpenOptions): Promise<Profile> {
  return new Profile(await load(browserPlatform, source, options));
}
