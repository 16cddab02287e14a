// From options to the time and the threads that a view is about.
import type { Section } from "../viewer/comparison.ts";
import type { ViewState } from "../viewer/state.ts";
import { parseTime } from "../viewer/times.ts";
import { UsageError } from "./errors.ts";
import type { Options } from "./options.ts";

const MOST_LISTED_THREADS = 8;

function timeOf(name: "from" | "to" | "min-duration", options: Options): number | undefined {
  const text = options[name];
  const time = text === undefined ? undefined : parseTime(text);
  if (text === undefined || time !== undefined) return time;
  throw new UsageError(`--${name} takes a time such as 10000 (nanoseconds), 10us or 1.5ms, not "${text}".`);
}

/** A thread's title is "worker [4101]" or "worker [4100/4101]". A process' number picks all its threads. */
function threadsNamed(wanted: string, titles: string[]): number[] {
  const fits = (title: string): boolean => {
    const [, name, numbers = ""] = /^(.*) \[([^[]*)\]$/.exec(title) ?? [];
    return [title, name, numbers, ...numbers.split("/")].includes(wanted);
  };
  const found = titles.flatMap((title, index) => (fits(title) ? [index] : []));
  if (found.length > 0) return found;
  const listed =
    titles.slice(0, MOST_LISTED_THREADS).join(", ") + (titles.length > MOST_LISTED_THREADS ? ", …" : "");
  throw new UsageError(`No thread is "${wanted}". The threads are: ${listed}`);
}

export function windowOf(options: Options, section: Section): ViewState {
  const needs = [
    [["from", "to"], section.isTimed, "timestamps"],
    [["thread", "threads-apart"], section.threads.length > 0, "threads"],
    [["min-duration"], section.views.includes("durations"), "traced calls"],
  ] as const;
  for (const [names, isOffered, what] of needs) {
    const name = names.find((name) => options[name] !== undefined);
    if (name && section.against)
      throw new UsageError(`Whole runs are compared, so --${name} cannot be used.`);
    if (name && !isOffered) throw new UsageError(`--${name} needs a profile with ${what}.`);
  }
  const [from, to] = [timeOf("from", options), timeOf("to", options)];
  if ((from ?? 0) > (to ?? Infinity)) throw new UsageError("--to is before --from.");
  return {
    range: (from ?? to) === undefined ? undefined : [from ?? 0, to ?? Number.MAX_VALUE],
    threads: options.thread && [
      ...new Set(options.thread.flatMap((name) => threadsNamed(name, section.threads))),
    ],
    apart: options["threads-apart"],
    shortest: timeOf("min-duration", options),
  };
}
