import type { Command } from "../common/options.ts";
import { print } from "../common/output.ts";
import { readProfile } from "../common/profile.ts";
import { printableLines } from "../common/text.ts";
import { SCOPE_OPTIONS, viewOf } from "../common/view.ts";

export const folded: Command = {
  usage: "FILE...",
  summary: "Print folded stacks, for other flame graph tools",
  details: ["The profile must record stacks, which Callgrind does not. Allocators are left in by default."],
  options: [...SCOPE_OPTIONS, "binary", "format"],

  async run(files, options) {
    const engine = await readProfile(files, options);
    const { state, screen } = await viewOf(engine, options, false);
    await print(
      printableLines(await engine.call("folded", { ...screen.scope, apart: state.apart ?? false })),
    );
  },
};
