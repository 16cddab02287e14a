// Stands in for ../script.ts: an exported file exports with its own script.
import { IDS, type Script } from "../page.ts";
import { partOf } from "./parts.ts";

export function standaloneScript(): Script {
  const { text, dataset } = partOf(IDS.script);
  return { code: text, hash: dataset.hash ?? "" };
}
