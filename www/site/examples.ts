import { AS_RUNS } from "../engine/reading.ts";
import type { Link } from "./links/link.ts";

// Each URL is written out so that Vite finds the file and ships it with the site. Links hold the ids.
const EXAMPLES = [
  {
    id: "heap",
    name: "massif.out",
    url: new URL("../../fixtures/examples/massif-default.out", import.meta.url),
  },
  // It has no button, and stays for the links to it.
  { id: "massif", name: "massif.out", url: new URL("../../fixtures/examples/massif.out", import.meta.url) },
  {
    id: "callgrind",
    name: "callgrind.out",
    url: new URL("../../fixtures/examples/callgrind.out", import.meta.url),
  },
  { id: "dtrace", name: "dtrace.txt", url: new URL("../../fixtures/examples/dtrace.txt", import.meta.url) },
  {
    id: "contacts-100",
    name: "contacts-100.out",
    url: new URL("../../fixtures/examples/contacts-100.out", import.meta.url),
  },
  {
    id: "contacts-200",
    name: "contacts-200.out",
    url: new URL("../../fixtures/examples/contacts-200.out", import.meta.url),
  },
  {
    id: "contacts-400",
    name: "contacts-400.out",
    url: new URL("../../fixtures/examples/contacts-400.out", import.meta.url),
  },
];

export function offerExamples(open: (link: Link) => void): void {
  for (const button of document.querySelectorAll<HTMLElement>("[data-example]")) {
    const { example = "", sizes } = button.dataset;
    const location = { kind: "example", values: example.split(" ") } as const;
    button.addEventListener("click", () => open({ location, state: sizes ? { ...AS_RUNS, sizes } : {} }));
  }
}

export async function downloadExample(id: string, signal: AbortSignal): Promise<File> {
  const example = EXAMPLES.find((known) => known.id === id);
  if (!example) throw new Error(`This copy of proflens has no example called “${id}”.`);
  try {
    const response = await fetch(example.url, { signal });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return new File([await response.blob()], `${example.name} (example)`);
  } catch (cause) {
    const advice = "Check the connection and try again.";
    throw new Error(`The example ${example.name} could not be downloaded. ${advice}`, { cause });
  }
}
