/** A profile cannot be opened, or a question about it cannot be answered. The message is for the user. */
export class ProfileError extends Error {
  override readonly name = "ProfileError";
  /** The line of the file that caused it, if one did. */
  readonly line: number | undefined;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether the lean engine refused something that the full one can do. */
export function needsFullEngine(error: unknown): boolean {
  return messageOf(error) === "This needs the full engine.";
}
