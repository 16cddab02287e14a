import { getSystemErrorMap } from "node:util";
import { messageOf } from "../../engine/error.ts";

/** The exit code for a broken budget, and for nothing else. */
export const OVER_BUDGET = 1;
/** The exit code for unreadable input, bad usage and any other failure. */
export const FAILURE = 2;

/** The command line is wrong, so the message is followed by a pointer to the help. */
export class UsageError extends Error {}

/** "no such file or directory", without the system call and the path that Node adds. */
export function causeOf(error: unknown): string {
  const { errno = 0 } = Object(error) as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? messageOf(error);
}
