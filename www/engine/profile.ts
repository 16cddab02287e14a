import type { Connection } from "./connection.ts";
import { ProfileError } from "./error.ts";
import type {
  Compared,
  Filter,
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

export interface OwnershipOptions extends SectionOptions {
  /** Modules, folders and crates that count as the program's own code. */
  mine?: string[];
  /** Modules, folders and crates that count as libraries. */
  notMine?: string[];
}

export interface TopOptions extends OwnershipOptions {
  /** A metric's name; the section's `defaultMetric` by default. */
  metric?: string;
  /** "function" by default, which for a table is its whole key. */
  by?: Grouping;
  /** For a heap, an index into `timeline().snapshots`; the fullest detailed one by default. */
  snapshot?: number;
  /** Nanoseconds from the first event. Calls are clipped to the range, and what happens at `to` is outside. */
  from?: number | bigint;
  to?: number | bigint;
  /** The size of a cache line in bytes: 64 or 128. */
  lineSize?: number;
  limit?: number;
  /** Gives an allocation to its first caller that is not allocator or standard-library plumbing. On by default. */
  foldAllocators?: boolean;
  /** Gives the cost of libraries to the function, and the line, of the program's own that called them. */
  foldLibraries?: boolean;
}

export interface CompareOptions extends Omit<TopOptions, "snapshot" | "by" | "from" | "to" | "lineSize"> {
  /** "function" by default, which for a table is its whole key. */
  by?: Exclude<Grouping, "thread" | "cacheline">;
  /** The section of `before`, if it is not `section`. */
  beforeSection?: number;
}

/** @internal */
export const filterOf = ({
  foldAllocators = true,
  foldLibraries = false,
  mine = [],
  notMine = [],
}: TopOptions): Filter => ({
  foldAllocators,
  foldLibraries,
  mine,
  notMine,
});

/** An open profile. It holds a worker and its memory until it is closed. */
export class Profile {
  readonly #connection: Connection;
  readonly #file: { name?: string };

  /** @internal */
  constructor(connection: Connection, source: unknown) {
    this.#connection = connection;
    this.#file = { name: ([source].flat()[0] as Partial<File>).name };
  }

  /** @internal */
  static fileOf(profile: Profile): { name?: string } {
    return profile.#file;
  }

  /** @internal */
  static connectionOf(profile: Profile): Connection {
    if (#connection in Object(profile)) return profile.#connection;
    throw new ProfileError("bad-option", "Only what open() gave can be compared.");
  }

  /** The format, the warnings, and each section's metrics with their totals. */
  info(): Promise<Info> {
    return this.#connection.call("info");
  }

  /** Rows by self cost, largest first. */
  top(options: TopOptions = {}): Promise<Top> {
    const { section = 0, metric, snapshot, by = "function", limit } = options;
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
      filter: filterOf(options),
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
  findings(options: OwnershipOptions = {}): Promise<Finding[]> {
    return this.#connection.call("findings", { section: options.section ?? 0, filter: filterOf(options) });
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
  const { section = 0, beforeSection = section, metric, by = "function", limit } = options;
  const engine = Profile.connectionOf(after);
  return engine.call("compareWith", await Profile.connectionOf(before).call("save"), {
    scope: { section, metric, filter: filterOf(options) },
    against: { section: beforeSection },
    by,
    limit: limit === Infinity ? undefined : limit,
  });
}
