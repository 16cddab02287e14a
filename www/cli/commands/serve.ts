import { stat, writeFile } from "node:fs/promises";
import { messageOf } from "../../engine/error.ts";
import { spareEngine } from "../../engine/load.ts";
import { nodePlatform } from "../../engine/node-platform.ts";
import { AS_RUNS } from "../../engine/reading.ts";
import { UsageError } from "../common/errors.ts";
import { checkInputs, chunksOf, headOf, shortNamesOf, STANDARD_STREAM } from "../common/input.ts";
import type { Command } from "../common/options.ts";
import { inOrder } from "../common/order.ts";
import { isProgram, type Related } from "../common/related.ts";
import { runsOf } from "../common/runs.ts";
import { sourceFolders } from "../common/sources.ts";
import { keptSources } from "../recording/store.ts";
import { commandLine } from "../recording/valgrind.ts";
import { exitOnSignals, openPage, portOf } from "../serving/page.ts";
import type { ServedProfile } from "../serving/server.ts";
import { relatedTo, temporaryPath, watch } from "../serving/showings.ts";

export const serve: Command = {
  usage: "FILE...",
  summary: "Open the profile in a browser",
  details: [
    "With no command, the files are served to this machine alone until Ctrl+C.",
    "So are the binaries that the profile names, and its sources under the current folder or --source.",
    "If a single file is written again, the page offers the comparison.",
  ],
  options: ["baseline", "binary", "source", "keep-order", "port", "no-open"],

  async run(files, options) {
    const port = portOf(options);
    const { baseline = [], binary = [] } = options;
    if (baseline.length > 0 && files.length === 0)
      throw new UsageError("Name the profile to compare with the baseline.");
    await refuseProgram(files);
    await checkInputs([...files, ...baseline, ...binary]).catch((error: unknown) => {
      // The first word may be a mistyped command.
      throw new UsageError(messageOf(error));
    });
    const folders = await sourceFolders(options.source);
    for (const path of binary) {
      if (!(await isProgram(await spareEngine(nodePlatform), path)))
        throw new UsageError(`${path} is no ELF file. Name a Linux executable, library or debug file.`);
    }
    exitOnSignals();
    const nameOf = shortNamesOf([...files, ...baseline]);
    const serving = (paths: string[]): Promise<ServedProfile[]> =>
      Promise.all(paths.map((path) => rereadable(nameOf(path), path)));
    const [profiles, earlier] = [await serving(files), await serving(baseline)];
    const runs = baseline.length > 0 ? undefined : await runsOf(profiles);
    const pathsOf = (): string[] => profiles.map(({ path }) => path);
    const order = runs === AS_RUNS.runs ? inOrder(pathsOf(), options) : [];
    profiles.sort((a, b) => order.indexOf(a.path) - order.indexOf(b.path));
    const old = baseline[0] === undefined ? undefined : await keptSources(baseline[0]);
    const relatedOf = (...paths: string[]): Promise<Related[]> => relatedTo(paths, binary, folders, old);
    const related = relatedOf(...pathsOf().slice(runs === AS_RUNS.runs ? -1 : 0));
    const [only] = profiles.length + earlier.length === 1 ? profiles : [];
    await openPage(
      { profiles, baseline: earlier, related, state: { runs }, next: only && watch(only, relatedOf) },
      port,
      options,
    );
  },
};

/** `proflens ./app` is what a new user tries first. */
async function refuseProgram([first, ...rest]: string[]): Promise<void> {
  if (first === undefined || !(await stat(first).catch(() => undefined))?.isFile()) return;
  const isScript =
    String.fromCharCode(...(await headOf(first, 2))) === "#!" && ((await stat(first)).mode & 0o111) !== 0;
  if (isScript || (await isProgram(await spareEngine(nodePlatform), first)))
    throw new Error(
      `${first} is a program, not a profile. To record it: proflens run -- ${commandLine([first, ...rest])}`,
    );
}

/** A reload reads the file again, so what comes through a pipe is kept in a temporary file. */
async function rereadable(name: string, path: string): Promise<ServedProfile> {
  if (path !== STANDARD_STREAM && (await stat(path)).isFile()) return { name, path };
  const copy = temporaryPath();
  await writeFile(copy, chunksOf(path));
  return { name, path: copy };
}
