// Profiles that grow along one axis each. `n` is the smaller of the two sizes, and `seed` changes the costs.
// `hub` is the function whose callers and callees are asked for, if that is not `main`.
/** @type {(count: number, text: (index: number) => string) => string} */
const times = (count, text) => Array.from({ length: count }, (_, index) => text(index)).join("");

/** @type {(index: number, seed: number) => number} */
const cost = (index, seed) => 1 + (((index + 1) * (7919 + 104 * seed)) % 997);

const RUN = "desc: (none)\ncmd: ./app\ntime_unit: i\n";

/** @type {(number: number, first: number, sites: number, seed: number) => string} */
function snapshot(number, first, sites, seed) {
  const sizes = Array.from({ length: sites }, (_, site) => cost(first + site, seed) + number);
  const heap = sizes.reduce((sum, size) => sum + size);
  const site = (/** @type {number} */ at) =>
    ` n1: ${sizes[at]} 0x${first + at + 100}: site${first + at} (a.c:${at + 1})\n  n0: ${sizes[at]} 0x1: main (a.c:1)\n`;
  return (
    `snapshot=${number}\ntime=${number * 100}\nmem_heap_B=${heap}\nmem_heap_extra_B=0\nmem_stacks_B=0\n` +
    `heap_tree=${number === 0 ? "peak" : "detailed"}\nn${sites}: ${heap} (heap allocation functions) malloc\n${times(sites, site)}`
  );
}

/** @type {(frames: string[], value: number) => string} */
const stack = (frames, value) =>
  `\n${frames.map((frame) => `${" ".repeat(14)}app\`${frame}+0x4\n`).join("")}${String(value).padStart(17)}\n`;

const CALLS = "events: Ir\nfl=a.c\n";

/** @type {Record<string, { n: number, hub?: string, text: (n: number, seed: number) => string }>} */
export const AXES = {
  "Massif runs": { n: 300, text: (n, seed) => times(n, (run) => RUN + snapshot(0, run, 3, seed)) },
  "Massif sites": { n: 10_000, text: (n, seed) => RUN + snapshot(0, 0, n, seed) + snapshot(1, 0, n, seed) },
  "Massif snapshots with new sites": {
    n: 3000,
    text: (n, seed) => RUN + times(n, (number) => snapshot(number, 2 * number, 4, seed)),
  },
  "Callgrind functions": {
    n: 10_000,
    text: (n, seed) =>
      CALLS +
      times(
        n,
        (at) => `fn=f${at}\n1 ${cost(at, seed)}\nfn=main\ncfn=f${at}\ncalls=1 1\n2 ${cost(at, seed)}\n`,
      ),
  },
  "Callgrind callers": {
    hub: "leaf",
    n: 10_000,
    text: (n, seed) =>
      `${CALLS}fn=leaf\n1 ${n * (seed + 1000)}\n` +
      times(n, (at) => `fn=f${at}\n1 ${cost(at, seed)}\ncfn=leaf\ncalls=1 1\n2 ${seed + 1000}\n`),
  },
  "Callgrind depth": {
    hub: "f5000",
    n: 10_000,
    text: (n, seed) =>
      CALLS +
      times(
        n,
        (at) => `fn=f${at}\n1 ${seed + 1}\ncfn=f${at + 1}\ncalls=1 1\n2 ${(n - at - 1) * (seed + 1)}\n`,
      ),
  },
  "Callgrind lines": {
    n: 30_000,
    text: (n, seed) => `${CALLS}fn=main\n${times(n, (at) => `${at + 1} ${cost(at, seed)}\n`)}`,
  },
  "DTrace stacks": {
    hub: "leaf",
    n: 10_000,
    text: (n, seed) => times(n, (at) => stack(["leaf", `f${at}`, "main"], cost(at, seed))),
  },
  "DTrace depth": {
    hub: "f5000",
    n: 10_000,
    text: (n, seed) =>
      stack(times(n, (at) => `f${at} `).split(" ", n), 5 + seed) + stack(["idle", "main"], 9),
  },
  "DTrace intervals": {
    n: 2000,
    text: (n, seed) =>
      times(
        n,
        (at) =>
          `\nSecond ${at}:\n${times(3, (row) => stack([`f${3 * at + row}`, "main"], cost(at + row, seed)))}`,
      ),
  },
};
