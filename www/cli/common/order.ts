// The order of a trend's runs.
import { statSync } from "node:fs";
import { areNamedByHash } from "../../engine/runs.ts";
import type { Options } from "./options.ts";
import { tell } from "./output.ts";

/** `12`, `1.10` or `2027-01-02`. The start of a hash, as in `3fa9`, is no number. */
const NUMBERS = /^\d+(?![\da-z])(?:[-._]\d+(?![\da-z]))*/i;

/** As given, unless all names have a number after the same prefix: a shell puts `run-10` before `run-2`. */
export function inOrder(paths: string[], options: Options): string[] {
  let shared = paths[0] ?? "";
  for (const path of paths) while (!path.startsWith(shared)) shared = shared.slice(0, -1);
  const prefix = shared.replace(/\d+$/, "");
  const numbersOf = (path: string): string => NUMBERS.exec(path.slice(prefix.length))?.[0] ?? "";
  // Sizes in an order of their own were written to go with the files as they stand.
  const sizes = options.sizes?.split(",").map(Number) ?? [];
  if (sizes.some((size, index) => size < (sizes[index - 1] ?? 0))) return paths;
  const isByName = paths.every((path, index) => path.localeCompare(paths[index - 1] ?? "") > 0);
  if (!options["keep-order"] && isByName && areNamedByHash(paths)) {
    const dateOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return told(
      paths,
      paths.toSorted((a, b) => dateOf(a) - dateOf(b)),
      "dates",
    );
  }
  // A shell's process substitution counts its descriptors down.
  if (options["keep-order"] || prefix.endsWith("/fd/") || !paths.every(numbersOf)) return paths;
  const sorted = paths.toSorted((a, b) => numbersOf(a).localeCompare(numbersOf(b), "en", { numeric: true }));
  return told(paths, sorted, "numbers");
}

function told(paths: string[], sorted: string[], key: string): string[] {
  if (sorted.some((path, index) => path !== paths[index]))
    tell(
      `The runs are sorted by their ${key}, from ${sorted[0]} to ${sorted.at(-1)}. --keep-order prevents that.`,
    );
  return sorted;
}
