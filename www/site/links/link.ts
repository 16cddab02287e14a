// The fragment of the address. Links are kept for good: docs/site.md describes version 1.
import { stateFromParameters, stateToParameters, type ViewState } from "../../engine/state.ts";

const VERSION = 1;
const KINDS = ["src", "data", "example", "recent"] as const;

/** Where a profile's files are. The kind is the parameter's name, which is repeated for each value. */
export interface Location {
  kind: (typeof KINDS)[number];
  values: string[];
  /** The baseline's files, in the same form. A recent profile's entry lists its own. */
  baseline?: string[];
  /** The address of a list of source files and binaries. */
  related?: string;
}

export interface Link {
  location: Location;
  state: ViewState;
}

/** A link is often copied with the full stop or the bracket after it. Only what a user typed may end in a dot. */
function withoutPunctuation(text: string): string {
  const last = text.slice(text.lastIndexOf("&") + 1);
  if (/^(search|key)=/.test(last)) return text;
  return text.replace(last.includes("(") ? /\.+$/ : /[.)]+$/, "");
}

/** Gives undefined for a fragment that names no profile, and throws for one that this release cannot read. */
export function readLink(fragment: string): Link | undefined {
  const text = withoutPunctuation(fragment.replace(/^#/, ""));
  const parameters = new URLSearchParams(text);
  checkVersion(parameters.get("v"));
  const kind = KINDS.find((name) => parameters.has(name));
  if (!kind) return undefined;
  // In a URL typed by hand, as in `src=g++.out`, a plus is no space.
  const literal = new URLSearchParams(text.replaceAll("+", "%2B"));
  const related = literal.get("related") ?? undefined;
  const location = { kind, values: literal.getAll(kind), baseline: literal.getAll("baseline"), related };
  return { location, state: stateFromParameters(parameters) };
}

/** Whether a fragment ends in the middle of a value of the view. */
export function hasCutView(fragment: string): boolean {
  const [name, value = ""] = [...new URLSearchParams(fragment.replace(/^#/, ""))].at(-1) ?? [];
  return (
    /^[[{]/.test(value) &&
    !/[\]}]$/.test(value) &&
    !(String(name) in stateFromParameters(new URLSearchParams([[String(name), value]])))
  );
}

function checkVersion(version: string | null): void {
  if (version === null || version === String(VERSION)) return;
  throw new Error(
    Number(version) > VERSION
      ? `This link was made by a newer proflens (link version ${version}). Open it in an up-to-date copy.`
      : `This link is damaged: “${version}” is not a link version.`,
  );
}

function filesOf({ kind, values, baseline = [], related }: Location): string[][] {
  return [
    ...values.map((value) => [kind, value]),
    ...baseline.map((value) => ["baseline", value]),
    ...(related ? [["related", related]] : []),
  ];
}

export function writeLink({ location, state }: Link): string {
  const parameters = new URLSearchParams([
    ["v", String(VERSION)],
    ...filesOf(location),
    ...stateToParameters(state),
  ]);
  const readable = parameters
    .toString()
    .replaceAll("+", "%20")
    .replace(/%2F|%3A|%2C/g, decodeURIComponent);
  return `#${readable}`;
}

export function isSameLocation(a: Location, b: Location): boolean {
  return JSON.stringify(filesOf(a)) === JSON.stringify(filesOf(b));
}

/** This page's address with another fragment, or with none. */
export function addressOf(link: Link | undefined): string {
  return location.href.replace(/#.*/, "") + (link ? writeLink(link) : "");
}

/** Resolves a `src` against the page. */
export function hostedUrl(src: string): URL {
  if (src.trim() === "") throw new Error("This link has an empty src. Put a profile's address after it.");
  let url: URL;
  try {
    url = new URL(src, location.href);
  } catch {
    throw new Error(`This link's src is not an address: ${src}`);
  }
  if (url.protocol === "http:" || url.protocol === "https:") return url;
  throw new Error(`A link can open only http and https addresses, not ${url.protocol} ones.`);
}
