import type { Connection } from "./connection.ts";
import { ProfileError } from "./error.ts";
import type {
  Compared,
  Finding,
  Grouping,
  HistogramInfo,
  Info,
  Timeline,
  Top,
} from "./generated/protocol.ts";

export interface SectionOptions {
  /** An index into `info().sections`; 0 by default. */
  section?: number;
}

export interface TopOptions extends SectionOptions {
  /** A metric's name; the section's `defaultMetric` by default. */
  metric?: string;
  /** "function" by default, which for a table is its whole key. */
  by?: Grouping;
  /** For a heap, an index into `timeline().snapshots`; the peak by default. */
  snapshot?: number;
  /** Nanoseconds from the first event. Calls are clipped to the range, and what happens at `to` is outside. */
  from?: number | bigint;
  to?: number | bigint;
  /** The size of a cache line in bytes: 64 or 128. */
  lineSize?: number;
  limit?: number;
  /** Gives an allocation to its first caller that is not allocator or standard-library plumbing. */
  foldAllocators?: boolean;
}

export interface CompareOptions extends Omit<TopOptions, "snapshot" | "by" | "from" | "to" | "lineSize"> {
  /** "function" by default, which for a table is its whole key. */
  by?: Exclude<Grouping, "line" | "thread" | "cacheline">;
  /** The section of `before`, if it is not `section`. */
  beforeSection?: number;
}

/** An open profile. It holds a worker and its memory until it is closed. */
export class Profile {
  readonly #connection: Connection;

  /** @internal */
  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** @internal */
  static connectionOf(profile: Profile): Connection {
    if (#connection in Object(profile)) return profile.#connection;
    throw new ProfileError("Only what open() gave can be compared.");
  }

  /** The format, the warnings, and each section's metrics with their totals. */
  info(): Promise<Info> {
    return this.#connection.call("info");
  }

  /** Rows by self cost, largest first. */
  top(options: TopOptions = {}): Promise<Top> {
    const { section = 0, metric, snapshot, by = "function", limit, foldAllocators = false } = options;
    const [from, to] = [options.from, options.to].map((time) =>
      typeof time === "bigint" ? Number(time) : time,
    );
    const scope = {
      section,
      metric,
      snapshot,
      from,
      to,
      lineSize: options.lineSize,
      filter: { foldAllocators },
    };
    return this.#connection.call("top", { scope, by, limit: limit === Infinity ? undefined : limit });
  }

  /** The heap's snapshots. Rejects for a profile that has none. */
  timeline({ section = 0 }: SectionOptions = {}): Promise<Timeline> {
    return this.#connection.call("timeline", { section });
  }

  histograms({ section = 0 }: SectionOptions = {}): Promise<HistogramInfo[]> {
    return this.#connection.call("histograms", { section });
  }

  /** Up to five sentences on what stands out, the most important first. */
  findings({ section = 0 }: SectionOptions = {}): Promise<Finding[]> {
    return this.#connection.call("findings", { section });
  }

  close(): Promise<void> {
    this.#connection.close();
    return Promise.resolve();
  }
}

/** The change in self cost from one profile to another, largest first. Both stay open. */
export async function compare(
  before: Profile,
  after: Profile,
  options: CompareOptions = {},
): Promise<Compared> {
  const {
    section = 0,
    beforeSection = section,
    metric,
    by = "function",
    limit,
    foldAllocators = false,
  } = options;
  const engine = Profile.connectionOf(after);
  return engine.call("compareWith", await Profile.connectionOf(before).call("save"), {
    scope: { section, metric, filter: { foldAllocators } },
    against: { section: beforeSection },
    by,
    limit: limit === Infinity ? undefined : limit,
  });
}
