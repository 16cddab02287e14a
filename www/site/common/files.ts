import { lasting } from "../../engine/files.ts";
import { nameOf } from "../../viewer/input/requests.ts";

/** A profile's files, and those of the profile that it is compared with, if any. */
export interface Files {
  files: File[];
  baseline: File[];
  /** They name the addresses of both. */
  binaries?: File[];
}

export const allOf = ({ files, baseline, binaries = [] }: Files): File[] => [
  ...files,
  ...baseline,
  ...binaries,
];

export function titleOf({ files, baseline, binaries = [] }: Files): string {
  const runs = baseline.length > 0 ? `${nameOf(files)} vs ${nameOf(baseline)}` : nameOf(files);
  return binaries.length > 0 ? `${runs} with ${nameOf(binaries)}` : runs;
}

export function totalSize(files: { size: number }[]): number {
  return files.reduce((sum, file) => sum + file.size, 0);
}

export function describeSize(bytes: number): string {
  const units = ["B", "KiB", "MiB", "GiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  const value = bytes / 1024 ** power;
  return `${value.toLocaleString("en", { maximumFractionDigits: value < 100 ? 1 : 0 })} ${units[power]}`;
}

const SAMPLE_BYTES = 16 << 10;

/**
 * The same id whenever the same files are opened, so that they are listed once. It hashes names, sizes, dates
 * and both ends of each file, which takes no longer for a large one.
 */
export async function identify({ files, baseline, binaries = [] }: Files): Promise<string> {
  const partsOf = async (file: File): Promise<Blob> => {
    const [facts, bytes] = [JSON.stringify([file.name, file.size, file.lastModified]), await lasting(file)];
    return new Blob([facts, bytes.slice(0, SAMPLE_BYTES), bytes.slice(-SAMPLE_BYTES)]);
  };
  const parts = await Promise.all([
    ...files.map(partsOf),
    ...baseline.flatMap((file) => ["baseline", partsOf(file)]),
    ...binaries.flatMap((file) => ["binary", partsOf(file)]),
  ]);
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (const byte of new Uint8Array(await new Blob(parts).arrayBuffer())) {
    low = Math.imul(low ^ byte, 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ byte, 0x85ebca6b);
  }
  return [low, high].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}
