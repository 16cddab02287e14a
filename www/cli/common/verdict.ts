import type { Connection } from "../../engine/connection.ts";
import type { Budget, BudgetRequest } from "../../engine/generated/protocol.ts";
import { UsageError } from "./errors.ts";
import { type Options, refuseTogether } from "./options.ts";
import { applyFlags } from "./view.ts";

export const verdictOf = ({ passes }: { passes: boolean }): string => (passes ? "Passed" : "Failed");

/** One line for each section that the budget covers. */
export const verdictLines = (budget: Budget): string[] =>
  (budget.sections ?? [budget]).map((each) => `${verdictOf(each)}. ${each.text}`);

/** What a limit applies to: a function or the total, and what the filters keep of it. */
export async function heldOf(
  engine: Connection,
  options: Options,
  section: number | undefined,
): Promise<Pick<BudgetRequest, "function" | "inclusive" | "filter">> {
  const { function: name, inclusive } = options;
  if (inclusive && name === undefined) throw new UsageError("--inclusive needs --function.");
  refuseTogether(options, "fold-allocators", "no-fold-allocators");
  const { scope } = await engine.call("screen", await applyFlags(engine, { section }, options));
  return { function: name, inclusive, filter: scope.filter };
}
