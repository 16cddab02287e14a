import { find } from "./dom.ts";
import type { Screens } from "./screens.ts";

// Each URL is written out so that Vite finds the file and ships it with the site.
const EXAMPLES = [
  { id: "massif", name: "massif.out", url: new URL("../../fixtures/examples/massif.out", import.meta.url) },
  {
    id: "callgrind",
    name: "callgrind.out",
    url: new URL("../../fixtures/examples/callgrind.out", import.meta.url),
  },
  { id: "dtrace", name: "dtrace.txt", url: new URL("../../fixtures/examples/dtrace.txt", import.meta.url) },
];

export function offerExamples(screens: Screens): void {
  for (const { id, name, url } of EXAMPLES) {
    const button = find(`[data-example="${id}"]`, HTMLElement);
    button.addEventListener("click", () => {
      button.setAttribute("aria-busy", "true");
      void download(url).then((blob) => {
        button.removeAttribute("aria-busy");
        if (blob) return screens.open(blob, `${name} (example)`);
        screens.showStart(`The example ${name} could not be downloaded. Check the connection and try again.`);
      });
    });
  }
}

async function download(url: URL): Promise<Blob | undefined> {
  try {
    const response = await fetch(url);
    return response.ok ? await response.blob() : undefined;
  } catch {
    return undefined;
  }
}
