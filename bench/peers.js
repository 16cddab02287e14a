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
  callgrind: desktop("KCachegrind", "kcachegrind", 2),
  massif: desktop("Massif Visualizer", "massif-visualizer", 2.5),
  dtrace: {
    title: "inferno",
    needs: ["inferno-collapse-dtrace", "inferno-flamegraph"],
    cold: 0.8,
    warm: 1.5,
    time: (file) => timeToExit("sh", ["-c", 'inferno-collapse-dtrace "$0" | inferno-flamegraph', file]),
  },
};

/**
 * That of a recording, if it is installed.
 * @param {string} name
 */
export function peerOf(name) {
  const peer = PEERS[name.split("-")[0] ?? ""];
  return peer?.needs.every(isInstalled) ? peer : undefined;
}
