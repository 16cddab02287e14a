import { parseArgs } from "node:util";
import { FLAGS } from "../../engine/generated/definitions.ts";
import { UsageError } from "./errors.ts";

interface Option {
  /** What the help calls its value. A switch has none. */
  value?: string;
  short?: string;
  /** It may be given more than once, and its value is a list. */
  repeats?: boolean;
  help: string;
}

/** An option means the same in every command that takes it. */
export const OPTIONS = {
  ...FLAGS,
  output: { value: "FILE", short: "o", help: "Where to write; standard output by default" },
  base: { value: "URL", help: "The folder that a page fetches the profile from; its own by default" },
  json: { help: "Print JSON" },
  csv: { help: "Print CSV" },
  markdown: { help: "Print a Markdown table" },
  section: { value: "N", help: "A section, counted from 0 as `info` lists them" },
  metric: { value: "NAME", help: "A metric that `info` lists; the section's main one by default" },
  limit: { value: "N", short: "n", help: "How many rows, or `all`" },
  top: { value: "N", help: "The same as --limit" },
  baseline: {
    value: "FILE",
    repeats: true,
    help: "An earlier profile to compare with; repeat it for several files",
  },
  binary: {
    value: "FILE",
    repeats: true,
    help: "An executable, library or debug file that names the addresses; may be repeated",
  },
  source: { value: "DIR", repeats: true, help: "A folder with the source files; may be repeated" },
  "baseline-section": { value: "N", help: "The earlier profile's section; the matching one by default" },
  shares: { help: "Compare shares of each total, for sampled runs of different length" },
  "max-increase": { value: "LIMIT", help: "Exit with 1 if the cost grows by more, such as 5% or 10MiB" },
  "max-exponent": {
    value: "X",
    help: "Exit with 1 if a cost grows faster than the size to this power, such as 1.5",
  },
  inclusive: { help: "Count what the --function calls too" },
  "keep-order": { help: "Take the runs in the order given, even if their names are numbered" },
  "allow-incomplete": { help: "Judge a limit by what was measured, though the true cost may be higher" },
  title: { value: "TEXT", help: "A heading for the page" },
  note: { value: "TEXT", help: "A note for the reader, under the heading" },
  max: {
    value: "NAME=LIMIT",
    repeats: true,
    help: "A metric's budget, such as heap=200MiB; may be repeated",
  },
  width: { value: "PIXELS", help: "900 by default, and 720 for an embed" },
  height: { value: "PIXELS", help: "420 by default, and a chart that needs more takes it; 320 for an embed" },
  theme: { value: "NAME", help: "light or dark" },
  format: { value: "NAME", help: "Read the files as this format, in place of detecting it" },
  heap: { help: "Record memory with Massif, in place of time with Callgrind" },
  valgrind: {
    value: "OPTION",
    repeats: true,
    help: "One more option for Valgrind, such as --cache-sim=yes; may be repeated",
  },
  open: { help: "Show the page, which follows each later run" },
  port: { value: "N", help: "The port on 127.0.0.1 to serve at; 0 takes any free one" },
  "no-open": { help: "Only print the address, and start no browser" },
  help: { short: "h", help: "Print this help" },
  version: { short: "V", help: "Print the version" },
} as const satisfies Record<string, Option>;

export type OptionName = keyof typeof OPTIONS;

type FlagName = keyof typeof FLAGS;

/** The options of these kinds that the engine defines. A "timed" filter applies to no comparison. */
export const engineFlags = (...kinds: (typeof FLAGS)[FlagName]["kind"][]): FlagName[] =>
  (Object.keys(FLAGS) as FlagName[]).filter((name) => kinds.includes(FLAGS[name].kind));

export type Options = {
  -readonly [Name in OptionName]?: (typeof OPTIONS)[Name] extends { repeats: true }
    ? string[]
    : (typeof OPTIONS)[Name] extends { value: string }
      ? string
      : true;
};

export interface Command {
  /** What follows the command's name. */
  usage: string;
  summary: string;
  /** More lines for its own help. */
  details: string[];
  options: readonly OptionName[];
  /** Its first other word is a program, and all that follows is that program's. */
  takesProgram?: boolean;
  run(files: string[], options: Options): Promise<void>;
}

export const optionOf = (name: OptionName): Option => OPTIONS[name];

export function parseArguments(
  args: string[],
  known: readonly OptionName[],
  takesProgram = false,
): { files: string[]; options: Options } {
  const types = known.map((name) => {
    const { value, short } = optionOf(name);
    return [name, { type: value ? "string" : "boolean", ...(short && { short }) }] as const;
  });
  // Not strict, for messages of our own.
  const { tokens, positionals } = parseArgs({
    args,
    options: Object.fromEntries(types),
    strict: false,
    tokens: true,
  });
  const options: Record<string, string | string[] | true> = {};
  for (const token of tokens) {
    if (token.kind === "positional" && takesProgram) return { files: args.slice(token.index), options };
    if (token.kind !== "option") continue;
    const name = known.find((name) => name === token.name);
    if (!name) throw new UsageError(`This command has no option ${token.rawName}.`);
    const { value, repeats } = optionOf(name);
    if (!value && token.value !== undefined) throw new UsageError(`${token.rawName} takes no value.`);
    const isMissing =
      !token.value || (!token.inlineValue && token.value.startsWith("--") && name !== "valgrind");
    if (value && isMissing)
      throw new UsageError(`${token.rawName} needs a value: ${token.rawName} ${value}.`);
    const earlier = (options[name] ?? []) as string[];
    options[name] = repeats ? [...earlier, token.value ?? ""] : (token.value ?? true);
  }
  return { files: positionals, options };
}

export function integerOf(
  name: OptionName,
  text: string | undefined,
  least: number,
  most: number,
): number | undefined {
  if (text === undefined) return undefined;
  const value = /^\d+$/.test(text) ? Number(text) : NaN;
  if (value >= least && value <= most) return value;
  throw new UsageError(`--${name} takes a whole number from ${least} to ${most}, not "${text}".`);
}

export function choiceOf<T extends string>(
  name: OptionName,
  text: string | undefined,
  choices: readonly T[],
): T | undefined {
  const chosen = choices.find((choice) => choice === text);
  if (text === undefined || chosen !== undefined) return chosen;
  throw new UsageError(`--${name} cannot be "${text}" here. The choices are: ${choices.join(", ")}.`);
}

export function refuseTogether(options: Options, ...names: OptionName[]): void {
  const [first, second] = names.filter((name) => options[name] !== undefined);
  if (second) throw new UsageError(`--${first} and --${second} cannot be used together.`);
}

/** The engine counts rows in 32 bits. */
export const ALL_ROWS = 2 ** 32 - 1;

export function limitOf(options: Options): number | undefined {
  refuseTogether(options, "limit", "top");
  const name = options.top === undefined ? "limit" : "top";
  return options[name] === "all" ? ALL_ROWS : integerOf(name, options[name], 1, ALL_ROWS);
}
