// Times as people type them. The command line uses this too, so it touches no DOM.

const POWERS: Record<string, number> = { "": 0, ns: 0, us: 3, µs: 3, μs: 3, ms: 6, s: 9 };

/** "10,000", "10us" or "1.5 ms" in nanoseconds. */
export function parseTime(text: string): number | undefined {
  const [, digits, unit = ""] =
    /^((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?) ?([nuµμm]?s)?$/.exec(text.trim()) ?? [];
  // Through the exponent, since 1.1 * 1000 is not 1100.
  const time = Number(`${digits?.replaceAll(",", "")}e${POWERS[unit]}`);
  return Number.isFinite(time) ? time : undefined;
}

export const nanoseconds = (time: number): string => `${time.toLocaleString("en")} ns`;
