import { fetchProfile } from "../../viewer/input/fetch-profile.ts";
import { describeSize } from "../common/files.ts";
import { dismiss, notify } from "../common/notices.ts";
import { hostedUrl, type Location } from "./link.ts";

/** Downloads the files of a link, with a notice that shows the progress and can cancel. */
export async function downloadHosted(
  { values, baseline = [] }: Location,
  format: string | undefined,
  controller: AbortController,
): Promise<File[]> {
  const urls = [...values, ...baseline].map(hostedUrl);
  const lead = `Downloading from ${urls[0]?.host}…`;
  const message = notify("download", lead, { action: { label: "Cancel", run: () => controller.abort() } });
  const counter = message.appendChild(document.createElement("span"));
  // A screen reader would read out every step.
  counter.ariaHidden = "true";
  const loaded = urls.map(() => 0);
  try {
    return await Promise.all(
      urls.map((url, index) =>
        fetchProfile(
          url.href,
          {
            format,
            signal: controller.signal,
            onProgress: (progress) => {
              loaded[index] = progress.loaded;
              counter.textContent = ` ${describeSize(loaded.reduce((sum, bytes) => sum + bytes))}`;
            },
          },
          (index < values.length ? values : baseline).length === 1,
        ),
      ),
    );
  } finally {
    // A later download may have put its own notice there.
    if (message.isConnected) dismiss("download");
  }
}
