// Made-up profiles that run the same code as real ones of the three main formats, and are just large enough
// for its loops to count as hot.

const times = (count: number, text: (at: number) => string): string =>
  Array.from({ length: count }, (_, at) => text(at)).join("");

const REPEATED_COSTS = "+2 * 7\n+3 * 7 1\n+1 +1 7\njump=1 +2 *\n".repeat(2);

const callgrindFunction = (at: number): string =>
  `fn=(${at}) f${at}'g\n0x1${at} 1 9\n+4 * ${at % 3000} 1\n${REPEATED_COSTS}` +
  `cfn=(${at >> 1})\ncalls=1 0x10 1\n* * 0\ncfn=(${at >> 2})\ncalls=1 0x10 1\n* * 0\n`;

const dtraceFrame = (id: number): string => `      a\`f${id}\n`;
const DTRACE_CALLEES = times(9, dtraceFrame);
const dtraceStack = (at: number): string => `\n${DTRACE_CALLEES}${dtraceFrame(at)}                1\n`;

const massifNode = (depth: number): string =>
  `${" ".repeat(depth + 1)}n${Number(depth < 99)}: ${199 - depth} 0x1: f${depth} (a.c:1)\n`;
const MASSIF_TREE = `heap_tree=detailed\nn1: 199 (heap)\n${times(100, massifNode)}`;
const massifSnapshot = (at: number): string =>
  `snapshot=${at}\ntime=${at}\nmem_heap_B=199\nmem_heap_extra_B=0\nmem_stacks_B=0\n${MASSIF_TREE}`;

export const PROFILES: (() => string)[] = [
  () => `creator: callgrind-3\npositions: instr line\nevents: Ir Dr\n${times(20_000, callgrindFunction)}`,
  () => times(12_000, dtraceStack),
  () => `desc: (none)\ncmd: a\ntime_unit: i\n${times(400, massifSnapshot)}`,
];
