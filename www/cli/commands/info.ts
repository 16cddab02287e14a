import type { Connection } from "../../engine/connection.ts";
import type { Finding, SectionInfo } from "../../engine/generated/protocol.ts";
import type { Command } from "../common/options.ts";
import { print } from "../common/output.ts";
import { readProfile } from "../common/profile.ts";
import { aligned, jsonOf, linesOf } from "../common/text.ts";

export const info: Command = {
  usage: "FILE...",
  summary: "Print what the profile holds, and what stands out in it",
  details: [],
  options: ["json", "binary", "format"],

  async run(files, options) {
    const engine = await readProfile(files, options);
    const about = await engine.call("info");
    const sections = await Promise.all(
      about.sections.map(async (section, index) => ({
        ...section,
        findings: await engine.call("findings", { section: index }),
      })),
    );
    if (options.json) return print(jsonOf({ ...about, sections }));

    const { format, command, details } = await engine.call("overview");
    const header = [
      ["Format", format],
      ...(command ? [["Command", command]] : []),
      ...details.map(({ label, text }) => [label, text]),
    ];
    await print(linesOf(aligned(header, "left")));
    for (const [index, section] of sections.entries()) {
      await print(linesOf(await sectionLines(engine, index, section)));
    }
  },
};

async function sectionLines(
  engine: Connection,
  section: number,
  { title, findings }: SectionInfo & { findings: Finding[] },
): Promise<string[]> {
  const { facts, metric, metrics, views } = await engine.call("section", { section });
  const names = metrics.map(({ value }) =>
    value === metric && metrics.length > 1 ? `${value} (default)` : value,
  );
  const rows = [
    ...facts.map(({ label, value }) => [label, value]),
    ["Metrics", names.join(", ")],
    ["Views", views.map(({ value }) => value).join(", ")],
  ];
  const remarks = findings.map(({ text }) => `- ${text}`);
  const body = [...aligned(rows, "left"), ...(remarks.length > 0 ? ["", ...remarks] : [])];
  return ["", `Section ${section}: ${title}`, ...body.map((line) => `  ${line}`)];
}
