import { fileURLToPath } from "node:url";
import { wasmUrl, workerUrl } from "../../engine/assets.ts";
import { pack } from "../../standalone/packing.ts";
import { assemblePage, type Report } from "../../standalone/page.ts";
import { standaloneScript } from "../../standalone/script.ts";
import { UsageError } from "../common/errors.ts";
import { type Bytes, chunksOf, shortNameOf, STANDARD_STREAM, streamOf } from "../common/input.ts";
import { choiceOf, type Command, limitOf } from "../common/options.ts";
import { protectInputs, save } from "../common/output.ts";
import { readPair } from "../common/profile.ts";
import { BASELINE_OPTIONS, checkSort, tableOf, VIEW_OPTIONS, viewOf } from "../common/view.ts";

export const html: Command = {
  usage: "FILE... -o report.html",
  summary: "Write the profile and the viewer as one HTML file",
  details: [
    "It needs no server or network, and holds the whole profile. The options set the view that it opens in.",
  ],
  options: ["output", ...VIEW_OPTIONS, ...BASELINE_OPTIONS, "binary", "format", "theme"],

  async run(paths, options) {
    const { output = STANDARD_STREAM } = options;
    if (options.output === undefined && process.stdout.isTTY)
      throw new UsageError("Name the file to write with -o.");
    const theme = choiceOf("theme", options.theme, ["light", "dark"] as const);
    const top = limitOf(options);
    await protectInputs(output, [...paths, ...(options.baseline ?? []), ...(options.binary ?? [])]);

    const files: Report["files"] = [];
    const earlier: Report["files"] = [];
    const { engine, baseline, savedBaseline } = await readPair(paths, {
      format: options.format,
      baseline: options.baseline,
      binary: options.binary,
      read: (path) => packWhileReading(path, files),
      readBaseline: (path) => packWhileReading(path, earlier),
    });
    const view = await viewOf(engine, options, true, baseline);
    await checkSort(engine, tableOf(view));
    const saved = options.binary && [await engine.call("save"), ...(savedBaseline ? [savedBaseline] : [])];
    const named =
      saved && (await Promise.all(saved.map((bytes) => pack(new Blob([bytes as Bytes]).stream()))));
    engine.close();

    const [worker, wasm] = await Promise.all([packAsset(workerUrl), packAsset(wasmUrl)]);
    const name = `${files[0]?.name}${files.length > 1 ? ` and ${files.length - 1} more` : ""}`;
    const report = {
      name,
      state: { ...view.state, top, format: options.format },
      theme,
      files,
      named,
      baseline: baseline && earlier,
    };
    await save(output, assemblePage({ script: standaloneScript(), worker, wasm }, report));
  },
};

const packAsset = (url: URL): Promise<string[]> => pack(streamOf(chunksOf(fileURLToPath(url))));

/** A pipe can be read only once, and a file may change between two readings. */
async function* packWhileReading(path: string, files: Report["files"]): AsyncGenerator<Bytes> {
  const { readable, writable } = new TransformStream<Bytes, Bytes>();
  const packing = pack(readable);
  const copy = writable.getWriter();
  for await (const chunk of chunksOf(path)) {
    await copy.write(chunk);
    yield chunk;
  }
  await copy.close();
  files.push({ name: shortNameOf(path), packed: await packing });
}
