import type { Connection } from "../../engine/connection.ts";
import type { Finding, SectionInfo } from "../../engine/generated/protocol.ts";
import { titleOf } from "../common/input.ts";
import { markdownOf, paragraphsOf } from "../common/markdown.ts";
import { ALL_ROWS, type Command, refuseTogether } from "../common/options.ts";
import { print } from "../common/output.ts";
import { readProfile } from "../common/profile.ts";
import { tableLines } from "../common/table.ts";
import { aligned, jsonOf, linesOf, printableLines } from "../common/text.ts";
import { pageOf, requestOf, show, type TableAddress, tableOf } from "../common/view.ts";

type Section = SectionInfo & { findings: Finding[] };

export const info: Command = {
  usage: "FILE...",
  summary: "Print what the profile holds, and what stands out in it",
  details: ["Several processes are listed first, the largest at the top."],
  options: ["json", "markdown", "binary", "format"],

  async run(files, options) {
    refuseTogether(options, "json", "markdown");
    const engine = await readProfile(files, options);
    const about = await engine.call("info");
    const sections = await Promise.all(
      about.sections.map(async (section, index) => ({
        ...section,
        findings: await engine.call("findings", { section: index }),
      })),
    );
    if (options.json) return print(jsonOf({ ...about, sections }));

    const { format, command, details, largest } = await engine.call("overview");
    const header = [
      ["Format", format],
      ...(command ? [["Command", command]] : []),
      ...details
        .filter(({ label }) => !largest || label !== "Other command")
        .map(({ label, text }) => [label, text]),
    ];
    const processes = largest && tableOf(await show(engine, { section: largest[0], view: "processes" }));
    if (options.markdown) return printMarkdown(engine, titleOf(files), header, processes, sections);
    await print(linesOf(aligned(header, "left")));
    if (processes) await print(linesOf(["", ...tableLines(await pageOf(engine, processes, ALL_ROWS))]));
    for (const [index, section] of sections.entries()) {
      await print(linesOf(await sectionLines(engine, index, section)));
    }
  },
};

async function printMarkdown(
  engine: Connection,
  name: string,
  header: string[][],
  processes: TableAddress | null,
  sections: Section[],
): Promise<void> {
  const markdown = markdownOf(engine);
  await print(
    paragraphsOf([await markdown.heading(name), await markdown.list(header.map((row) => row.join(": ")))]),
  );
  if (processes) {
    const exported = await engine.call("export", { ...requestOf(processes, ALL_ROWS), format: "markdown" });
    await print(`\n${printableLines(exported)}`);
  }
  for (const [section, { title, findings }] of sections.entries()) {
    const paragraphs = [
      sections.length > 1 ? [`#### ${await markdown.text(`Section ${section}: ${title}`)}`] : [],
      await markdown.facts((await engine.call("section", { section })).facts),
      await markdown.list(findings.map(({ text }) => text)),
    ];
    await print(`\n${paragraphsOf(paragraphs)}`);
  }
}

async function sectionLines(
  engine: Connection,
  section: number,
  { title, findings }: Section,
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
