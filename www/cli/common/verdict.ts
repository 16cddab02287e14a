import type { Budget } from "../../engine/generated/protocol.ts";

export const verdictOf = ({ passes }: { passes: boolean }): string => (passes ? "Passed" : "Failed");

/** One line for each section that the budget covers. */
export const verdictLines = (budget: Budget): string[] =>
  (budget.sections ?? [budget]).map((each) => `${verdictOf(each)}. ${each.text}`);
