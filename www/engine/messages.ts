import type { Host } from "./host.ts";

export type Method = keyof Host;

export interface Call {
  id: number;
  method: Method;
  args: unknown[];
}

export type Reply =
  | { id: number; value: unknown }
  | { id: number; refusal: string; line: number | undefined }
  /** The instance is in an unknown state, and must not be used again. */
  | { crash: string }
  | { bytesRead: number };
