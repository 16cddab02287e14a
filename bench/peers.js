// The program that each format's first view is compared with.
import { DESKTOP, isInstalled, timeToExit, timeToWindow } from "./programs.js";

/**
 * `cold` and `warm` are how many times sooner proflens must be, from a link and on an open page.
 * @typedef {{ title: string, needs: string[], cold: number, warm: number, time: (file: string) => number }} Peer
 */

/** @type {(title: string, program: string, cold: number) => Peer} */
const desktop = (title, program, cold) => ({
  title,
  needs: [program, ...DESKTOP],
  cold,
  warm: 4,
  time: (file) => timeToWindow(program, file),
});

/** @type {Record<string, Peer>} */
const PEERS = {
  // At this size, most of either time is start-up.
  "callgrind-default.out": { ...desktop("KCachegrind", "kcachegrind", 1.2), warm: 2 },
  callgrind: desktop("KCachegrind", "kcachegrind", 2),
  massif: desktop("Massif Visualizer", "massif-visualizer", 3),
  dtrace: {
    title: "inferno",
    needs: ["inferno-collapse-dtrace", "inferno-flamegraph"],
    cold: 0.75,
    warm: 1.5,
    time: (file) => timeToExit("sh", ["-c", 'inferno-collapse-dtrace "$0" | inferno-flamegraph', file]),
  },
};

/**
 * That of a recording, if it is installed.
 * @param {string} name
 */
export function peerOf(name) {
  const peer = PEERS[name] ?? PEERS[name.split("-")[0] ?? ""];
  return peer?.needs.every(isInstalled) ? peer : undefined;
}
