import type { RefusalCode } from "./generated/protocol.ts";

/** After "out-of-memory" and "engine-stopped" the profile is closed. */
export type ErrorCode = RefusalCode | "unavailable" | "closed" | "out-of-memory" | "engine-stopped";

/** A profile cannot be opened, or a question about it cannot be answered. The message is for the user. */
export class ProfileError extends Error {
  override readonly name = "ProfileError";
  readonly code: ErrorCode;
  /** The line of the file that caused it, if one did. */
  readonly line: number | undefined;

  constructor(code: ErrorCode, message: string, line?: number) {
    super(message);
    this.code = code;
    this.line = line;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const engineMissing = (url: URL, error: unknown): ProfileError =>
  new ProfileError("unavailable", `The engine could not be loaded from ${url.href} (${messageOf(error)}).`);

/** The same error after words that say what it is about. */
export const prefixed = (lead: string, error: unknown): ProfileError =>
  new ProfileError(error instanceof ProfileError ? error.code : "unreadable", lead + messageOf(error));
