import { titleOf } from "../common/input.ts";
import type { Command } from "../common/options.ts";
import { readWithBaseline } from "../common/profile.ts";
import { questionOf, report } from "../common/report.ts";

export const info: Command = {
  usage: "FILE...",
  summary: "Print what the profile holds, and what stands out in it",
  details: ["Several processes are listed first, the largest at the top."],
  options: ["json", "markdown", "mine", "not-mine", "binary", "source", "format"],

  async run(files, options) {
    const question = questionOf("info", options);
    await report(await readWithBaseline(files, options), question, options.markdown ? titleOf(files) : "");
  },
};
