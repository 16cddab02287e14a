// The entry of the `proflens` command.
import { version } from "../../package.json";
import { messageOf, ProfileError } from "../engine/error.ts";
import { chart } from "./commands/chart.ts";
import { check } from "./commands/check.ts";
import { diff } from "./commands/diff.ts";
import { embed } from "./commands/embed.ts";
import { folded } from "./commands/folded.ts";
import { html } from "./commands/html.ts";
import { info } from "./commands/info.ts";
import { run as record } from "./commands/run.ts";
import { serve } from "./commands/serve.ts";
import { top } from "./commands/top.ts";
import { trend } from "./commands/trend.ts";
import { causeOf, FAILURE, UsageError } from "./common/errors.ts";
import { commandHelp, mainHelp } from "./help.ts";
import { parseArguments } from "./common/options.ts";
import { print, tell } from "./common/output.ts";
import { linesOf } from "./common/text.ts";

const COMMANDS = new Map(
  Object.entries({ run: record, info, top, diff, trend, check, chart, html, embed, folded }),
);

async function run(args: string[]): Promise<void> {
  const [name = "", ...rest] = args;
  if (name === "help") return run([...rest, "--help"]);
  const command = COMMANDS.get(name);
  if (command) {
    const { files, options } = parseArguments(rest, [...command.options, "help"], command.takesProgram);
    return options.help ? print(linesOf(commandHelp(name, command))) : command.run(files, options);
  }
  const { files, options } = parseArguments(args, [...serve.options, "help", "version"]);
  if (options.version) return print(`${version}\n`);
  if (options.help || args.length === 0) return print(linesOf(mainHelp(serve, COMMANDS)));
  return serve.run(files, options);
}

const args = process.argv.slice(2);

function fail(error: unknown): void {
  tell(messageOf(error));
  if (error instanceof UsageError || (error instanceof ProfileError && error.code === "bad-option")) {
    const [name = ""] = args;
    process.stderr.write(`See \`proflens ${COMMANDS.has(name) ? `${name} ` : ""}--help\`.\n`);
  }
  // Standard input may still be open, and would keep the process waiting.
  process.stderr.write("", () => process.exit(FAILURE));
}

// Node's own code for a crash is 1, which a script would take for a broken budget.
process.on("uncaughtException", fail);
process.stderr.on("error", () => undefined);
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // The reader has all that it wants, as `head` has.
  if (error.code === "EPIPE") process.exit();
  tell(`The output could not be written: ${causeOf(error)}.`);
  process.exit(FAILURE);
});
run(args).catch(fail);
