import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../engine/error.ts";
import { spareEngine } from "../../engine/load.ts";
import { nodePlatform } from "../../engine/node-platform.ts";
import { AS_RUNS } from "../../engine/reading.ts";
import { findDebugFiles } from "../common/debug-files.ts";
import { causeOf, UsageError } from "../common/errors.ts";
import { checkInputs, chunksOf, shortNamesOf, STANDARD_STREAM } from "../common/input.ts";
import { type Command, integerOf } from "../common/options.ts";
import { inOrder } from "../common/order.ts";
import { print, tell } from "../common/output.ts";
import { giveBinaries, readProfile } from "../common/profile.ts";
import { findBinaries, given, isProgram, type Related } from "../common/related.ts";
import { runsOf } from "../common/runs.ts";
import { type ServedProfile, startServer } from "../common/server.ts";
import { findSources, sourceFolders } from "../common/sources.ts";

/** The browser keeps the theme and the recent profiles by port, so runs share one where they can. */
const USUAL_PORT = 7763;
const SITE = join(import.meta.dirname, "site");

export const serve: Command = {
  usage: "FILE...",
  summary: "Open the profile in a browser",
  details: [
    "With no command, the files are served to this machine alone until Ctrl+C.",
    "So are the binaries that the profile names, and its sources under the current folder or --source.",
  ],
  options: ["baseline", "binary", "source", "keep-order", "port", "no-open"],

  async run(files, options) {
    const port = integerOf("port", options.port, 0, 65535);
    const { baseline = [], binary = [] } = options;
    if (baseline.length > 0 && files.length === 0)
      throw new UsageError("Name the profile to compare with the baseline.");
    await checkInputs([...files, ...baseline, ...binary]).catch((error: unknown) => {
      // The first word may be a mistyped command.
      throw new UsageError(messageOf(error));
    });
    const folders = await sourceFolders(options.source);
    for (const path of binary) {
      if (!(await isProgram(await spareEngine(nodePlatform), path)))
        throw new UsageError(`${path} is no ELF file. Name a Linux executable, library or debug file.`);
    }
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit());
    const nameOf = shortNamesOf([...files, ...baseline]);
    const served = await Promise.all(files.map((path) => rereadable(nameOf(path), path, "src")));
    const runs = baseline.length > 0 ? undefined : await runsOf(served);
    const paths = served.map(({ path }) => path);
    const order = runs === AS_RUNS.runs ? inOrder(paths, options) : [];
    served.sort((a, b) => order.indexOf(a.path) - order.indexOf(b.path));
    const profiles = [
      ...served,
      ...(await Promise.all(baseline.map((path) => rereadable(nameOf(path), path, "baseline")))),
    ];
    // The page reports a profile that cannot be read.
    const related = findRelated(runs === AS_RUNS.runs ? served.slice(-1) : served, binary, folders).catch(
      () => binary.map(given),
    );
    const url = await startServer(SITE, profiles, related, port ?? USUAL_PORT, runs).catch(
      (error: unknown) => {
        if (port === undefined) return startServer(SITE, profiles, related, 0, runs);
        throw new Error(`Port ${port} cannot be used: ${causeOf(error)}.`);
      },
    );
    await print(`${url}\n`);
    tell("Serving at this address until Ctrl+C.");
    if (!options["no-open"]) startBrowser(url);
  },
};

async function findRelated(
  profiles: ServedProfile[],
  binary: string[],
  folders: string[],
): Promise<Related[]> {
  const paths = profiles.map(({ path }) => path);
  const engine = await readProfile(paths, { isQuiet: true });
  try {
    const found = await findBinaries(engine, folders);
    const { builds } = await engine.call("wantedFiles");
    found.push(...(await findDebugFiles([...binary, ...found.map(({ path }) => path)], builds, folders)));
    // They bring the names of more source files. The page reports a given one that is damaged.
    await giveBinaries(engine, [...binary.map(given), ...found]).catch(() => undefined);
    const { details } = await engine.call("overview");
    const useful = found.filter(({ name }) =>
      details.some(({ label, text }) => label === "Binary" && text === name),
    );
    return [...binary.map(given), ...useful, ...(await findSources(engine, folders))];
  } finally {
    engine.close();
  }
}

/** A reload reads the file again, so what comes through a pipe is kept in a temporary file. */
async function rereadable(
  name: string,
  path: string,
  parameter: ServedProfile["parameter"],
): Promise<ServedProfile> {
  if (path !== STANDARD_STREAM && (await stat(path)).isFile()) return { name, path, parameter };
  const folder = mkdtempSync(join(tmpdir(), "proflens-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  const copy = join(folder, "profile");
  await writeFile(copy, chunksOf(path));
  return { name, path: copy, parameter };
}

/** Through no shell, since the address holds file names. */
function startBrowser(url: string): void {
  const openers: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
    darwin: ["open"],
    win32: ["rundll32", "url.dll,FileProtocolHandler"],
  };
  const { BROWSER } = process.env;
  const [program, ...args] = BROWSER ? [BROWSER] : (openers[process.platform] ?? ["xdg-open"]);
  const giveUp = (): void => tell(`${program} started no browser. Open the address yourself.`);
  // Detached, so that Ctrl+C here does not close the browser.
  spawn(program, [...args, url], { stdio: "ignore", detached: true })
    .on("error", giveUp)
    .on("exit", (code) => code && giveUp())
    .unref();
}
