// A Massif profile in which every snapshot is detailed. Its snapshots grow in number with its size.
import { randomNumbers } from "../random.js";

const SITES = 300;
const CALLERS = 4;
const DEPTH = 12;

/** @param {number} bytes */
export default function* massif(bytes) {
  const random = randomNumbers(0x7f4a7c15);
  const sizes = Array.from({ length: SITES * CALLERS }, () => Math.floor(random() ** 4 * 1e6) + 16);
  /** @type {(depth: number, children: number, size: number, id: number) => string} */
  const node = (depth, children, size, id) =>
    `${" ".repeat(depth)}n${children}: ${size} 0x${(0x400000 + id * 16).toString(16)}: step_${id} (unit_${id % 50}.c:${id % 900})\n`;
  yield "desc: --detailed-freq=1 --threshold=0\ncmd: ./generated\ntime_unit: i\n";
  for (let snapshot = 0; bytes > 0; snapshot++) {
    let [tree, heap] = ["", 0];
    for (let site = 0; site < SITES; site++) {
      let [paths, held] = ["", 0];
      for (let path = site * CALLERS; path < (site + 1) * CALLERS; path++) {
        const size = (sizes[path] = Math.max(16, (sizes[path] ?? 0) + Math.floor((random() - 0.48) * 2000)));
        for (let depth = 2; depth <= DEPTH; depth++)
          paths += node(depth, Number(depth < DEPTH), size, SITES + (path >> (depth - 2)) * DEPTH + depth);
        held += size;
      }
      tree += node(1, CALLERS, held, site) + paths;
      heap += held;
    }
    const totals = `time=${snapshot * 1e6}\nmem_heap_B=${heap}\nmem_heap_extra_B=0\nmem_stacks_B=0`;
    const root = `n${SITES}: ${heap} (heap allocation functions) malloc/new/new[], --alloc-fns, etc.`;
    const text = `#-----------\nsnapshot=${snapshot}\n#-----------\n${totals}\nheap_tree=detailed\n${root}\n${tree}`;
    bytes -= text.length;
    yield text;
  }
}
