import { describeSize, type Files } from "../common/files.ts";
import { dismiss, notify } from "../common/notices.ts";
import { downloadExample } from "../examples.ts";
import type { Recents } from "../recents/recents.ts";
import { downloadsOf } from "./hosted.ts";
import { hostedUrl, type Link } from "./link.ts";
import { unpack } from "./packing.ts";

/** Downloads the files of a link, with a notice that shows the progress and can cancel. */
async function downloadHosted(link: Link, opening: AbortController): Promise<File[]> {
  const downloads = downloadsOf(link);
  opening.signal.addEventListener("abort", () => downloads.controller.abort());
  const lead = `Downloading from ${hostedUrl(link.location.values[0] ?? "").host}…`;
  const message = notify("download", lead, { action: { label: "Cancel", run: () => opening.abort() } });
  const counter = message.appendChild(document.createElement("span"));
  // A screen reader would read out every step.
  counter.ariaHidden = "true";
  downloads.onProgress = (loaded) => (counter.textContent = ` ${describeSize(loaded)}`);
  try {
    return await downloads.files;
  } finally {
    // A later download may have put its own notice there.
    if (message.isConnected) dismiss("download");
  }
}

export async function filesAt(link: Link, recents: Recents, opening: AbortController): Promise<Files> {
  const { kind, values, baseline = [] } = link.location;
  const split = (all: File[]): Files => ({
    files: all.slice(0, values.length),
    baseline: all.slice(values.length),
  });
  const named = [...values, ...baseline];
  switch (kind) {
    case "src":
      return split(await downloadHosted(link, opening));
    case "data":
      return split(named.map(unpack));
    case "example":
      return split(await Promise.all(named.map((id) => downloadExample(id, opening.signal))));
    case "recent":
      return recents.filesOf(values[0] ?? "");
  }
}
