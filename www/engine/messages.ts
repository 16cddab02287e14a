import type { Host } from "./host.ts";

export type Method = keyof Host;

export interface Call {
  id: number;
  method: Method;
  args: unknown[];
}

/** The instance is in an unknown state, and must not be used again. */
export interface Crash {
  crash: string;
  isOutOfMemory?: boolean;
}

export type Reply =
  | { id: number; value: unknown }
  | { id: number; refusal: string; line: number | undefined }
  | Crash
  | { bytesRead: number };
