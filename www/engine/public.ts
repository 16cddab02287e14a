// What the browser's and Node's entries both export.
export { type ErrorCode, ProfileError } from "./error.ts";
export type {
  Amount,
  Compared,
  ComparedRow,
  Finding,
  FindingPart,
  HistogramInfo,
  Info,
  RouteFrame,
  Timeline,
  Top,
  TopRow,
  Trend,
  TrendFunction,
  TrendRun,
  TrendScaling,
} from "./generated/protocol.ts";
export type { OpenOptions, Source } from "./load.ts";
export { compare } from "./profile.ts";
export type { CompareOptions, OwnershipOptions, Profile, SectionOptions, TopOptions } from "./profile.ts";
export type { TrendOptions } from "./trend.ts";
