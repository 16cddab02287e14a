import { UsageError } from "../common/errors.ts";
import type { Command } from "../common/options.ts";
import { readWithBaseline } from "../common/profile.ts";
import { questionOf, report } from "../common/report.ts";
import { readSources, sourceFolders } from "../common/sources.ts";
import { VIEW_OPTIONS } from "../common/view.ts";

export const top: Command = {
  usage: "FILE...",
  summary: "Print the costliest functions, or another view's table",
  details: ["Text and Markdown have 20 rows by default, JSON and CSV all of them."],
  options: ["json", "csv", "markdown", ...VIEW_OPTIONS, "binary", "source", "format"],

  async run(files, options) {
    const question = questionOf("top", options);
    if (options.view === "callers" && !options.function) throw new UsageError("This view needs --function.");
    if (options.source && options.view !== "assembly")
      throw new UsageError("--source needs --view assembly.");
    const read = await readWithBaseline(files, options);
    const sources = options.source
      ? await readSources(read.engine, await sourceFolders(options.source), read)
      : [];
    for (const { name, bytes } of sources)
      await read.engine.call("setSource", { file: name, text: bytes.toString() });
    await report(read, question, "");
  },
};
