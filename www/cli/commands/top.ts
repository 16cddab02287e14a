import type { TableSpec } from "../../engine/generated/protocol.ts";
import { scopeIn, tableOf } from "../../viewer/specs.ts";
import { UsageError } from "../errors.ts";
import { ALL_ROWS, type Command, limitOf, refuseTogether } from "../options.ts";
import { print } from "../output.ts";
import { readProfile } from "../profile.ts";
import { tableLines } from "../table.ts";
import { jsonOf, linesOf, printableLines } from "../text.ts";
import { arrangementOf, checkSort, pageOf, VIEW_OPTIONS, viewOf } from "../view.ts";

const ROWS_TO_READ = 20;

export const top: Command = {
  usage: "FILE...",
  summary: "Print the costliest functions, or another view's table",
  details: [
    `Text and Markdown have ${ROWS_TO_READ} rows by default, JSON and CSV all of them.`,
    "Allocators are folded as in the viewer, except with --json, which follows the API.",
  ],
  options: ["json", "csv", "markdown", ...VIEW_OPTIONS, "format"],

  async run(files, options) {
    refuseTogether(options, "json", "csv", "markdown");
    // The API's rows are always the costs, by self cost.
    for (const name of ["view", "sort", "function", "group", "cacheline"] as const)
      refuseTogether(options, "json", name);
    const limit = limitOf(options);

    const engine = await readProfile(files, options);
    const view = (options.group ?? options.cacheline) === undefined ? "top" : "contention";
    const { state, section } = await viewOf(engine, { view, ...options }, !options.json);
    if (options.json) {
      return print(
        jsonOf(
          await engine.call("top", { scope: scopeIn(state, section), by: state.by ?? "function", limit }),
        ),
      );
    }
    const { cacheline } = state;
    const table: TableSpec = cacheline
      ? { kind: "cacheLine", scope: scopeIn(state, section), cacheline }
      : tableOf(state, section);
    if (table.kind === "callers" && !state.selected) throw new UsageError("This view needs --function.");
    await checkSort(engine, table, state.sort);
    if (options.csv ?? options.markdown) {
      const request = {
        table,
        arrangement: arrangementOf(state),
        limit: limit ?? (options.csv ? ALL_ROWS : ROWS_TO_READ),
      };
      return print(
        printableLines(await engine.call("export", { ...request, format: options.csv ? "csv" : "markdown" })),
      );
    }
    await print(linesOf(tableLines(await pageOf(engine, table, state, limit ?? ROWS_TO_READ))));
  },
};
