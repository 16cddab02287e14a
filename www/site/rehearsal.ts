// A browser compiles WebAssembly when it is first called, and optimizes it once it has run for a while. Reading the
// examples while the user is still choosing a file takes both off that file's time.
import { Connection, type Platform } from "../engine/connection.ts";
import { downloadExample } from "./examples.ts";

const EXAMPLES = ["callgrind", "dtrace", "massif"];
/** After this much of a format, its loops count as hot. */
const HOT_BYTES = 2 << 20;

async function play(engine: Connection, example: File): Promise<void> {
  for (let read = 0; read < HOT_BYTES; read += example.size) {
    await engine.call("begin", undefined);
    await engine.call("pushBlob", example);
    await engine.call("endFile");
    await engine.call("finish");
    await engine.call("prepare", {});
    await engine.call("findings", { section: 0 });
  }
}

/** Workers share compiled code, so this one can be thrown away. Gives a function that stops it. */
export function rehearse(platform: Platform): () => void {
  const [engine, stopping] = [new Connection(platform), new AbortController()];
  const stop = (): void => {
    stopping.abort();
    engine.close();
  };
  const playAll = async (): Promise<void> => {
    await engine.start(await platform.compile());
    for (const id of EXAMPLES) await play(engine, await downloadExample(id, stopping.signal));
  };
  const report = (error: unknown): void => {
    if (!stopping.signal.aborted) console.warn("The engine could not be warmed up.", error);
  };
  void playAll().catch(report).finally(stop);
  return stop;
}
