import type { ErrorCode } from "./error.ts";
import type { Requests } from "./generated/protocol.ts";
import type { Host, Tools } from "./host.ts";

type Queries = {
  [Name in keyof Requests]: Requests[Name] extends [null, infer Reply]
    ? () => Reply
    : (argument: Requests[Name][0]) => Requests[Name][1];
};

export type Methods = Omit<Host, "run"> & Tools & Queries;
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
  | { id: number; refusal: string; code: ErrorCode; line: number | undefined }
  | Crash
  | { bytesRead: number; total?: number };
