// What several files that arrive together are: parts of one run, or two runs to compare.
import type { Files } from "./files.ts";

const HEAD_BYTES = 8192;
/** Files that were copied or unpacked together differ by less, in no meaningful order. */
const LEAST_AGE_GAP_MS = 2000;
const COMPRESSED = /\.(gz|zst)$/;
/** Callgrind adds `.N` for a dump and `-NN` for a thread. A longer number is a process id. */
const PART_SUFFIX = /(\.\d{1,2})?(-\d{2,3})?$/;
const EARLIER = /(?<![a-z])(before|old|base|baseline)(?![a-z])/i;
const LATER = /(?<![a-z])(after|new)(?![a-z])/i;
/** A line of `nm`: an address, perhaps a size, a kind and a name. An undefined symbol has no address. */
const SYMBOL = /^(\S+:)?(([0-9a-f]{8}){1,2} ){1,2}[A-Za-z?] \S|^(\S+:)? {9,}[Uvw] \S/;

async function headOf(file: File): Promise<string> {
  try {
    const head = file.slice(0, HEAD_BYTES);
    const [first, second] = new Uint8Array(await head.arrayBuffer());
    if (first !== 0x1f || second !== 0x8b) return await head.text();
    const reader = file.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
    const { value } = await reader.read();
    reader.cancel().catch(() => undefined);
    return new TextDecoder().decode(value?.subarray(0, HEAD_BYTES));
  } catch {
    // The viewer reports a file that cannot be read.
    return "";
  }
}

const fieldOf = (head: string, name: string): string | undefined =>
  new RegExp(`^${name}: *(\\d+)`, "m").exec(head)?.[1];

/** Whether this is no profile, but the names for the addresses of an LTTng trace. */
function isListing(head: string): boolean {
  const lines = head.split("\n").filter((line) => line.trim());
  return lines.filter((line) => SYMBOL.test(line)).length * 2 >= Math.max(lines.length, 1);
}

function areOneRun(a: File, b: File, headA: string, headB: string): boolean {
  const agree = (name: string): boolean => fieldOf(headA, name) === fieldOf(headB, name);
  if (!agree("pid")) return false;
  // In a container every run may get the same pid, so that alone says nothing.
  if (fieldOf(headA, "pid") && !(agree("part") && agree("thread"))) return true;
  const mayBeCallgrind = /^(events:|# callgrind format)/m.test(headA) || a.name.endsWith(".zst");
  const stemOf = ({ name }: File): string => name.replace(COMPRESSED, "").replace(PART_SUFFIX, "");
  return mayBeCallgrind && a.name !== b.name && stemOf(a) === stemOf(b);
}

/** "Before" is the file whose name says so, or else the older, or else `a`. */
function asPair(a: File, b: File): Files {
  const lateness = ({ name }: File): number => Number(LATER.test(name)) - Number(EARLIER.test(name));
  const gap = a.lastModified - b.lastModified;
  const isReversed = (lateness(a) - lateness(b) || (Math.abs(gap) < LEAST_AGE_GAP_MS ? 0 : gap)) > 0;
  return isReversed ? { files: [a], baseline: [b] } : { files: [b], baseline: [a] };
}

/** The likelier reading of the files, and the other one if there is one. */
export async function readingsOf(files: File[]): Promise<[Files, Files?]> {
  const merged = { files, baseline: [] };
  const [a, b] = files;
  if (!a || !b || files.length > 2) return [merged];
  const heads = await Promise.all([headOf(a), headOf(b)]);
  if (heads.some(isListing)) return [merged];
  return areOneRun(a, b, ...heads) ? [merged, asPair(a, b)] : [asPair(a, b), merged];
}
