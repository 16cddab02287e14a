// Prints what the engine reports, and exits by its verdict.
import type { BudgetRequest, Printed, PrintRequest } from "../../engine/generated/protocol.ts";
import { FAILURE, OVER_BUDGET, UsageError } from "./errors.ts";
import { limitOf, type Options, refuseTogether } from "./options.ts";
import { print, tell } from "./output.ts";
import { readSources, sourceFolders } from "./sources.ts";
import { flagsOf, type Read } from "./view.ts";

const FORMATS = ["json", "csv", "markdown"] as const;
const EXIT_CODES = { passed: 0, failed: OVER_BUDGET, unknown: FAILURE };

export type Question = Omit<PrintRequest, "state" | "title"> & { sourceFolders?: string[] };

/** Checks the options, before any file is read. */
export function questionOf(
  command: Question["command"],
  options: Options,
  budgets: BudgetRequest[] = [],
): Question {
  refuseTogether(options, ...FORMATS);
  const format = FORMATS.find((name) => options[name]) ?? "text";
  // Without a view to select it in, the function is the budget's alone.
  const flags = flagsOf(budgets.length > 0 && !options.view ? { ...options, function: undefined } : options);
  return { command, format, flags, limit: limitOf(options), budgets, sourceFolders: options.source };
}

export async function answer(
  { engine, state, profile }: Read,
  question: Question,
  title: string,
): Promise<string> {
  const ask = (): Promise<Printed> => engine.call("print", { ...question, state, title });
  const bare = await ask();
  const sources = await readSources(engine, await sourceFolders(question.sourceFolders), {
    profile,
    only: new Set(bare.sources),
  });
  for (const { name, bytes } of sources)
    await engine.call("setSource", { file: name, text: bytes.toString() });
  const { text, outcome, warnings } = sources.length > 0 ? await ask() : bare;
  for (const warning of warnings) tell(`warning: ${warning}`);
  // Before printing, since a reader that closes the pipe ends the process.
  process.exitCode = EXIT_CODES[outcome ?? "passed"];
  return text;
}

export const report = async (...asked: Parameters<typeof answer>): Promise<void> =>
  print(await answer(...asked));

export function budgetOf(options: Options, metric: string | undefined, limit: string): BudgetRequest {
  const { function: name, inclusive } = options;
  if (inclusive && name === undefined) throw new UsageError("--inclusive needs --function.");
  return { metric, limit, function: name, inclusive, allowIncomplete: !!options["allow-incomplete"] };
}

/** The limit on an increase, if there is one. */
export function increaseOf(options: Options): BudgetRequest[] {
  const limit = options["max-increase"];
  if (limit !== undefined) return [budgetOf(options, options.metric, limit)];
  const idle = (["function", "inclusive", "allow-incomplete"] as const).find(
    (name) => options[name] && !(name === "function" && options.view),
  );
  if (idle) throw new UsageError(`--${idle} needs --max-increase.`);
  return [];
}

/** The limit on a trend, if there is one. */
export function trendBudgetOf(options: Options): BudgetRequest[] {
  const { sizes, metric, "max-exponent": limit } = options;
  refuseTogether(options, "max-increase", "max-exponent");
  if (limit === undefined) return increaseOf(options);
  if (sizes === undefined) throw new UsageError("--max-exponent needs --sizes.");
  return [{ ...budgetOf(options, metric, limit), sizes }];
}

/** Which profiles cannot be held to a limit. */
export const refusalOf = (options: Options): "lostData" | undefined =>
  options["allow-incomplete"] ? undefined : "lostData";
