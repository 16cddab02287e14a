// Which of the user's files a path in a profile stands for.

/** Last first. */
const partsOf = (path: string): string[] =>
  path
    .split(/[\\/]/)
    .filter((part) => part !== "." && part !== "")
    .reverse();

export const baseName = (path: string): string => partsOf(path)[0] ?? "";

/** Folders that hold no source of the user's, and can be huge. */
export const SKIPPED_FOLDERS = new Set([".git", ".hg", "node_modules"]);

/** What a module's binary or debug file may be called. */
export const binaryNames = (module: string): string[] =>
  ["", ".debug", ".dbg", ".unstripped"].map((ending) => baseName(module) + ending);

/** How many last parts two paths share, and how many more the shorter one has. */
export function overlap(a: string, b: string): { shared: number; rest: number } {
  const [ours, theirs] = [partsOf(a), partsOf(b)];
  const most = Math.min(ours.length, theirs.length);
  let shared = 0;
  while (shared < most && ours[shared] === theirs[shared]) shared++;
  return { shared, rest: most - shared };
}

/**
 * The paths that share the longest ending with `wanted`. It is sure if there is one, no folder but its first
 * disagrees, and it fits no other of the profile's `sources` as well. A bare name is never sure for a library's file.
 */
export function matchPath(
  wanted: string,
  paths: readonly string[],
  sources: readonly (readonly [path: string, isLibrary: boolean])[],
): { best: string[]; isSure: boolean } {
  if (paths.includes(wanted) && wanted !== baseName(wanted)) return { best: [wanted], isSure: true };
  const name = baseName(wanted);
  const named = paths.filter((path) => path.endsWith(name) && baseName(path) === name);
  const most = Math.max(0, ...named.map((path) => overlap(wanted, path).shared));
  const best = named.filter((path) => overlap(wanted, path).shared === most);
  const [only] = best;
  if (only === undefined || best.length > 1) return { best, isSure: false };
  const isRival = ([other, isLibrary]: (typeof sources)[number]): boolean => {
    if (other === wanted) return isLibrary && most < 2;
    const shared = other.endsWith(name) ? overlap(other, only).shared : 0;
    return shared > most || (shared === most && !isLibrary && overlap(other, wanted).rest > 0);
  };
  const agrees = overlap(wanted, only).rest === 0 || (most > 1 && partsOf(only).length === most + 1);
  return { best, isSure: agrees && !sources.some(isRival) };
}
