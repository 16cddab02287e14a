// A browser compiles code when it is first called, and optimizes it once it has run for a while. Showing
// made-up profiles out of sight, while the user is still choosing a file, takes both off the real one's time.
import { render } from "lit";
import { Connection, type Platform } from "../engine/connection.ts";
import type { Theme } from "../engine/generated/protocol.ts";
import { OpenProfile, type ProfileHost } from "../viewer/open-profile.ts";
import { Panel } from "../viewer/parts/panel.ts";
import { PROFILES } from "./rehearsal-profiles.ts";

const BLACK: Theme["text"] = [0, 0, 0];
const THEME: Theme = { background: BLACK, text: BLACK, muted: BLACK, accent: BLACK, font: "sans-serif" };

const ignore = (): void => undefined;
const HOST: ProfileHost = {
  requestUpdate: ignore,
  fail: ignore,
  changed: ignore,
  moved: ignore,
  succeeded: ignore,
  reopen: ignore,
  addBaseline: ignore,
  addBinaries: ignore,
  sourcesChanged: ignore,
};

/** Laid out like the viewer, but neither painted nor reachable. */
function hiddenStage(viewer: Element): { holder: HTMLElement; frame: HTMLElement } {
  const [holder, frame] = [document.createElement("div"), document.createElement("div")];
  holder.inert = true;
  Object.assign(holder.style, { position: "fixed", inset: "0", height: "100%", visibility: "hidden" });
  frame.className = "frame";
  const root = holder.attachShadow({ mode: "closed" });
  root.adoptedStyleSheets = [...(viewer.shadowRoot?.adoptedStyleSheets ?? [])];
  root.append(frame);
  return { holder, frame };
}

async function play(engine: Connection, text: string, frame: HTMLElement): Promise<void> {
  await engine.call("begin", undefined);
  await engine.call("pushBlob", new Blob([text]));
  await engine.call("endFile");
  await engine.call("finish");
  const opened = await OpenProfile.create(
    engine,
    { name: "", source: [], reading: { kind: "one" }, binaries: [], sources: new Map() },
    {},
    HOST,
  );
  render(opened.render({ theme: THEME, isCompact: false, isNarrow: false, isTall: true }), frame);
  const panels = [...frame.querySelectorAll(".panel")].filter((panel) => panel instanceof Panel);
  await Promise.all(panels.map((panel) => panel.settled()));
}

/** Workers share compiled code, so this one can be thrown away. Gives a function that stops it. */
export function rehearse(platform: Platform, viewer: Element): () => void {
  const engine = new Connection(platform);
  const { holder, frame } = hiddenStage(viewer);
  const stop = (): void => {
    holder.remove();
    engine.close();
  };
  const playAll = async (): Promise<void> => {
    await engine.start(await platform.compile());
    document.body.append(holder);
    for (const profile of PROFILES) await play(engine, profile(), frame);
  };
  // A failure shows when a profile is opened.
  playAll().then(stop, stop);
  return stop;
}
