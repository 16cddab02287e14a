// Runs a program under Valgrind, with the options that make the answers exact.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { tell } from "../common/output.ts";

const OPTIONS = {
  // Without the dump, each forked child would count its parent's past again.
  callgrind: ["--dump-instr=yes", "--collect-jumps=yes", "--dump-before=fork"],
  massif: ["--detailed-freq=1", "--threshold=0.1"],
};
const PROGRESS_MS = 10_000;
const DTRACE =
  "sudo dtrace -o dtrace.txt -c PROGRAM -n 'profile-997 /pid == $target/ { @[ustack()] = count(); }'";

export type Tool = keyof typeof OPTIONS;

export interface Ending {
  /** What went wrong with the program, if anything did. */
  failure?: string;
  isInterrupted: boolean;
}

/** As a shell would take it, for people to read and to copy. */
export const commandLine = (words: string[]): string =>
  words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(" ");

export function requireValgrind(command: string[]): void {
  const isMissing = (program: string, option: string): boolean =>
    !!spawnSync(program, [option], { stdio: "ignore" }).error;
  if (!isMissing("valgrind", "--version")) return;
  throw new Error(
    process.platform === "linux" || isMissing("dtrace", "-V")
      ? "Valgrind is not installed. Install it with `sudo apt install valgrind`, `sudo dnf install valgrind` or the like."
      : `Valgrind is not installed. Record with DTrace, and open dtrace.txt: ${DTRACE.replace("PROGRAM", () => commandLine([command.join(" ")]))}`,
  );
}

/** Each process writes a file into `folder`. The program keeps the terminal. */
export async function record(
  tool: Tool,
  extra: string[],
  command: string[],
  folder: string,
): Promise<Ending> {
  const output = `--${tool}-out-file=${join(folder.replaceAll("%", "%%"), "%p")}`;
  const args = [
    "-q",
    `--tool=${tool}`,
    "--trace-children=yes",
    ...OPTIONS[tool],
    ...extra,
    output,
    ...command,
  ];
  tell(commandLine(["valgrind", ...args]));
  const started = performance.now();
  const seconds = (digits: number): string => `${((performance.now() - started) / 1000).toFixed(digits)} s`;
  let timer: NodeJS.Timeout;
  // Ever more rarely, since the lines come between the program's own.
  const report = (delay: number): void => {
    timer = setTimeout(
      () => (
        tell(`Recording for ${seconds(0)}. Ctrl+C ends it, and keeps the profile.`),
        report(delay * 1.5)
      ),
      delay,
    );
  };
  report(PROGRESS_MS);
  const child = spawn("valgrind", args, { stdio: "inherit" });
  const interruption = passSignals(child);
  const [code, signal] = (await once(child, "exit").finally(() => clearTimeout(timer))) as [
    number | null,
    string | null,
  ];
  const isInterrupted = interruption.end() || signal === "SIGINT";
  tell(`${isInterrupted ? "Interrupted after" : "Recorded in"} ${seconds(1)}.`);
  const failure = signal ? `was ended by ${signal}` : code ? `exited with ${code}` : undefined;
  return { failure: failure && !isInterrupted ? `${command[0]} ${failure}.` : undefined, isInterrupted };
}

/** The signals end the program and not the command, which still has the profile to read. */
function passSignals(child: ChildProcess): { end(): boolean } {
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  let hasCome = false;
  const pass = (signal: NodeJS.Signals): void => {
    // A terminal sends Ctrl+C to the program too, which may take a second one for an order to abort.
    if (signal !== "SIGINT" || hasCome || !process.stderr.isTTY) child.kill(signal);
    hasCome = true;
  };
  for (const signal of signals) process.on(signal, pass);
  return {
    end() {
      for (const signal of signals) process.off(signal, pass);
      return hasCome;
    },
  };
}
