import type { Script } from "./page.ts";

// www/build/standalone.js writes this. Through a glob, the viewer also bundles without that step.
const built = import.meta.glob<Script>("../../target/standalone/script.json", {
  eager: true,
  import: "default",
});

/** The viewer that goes into an exported file. */
export function standaloneScript(): Script {
  const [script] = Object.values(built);
  if (!script) throw new Error("This build cannot export HTML. `cargo xtask build` makes one that can.");
  return script;
}
