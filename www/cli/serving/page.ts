// Starts the server and the browser.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { causeOf } from "../common/errors.ts";
import { integerOf, type Options } from "../common/options.ts";
import { print, tell } from "../common/output.ts";
import { type Showing, startServer } from "./server.ts";

/** The browser keeps the theme and the recent profiles by port, so runs share one where they can. */
const USUAL_PORT = 7763;
const SITE = join(import.meta.dirname, "site");

export const portOf = (options: Options): number | undefined => integerOf("port", options.port, 0, 65535);

/** Ends the process as a success, so that its temporary files are removed. */
export function exitOnSignals(): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit());
}

export async function openPage(showing: Showing, port: number | undefined, options: Options): Promise<void> {
  exitOnSignals();
  const url = await startServer(SITE, showing, port ?? USUAL_PORT).catch((error: unknown) => {
    if (port === undefined) return startServer(SITE, showing, 0);
    throw new Error(`Port ${port} cannot be used: ${causeOf(error)}.`);
  });
  await print(`${url}\n`);
  tell(
    `Serving at this address until Ctrl+C.${showing.isFollowed ? " The page follows each later run in this folder." : ""}`,
  );
  if (!options["no-open"]) startBrowser(url);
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
