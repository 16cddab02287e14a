// What the page gets for files or for a kept run, and what comes after it.
import { constants, mkdtempSync, rmSync } from "node:fs";
import { copyFile, stat, utimes } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { AS_RUNS } from "../../engine/reading.ts";
import { buildIdOf, findDebugFiles } from "../common/debug-files.ts";
import { giveBinaries, readProfile } from "../common/profile.ts";
import { findBinaries, given, type Related } from "../common/related.ts";
import { findSources } from "../common/sources.ts";
import {
  folderOf,
  type KeptRun,
  keptRuns,
  profileOf,
  runBefore,
  runOfProfile,
  sourcesOf,
} from "../recording/store.ts";
import type { ServedProfile, Showing } from "./server.ts";

/** A profiler writes its file in one go, so one that rests this long may be whole. */
const REST_MS = 500;
/** A larger profile is not copied, and so not watched. */
const LARGEST_WATCHED = 1 << 30;

let scratch: string | undefined;
let copies = 0;

/** A path that is removed when the process ends. */
export function temporaryPath(): string {
  const folder = (scratch ??= mkdtempSync(join(tmpdir(), "proflens-")));
  if (copies === 0) process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return join(folder, String(copies++));
}

/** The binaries and the sources of a profile. The page reports one that cannot be read. */
export async function relatedTo(
  paths: string[],
  binary: string[],
  folders: string[],
  earlier?: Related[],
): Promise<Related[]> {
  const engine = await readProfile(paths, { isQuiet: true }).catch(() => undefined);
  if (!engine) return binary.map(given);
  try {
    const ids = (await runOfProfile(paths[0] ?? ""))?.buildIds ?? {};
    const found: Related[] = [];
    // A kept run knows its builds, and a later one could fit its addresses with other lines.
    for (const file of await findBinaries(engine, folders))
      if (!ids[file.path] || ids[file.path] === (await buildIdOf(file.path))) found.push(file);
    const { builds } = await engine.call("wantedFiles");
    found.push(...(await findDebugFiles([...binary, ...found.map(({ path }) => path)], builds, folders)));
    // They bring the names of more source files. The page reports a given one that is damaged.
    await giveBinaries(engine, [...binary.map(given), ...found]).catch(() => undefined);
    const { details } = await engine.call("overview");
    const useful = found.filter(({ name }) =>
      details.some(({ label, text }) => label === "Binary" && text === name),
    );
    const withEarlier = (file: Related): Related => ({
      ...file,
      earlier: earlier?.find(({ name }) => name === file.name),
    });
    return [
      ...binary.map(given),
      ...useful.map((file) => ({ ...file, isOfOneRun: true })),
      ...(await findSources(engine, folders, { profile: paths[0] })).map(withEarlier),
    ];
  } catch {
    return binary.map(given);
  } finally {
    engine.close();
  }
}

export async function showingOfRun(run: KeptRun, folders: string[]): Promise<Showing> {
  const served = (kept: KeptRun): ServedProfile => ({
    name: basename(profileOf(kept)),
    path: profileOf(kept),
  });
  const series = run.isWhole ? run.series : undefined;
  const before = series ? undefined : await runBefore(run);
  const sizes = series?.sizes.split(",");
  const sized = series?.ids.map((id, index) => ({
    name: `size-${sizes?.[index]}`,
    path: profileOf({ ...run, folder: folderOf(id) }),
  }));
  let latest: [string, Promise<Showing>] | undefined;
  return {
    profiles: sized ?? [served(run)],
    state: series && { ...AS_RUNS, sizes: series.sizes },
    related: relatedTo([profileOf(run)], [], folders, before && (await sourcesOf(before))),
    earlier: before && served(before),
    isFollowed: true,
    async next() {
      // The smaller runs of a series are not shown alone.
      const later = (await keptRuns()).find(
        (other) => other.folder > run.folder && (!other.size || other.series),
      );
      if (later && later.folder !== latest?.[0]) latest = [later.folder, showingOfRun(later, folders)];
      return latest?.[1];
    },
  };
}

/** For a file that a profiler will write again: gives each whole version that differs from the one at the start. */
export function watch(
  profile: ServedProfile,
  relatedOf: (path: string) => Promise<Related[]>,
): Showing["next"] {
  const stampNow = async (): Promise<string | undefined> => {
    const { size, mtimeMs } = await stat(profile.path);
    return size > 0 && size <= LARGEST_WATCHED ? `${size} ${mtimeMs}` : undefined;
  };
  const copy = async (): Promise<ServedProfile> => {
    const [path, { atime, mtime }] = [temporaryPath(), await stat(profile.path)];
    await copyFile(profile.path, path, constants.COPYFILE_FICLONE);
    await utimes(path, atime, mtime);
    return { name: profile.name, path };
  };
  const isWhole = async (path: string): Promise<boolean> => {
    const engine = await readProfile([path], { isQuiet: true });
    return !(await engine.call("info").finally(() => engine.close())).truncated;
  };
  let seen: string | undefined;
  let latest: ServedProfile | undefined;
  const look = async (): Promise<void> => {
    const stamp = await stampNow();
    if (!stamp || stamp === seen) return;
    if (latest) await new Promise((resolve) => setTimeout(resolve, REST_MS));
    const version = await copy();
    const isFit =
      stamp === (await stampNow()) && (!latest || (await isWhole(version.path).catch(() => false)));
    seen = stamp;
    if (isFit) latest = version;
    else rmSync(version.path);
  };
  // One look at a time, however many pages ask.
  let looking = look().catch(() => undefined);
  const after = (held: Promise<ServedProfile | undefined>): Showing["next"] => {
    let offered: Showing | undefined;
    return async () => {
      const earlier = await held;
      await (looking = looking.then(look).catch(() => undefined));
      if (latest && earlier && latest !== earlier && offered?.profiles[0] !== latest)
        offered = {
          profiles: [latest],
          earlier,
          related: relatedOf(latest.path),
          next: after(Promise.resolve(latest)),
        };
      return offered;
    };
  };
  return after(looking.then(() => latest));
}
