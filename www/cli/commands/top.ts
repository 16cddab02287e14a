import { UsageError } from "../common/errors.ts";
import { ALL_ROWS, type Command, limitOf, refuseTogether } from "../common/options.ts";
import { print } from "../common/output.ts";
import { readProfile } from "../common/profile.ts";
import { readSources, sourceFolders } from "../common/sources.ts";
import { tableLines } from "../common/table.ts";
import { jsonOf, linesOf, printableLines } from "../common/text.ts";
import { checkSort, pageOf, requestOf, ROWS_TO_READ, tableOf, VIEW_OPTIONS, viewOf } from "../common/view.ts";

export const top: Command = {
  usage: "FILE...",
  summary: "Print the costliest functions, or another view's table",
  details: [
    `Text and Markdown have ${ROWS_TO_READ} rows by default, JSON and CSV all of them.`,
    "Allocators are folded as in the viewer, except with --json, which follows the API.",
  ],
  options: ["json", "csv", "markdown", ...VIEW_OPTIONS, "binary", "source", "format"],

  async run(files, options) {
    refuseTogether(options, "json", "csv", "markdown");
    // The API's rows are always the costs, by self cost.
    for (const name of ["view", "sort", "function", "group", "cacheline"] as const)
      refuseTogether(options, "json", name);
    const limit = limitOf(options);

    const engine = await readProfile(files, options);
    const first = (options.group ?? options.cacheline) === undefined ? "top" : "contention";
    const chosen = options.cacheline === undefined ? (options.view ?? first) : first;
    const view = await viewOf(engine, { ...options, view: chosen }, !options.json);
    const { state, screen } = view;
    // The API's default is the marked peak, even where the viewer's is not.
    const scope = { ...screen.scope, snapshot: state.snapshot };
    if (options.json)
      return print(jsonOf(await engine.call("top", { scope, by: state.by ?? "function", limit })));
    const table = tableOf(view, state.cacheline && "cacheLine");
    if (table.name === "callers" && !state.selected) throw new UsageError("This view needs --function.");
    await checkSort(engine, table);
    const isListing = table.name === "assembly";
    if (options.source && !isListing) throw new UsageError("--source needs --view assembly.");
    for (const { name, bytes } of options.source
      ? await readSources(engine, await sourceFolders(options.source))
      : [])
      await engine.call("setSource", name, bytes.toString());
    if (options.csv ?? options.markdown) {
      const format = options.csv ? "csv" : "markdown";
      const request = requestOf(table, limit ?? (options.csv || isListing ? ALL_ROWS : ROWS_TO_READ));
      return print(printableLines(await engine.call("export", { ...request, format })));
    }
    await print(
      linesOf(tableLines(await pageOf(engine, table, limit ?? (isListing ? ALL_ROWS : undefined)))),
    );
  },
};
