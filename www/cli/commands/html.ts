import { readFile } from "node:fs/promises";
import { wasmUrl, workerUrl } from "../../engine/assets.ts";
import { pack, packWhole } from "../../standalone/packing.ts";
import { assemblePage, type Report } from "../../standalone/page.ts";
import { standaloneScript } from "../../standalone/script.ts";
import { UsageError } from "../common/errors.ts";
import { type Bytes, chunksOf, shortNamesOf, STANDARD_STREAM, titleOfNames } from "../common/input.ts";
import { choiceOf, type Command } from "../common/options.ts";
import { save, tell } from "../common/output.ts";
import { readView } from "../common/runs.ts";
import { readSources, sourceFolders } from "../common/sources.ts";
import { applyFlags, BASELINE_OPTIONS, VIEW_OPTIONS } from "../common/view.ts";

export const html: Command = {
  usage: "FILE... -o report.html",
  summary: "Write the profile and the viewer as one HTML file",
  details: [
    "It needs no server or network, and holds the whole profile. The options set the view that it opens in.",
    "It holds source code only with --source.",
  ],
  options: [
    "output",
    "title",
    "note",
    ...VIEW_OPTIONS,
    ...BASELINE_OPTIONS,
    "binary",
    "source",
    "format",
    "theme",
  ],

  async run(paths, options) {
    const { output = STANDARD_STREAM } = options;
    if (options.output === undefined && process.stdout.isTTY)
      throw new UsageError("Name the file to write with -o.");
    const theme = choiceOf("theme", options.theme, ["light", "dark"] as const);
    const profiles = [...paths, ...(options.baseline ?? [])];
    const nameOf = shortNamesOf(profiles);

    const files: Report["files"] = [];
    const earlier: Report["files"] = [];
    const read = await readView(paths, {
      ...options,
      read: (path) => packWhileReading(path, nameOf(path), files),
      readBaseline: (path) => packWhileReading(path, nameOf(path), earlier),
    });
    const [{ engine, savedBaseline }, { state }] = [read, await applyFlags(read, options, "state")];
    const found = options.source ? await readSources(engine, await sourceFolders(options.source), read) : [];
    const sources = await Promise.all(
      found.map(async ({ name, bytes }) => ({ name, packed: await packWhole(bytes) })),
    );
    if (options.source)
      tell(`The file holds the whole text of: ${found.map(({ path }) => path).join(", ") || "no source"}.`);
    const saved = options.binary && [await engine.call("save"), ...(savedBaseline ? [savedBaseline] : [])];
    const named = saved && (await Promise.all(saved.map((bytes) => packWhole(bytes as Bytes))));
    engine.close();

    const [worker, wasm] = await Promise.all([packFile(workerUrl), packFile(wasmUrl)]);
    const report = {
      name: titleOfNames(files.map(({ name }) => name)),
      state: { ...state, format: options.format },
      title: options.title,
      note: options.note,
      theme,
      files,
      sources,
      named,
      baseline: options.baseline && earlier,
    };
    const inputs = [...profiles, ...(options.binary ?? []), ...found.map(({ path }) => path)];
    await save(output, assemblePage({ script: standaloneScript(), worker, wasm }, report), inputs);
  },
};

const packFile = (url: URL): Promise<string[]> => readFile(url).then(packWhole);

/** A pipe can be read only once, and a file may change between two readings. */
async function* packWhileReading(path: string, name: string, files: Report["files"]): AsyncGenerator<Bytes> {
  const { readable, writable } = new TransformStream<Bytes, Bytes>();
  const packing = pack(readable);
  const copy = writable.getWriter();
  for await (const chunk of chunksOf(path)) {
    await copy.write(chunk);
    yield chunk;
  }
  await copy.close();
  files.push({ name, packed: await packing });
}
