import type { Connection } from "../../engine/connection.ts";
import type { Budget, BudgetRequest } from "../../engine/generated/protocol.ts";
import { FAILURE, OVER_BUDGET, UsageError } from "./errors.ts";
import { type Options, refuseTogether } from "./options.ts";
import { applyFlags } from "./view.ts";

const VERDICTS = { passed: "Passed", unknown: "Unknown", failed: "Failed" };

export const verdictOf = ({ outcome }: Pick<Budget, "outcome">): string => VERDICTS[outcome];

/** Call it before printing, since a reader that closes the pipe ends the process. */
export function setExitCode(budgets: Budget[]): void {
  if (budgets.some(({ outcome }) => outcome === "failed")) process.exitCode = OVER_BUDGET;
  else if (budgets.some(({ outcome }) => outcome === "unknown")) process.exitCode = FAILURE;
}

/** Which profiles cannot be held to a limit. */
export const refusalOf = (options: Options): "lostData" | undefined =>
  options["allow-incomplete"] ? undefined : "lostData";

/** The limit on an increase, if there is one. */
export function increaseOf(options: Options): string | undefined {
  const idle = (["function", "inclusive", "allow-incomplete"] as const).find((name) => options[name]);
  if (idle && options["max-increase"] === undefined) throw new UsageError(`--${idle} needs --max-increase.`);
  return options["max-increase"];
}

/** One line for each section that the budget covers. */
export const verdictLines = (budget: Budget): string[] =>
  (budget.sections ?? [budget]).map((each) => `${verdictOf(each)}. ${each.text}`);

/** What a limit applies to: a function or the total, and what the filters keep of it. */
export async function heldOf(
  engine: Connection,
  options: Options,
  section: number | undefined,
): Promise<Pick<BudgetRequest, "function" | "inclusive" | "filter" | "allowIncomplete">> {
  const { function: name, inclusive } = options;
  if (inclusive && name === undefined) throw new UsageError("--inclusive needs --function.");
  refuseTogether(options, "fold-allocators", "no-fold-allocators");
  const { scope } = await engine.call("screen", await applyFlags(engine, { section }, options));
  return { function: name, inclusive, filter: scope.filter, allowIncomplete: !!options["allow-incomplete"] };
}
