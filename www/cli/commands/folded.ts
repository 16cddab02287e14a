import type { Command } from "../common/options.ts";
import { print } from "../common/output.ts";
import { readWithBaseline } from "../common/profile.ts";
import { printableLines } from "../common/text.ts";
import { applyFlags, SCOPE_OPTIONS } from "../common/view.ts";

export const folded: Command = {
  usage: "FILE...",
  summary: "Print folded stacks, for other flame graph tools",
  details: ["The profile must record stacks, which Callgrind does not."],
  options: ["snapshot", ...SCOPE_OPTIONS, "binary", "format"],

  async run(files, options) {
    const read = await readWithBaseline(files, options);
    const { state } = await applyFlags(read, options, "state");
    const { scope } = await read.engine.call("screen", state);
    await print(printableLines(await read.engine.call("folded", { ...scope, apart: state.apart ?? false })));
  },
};
