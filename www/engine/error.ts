export type ErrorCode = "out-of-memory" | "engine-stopped";

/** A profile cannot be opened, or a question about it cannot be answered. The message is for the user. */
export class ProfileError extends Error {
  override readonly name = "ProfileError";
  /** The line of the file that caused it, if one did. */
  readonly line: number | undefined;
  /** After "out-of-memory" and "engine-stopped" the profile is closed. An ordinary refusal has no code. */
  readonly code: ErrorCode | undefined;

  constructor(message: string, line?: number, code?: ErrorCode) {
    super(message);
    this.line = line;
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
