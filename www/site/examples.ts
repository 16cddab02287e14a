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
];

export function offerExamples(open: (id: string) => void): void {
  for (const button of document.querySelectorAll<HTMLElement>("[data-example]")) {
    button.addEventListener("click", () => open(button.dataset.example ?? ""));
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
