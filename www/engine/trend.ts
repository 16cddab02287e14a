// The public `trend()`.
import type { Platform } from "./connection.ts";
import { ProfileError } from "./error.ts";
import type { Trend } from "./generated/protocol.ts";
import { load, type OpenOptions, type SourceFile } from "./load.ts";
import { filterOf, Profile, type TopOptions } from "./profile.ts";
import { loadTrend, type Run, runName } from "./runs.ts";

export interface TrendOptions
  extends
    Pick<
      TopOptions,
      "section" | "metric" | "limit" | "foldAllocators" | "foldLibraries" | "mine" | "notMine"
    >,
    Pick<OpenOptions, "format" | "signal" | "onProgress"> {
  /** What to call each run; its file's name by default. */
  names?: readonly string[];
  /** The size of each run's input. The findings then say what grows faster than that. */
  sizes?: readonly number[];
}

export async function trendOf(
  platform: Platform,
  profiles: readonly (Profile | SourceFile)[],
  options: TrendOptions = {},
): Promise<Trend> {
  const isArray: boolean = Array.isArray(profiles);
  const [first, second] = isArray ? profiles : [];
  if (first === undefined)
    throw new ProfileError("bad-option", "A trend takes an array of profiles or files.");
  const { section = 0, metric, limit, foldAllocators: fold, mine, notMine } = options;
  const request = {
    scope: { section, metric, filter: filterOf(options) },
    limit: limit === Infinity ? undefined : limit,
    sizes: options.sizes?.toString(),
  };
  if (second === undefined && first instanceof Profile)
    return Profile.connectionOf(first).call("trend", request);
  const runOf = (given: Profile | SourceFile, index: number): Run => ({
    name: options.names?.[index] ?? runName(given instanceof Profile ? Profile.fileOf(given) : given, index),
    file: given instanceof Profile ? () => Profile.connectionOf(given).call("save") : given,
  });
  const state = { section, metric, fold, mine, notMine };
  const engine = await (second === undefined
    ? load(platform, first as SourceFile, options)
    : loadTrend(platform, profiles.map(runOf), { state }, options));
  return engine.call("trend", request).finally(() => engine.close());
}
