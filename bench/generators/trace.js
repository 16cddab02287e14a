// Trace Event JSON of a server: its threads handle requests, each a random walk through one call tree.
import { randomNumbers } from "../random.js";

const THREADS = 64;
const STACKS = 5000;
const FUNCTIONS = 1500;
const DEEPEST = 24;
const MODULES = ["net", "http", "json", "db", "cache", "auth", "log", "alloc"];
const VERBS = ["read", "write", "parse", "find", "insert", "encode", "check", "flush"];

/** @typedef {{ name: string, depth: number, chance: number, callees: Stack[] }} Stack */

/**
 * A few functions have many callers, and a few stacks are far hotter than the rest.
 * @param {() => number} random
 */
function callTree(random) {
  /** @type {Stack} */
  const root = { name: "handle_request", depth: 1, chance: 1, callees: [] };
  const stacks = [root];
  while (stacks.length < STACKS) {
    const caller = stacks[Math.floor(random() ** 0.7 * stacks.length)] ?? root;
    const number = Math.floor(random() ** 2 * FUNCTIONS);
    const name = `${MODULES[number % 8]}::${VERBS[(number >> 3) % 8]}_${number}`;
    if (caller.depth === DEEPEST || caller.callees.some((callee) => callee.name === name)) continue;
    const callee = { name, depth: caller.depth + 1, chance: 0.4 + 0.6 * random(), callees: [] };
    caller.callees.push(callee);
    stacks.push(callee);
  }
  return root;
}

/**
 * Each call is one complete event, written when it returns.
 * @param {number} calls
 * @param {number} threads
 */
export default function* trace(calls, threads = THREADS) {
  const random = randomNumbers(0x2545f491);
  const root = callTree(random);
  const clocks = Array.from({ length: threads }, () => 0);
  let text = "";

  /** @type {(stack: Stack, thread: number, start: number) => number} */
  function call({ name, callees }, thread, start) {
    calls--;
    let now = start + 20 + Math.floor(random() ** 4 * 5000);
    for (const callee of callees) {
      if (calls > 0 && random() < callee.chance) now = call(callee, thread, now) + 10;
    }
    text += `,\n{"ph":"X","pid":1,"tid":${thread + 1},"ts":${start / 1000},"dur":${(now - start) / 1000},"name":"${name}"}`;
    return now;
  }

  yield '{"traceEvents":[\n{"ph":"M","pid":1,"name":"process_name","args":{"name":"server"}}';
  for (let thread = 0; calls > 0; thread = (thread + 1) % threads) {
    clocks[thread] = call(root, thread, (clocks[thread] ?? 0) + Math.floor(random() * 100_000));
    yield text;
    text = "";
  }
  yield "\n]}\n";
}
