import type { Host } from "./host.ts";
import type { Queries } from "./queries.ts";

export type Methods = Omit<Host, "run"> & Queries;
export type Method = keyof Methods;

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
