// Made-up profiles that run the same code as real ones of the three main formats.

/** Enough for a parser's loops to count as hot. */
const BYTES = 2 << 20;

const times = (count: number, text: (at: number) => string): string =>
  Array.from({ length: count }, (_, at) => text(at)).join("");

const callgrindFunction = (at: number): string =>
  `fn=(${at}) f${at}'g\n0x1${at} 1 9\n+2 * ${at}\n+3 * ${at}\n+1 +1 2 1\njump=1 +2 *\n+4 * ${at}\n` +
  `+2 * ${at} 1\ncfn=(${at >> 1})\ncalls=1 0x10 1\n* * 0\n`;

const massifNode = (depth: number): string =>
  `${" ".repeat(depth + 1)}n${Number(depth < 29)}: 99 0x1: f${depth} (a.c:1)\n`;

const massifSnapshot = (at: number): string =>
  `snapshot=${at}\ntime=${at}\nmem_heap_B=99\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=detailed\n` +
  `n1: 99 (heap)\n${times(30, massifNode)}`;

const dtraceStack = (at: number): string =>
  `\n${times(6, (depth) => `              a\`f${at >> depth}+0x4\n`)}                1\n`;

const repeated = (head: string, body: string): string => head + body.repeat(Math.ceil(BYTES / body.length));

export const PROFILES: (() => string)[] = [
  () =>
    repeated("creator: callgrind-3\npositions: instr line\nevents: Ir Dr\n", times(1500, callgrindFunction)),
  () => repeated("\n", times(1500, dtraceStack)),
  () => repeated("desc: (none)\ncmd: a\ntime_unit: i\n", times(200, massifSnapshot)),
];
