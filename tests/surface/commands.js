// The commands and their flags, as the help lists them.
import { printed } from "./run.js";

function flagsIn(help) {
  const flags = [...help.matchAll(/^ +(?:(-\w), )?(--[\w-]+)( \S+)? {2}/gm)];
  return flags.map(([, short, long, value = ""]) => `  ${long}${value}${short ? ` (${short})` : ""}`).sort();
}

export async function describeCommands() {
  const help = await printed("--help");
  const usages = [...help.matchAll(/^ +(proflens (?:([a-z]+) )?.*?) {2}/gm)];
  const commands = usages.map(async ([, usage, name]) =>
    [usage, ...flagsIn(name ? await printed(name, "--help") : help)].join("\n"),
  );
  return (await Promise.all(commands)).sort();
}
