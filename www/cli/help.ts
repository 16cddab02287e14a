import { type Command, type OptionName, optionOf } from "./common/options.ts";

function indented(rows: string[][]): string[] {
  const width = Math.max(...rows.map(([term = ""]) => term.length));
  return rows.map(([term = "", help]) => `  ${term.padEnd(width)}  ${help}`);
}

function optionLines(names: readonly OptionName[]): string[] {
  const rows = names.map((name) => {
    const { short, value = "", help } = optionOf(name);
    return [`${short ? `-${short},` : "   "} --${name} ${value}`, help];
  });
  return ["Options:", ...indented(rows)];
}

export function commandHelp(name: string, { usage, summary, details, options }: Command): string[] {
  return [
    `Usage: proflens ${name} ${usage}`,
    "",
    `${summary}.`,
    ...details,
    "",
    ...optionLines([...options, "help"]),
  ];
}

export function mainHelp(serve: Command, commands: Map<string, Command>): string[] {
  return [
    "proflens reads Massif, Callgrind, DTrace and other profiles. Nothing is uploaded.",
    "",
    "Usage:",
    ...indented([
      [`proflens ${serve.usage}`, serve.summary],
      ...[...commands].map(([name, { usage, summary }]) => [`proflens ${name} ${usage}`, summary]),
    ]),
    "",
    "Several files form one profile, or a trend. A file may be compressed, and - is standard input.",
    ...serve.details,
    "",
    ...optionLines([...serve.options, "help", "version"]),
    "",
    "`proflens COMMAND --help` lists that command's options.",
    "The exit code is 0 on success, 1 over budget, and 2 for unreadable input or bad usage.",
  ];
}
