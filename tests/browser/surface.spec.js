// Compares the built package with tests/surface/report.txt. docs/architecture.md says how to update that.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import * as nodeEntry from "proflens";
import { describeCommands } from "../surface/commands.js";
import { describeAttributes, describeEvents, describeVariables } from "../surface/element.js";
import { describeOutputs, describeResults } from "../surface/json.js";
import { describeState } from "../surface/state.js";
import { readTypes } from "../surface/types.js";
import { expect, ROOT, test } from "./embed-support.js";

const REPORT = path.join(ROOT, "tests/surface/report.txt");

/** Breaks a long list where it has two spaces. */
const wrapped = (line) => line.replace(/(?=.{111})(.{1,110}) {2}(?=\S)/g, "$1\n  ");

test("the public surface is as the report says", async ({ page, show, cdn }, { outputDir }) => {
  // A development build leaves the declarations out.
  if (!existsSync(path.join(ROOT, "dist/types")))
    execFileSync(process.execPath, [path.join(ROOT, "www/build/types.js")]);
  mkdirSync(outputDir, { recursive: true });
  const types = readTypes();
  const state = await describeState(page, types.stateFields);
  const viewer = await show('<proflens-viewer layout="full"></proflens-viewer>');
  const browserExports = await page.evaluate(
    async (url) => Object.keys(await import(url)),
    `${cdn.origin}/proflens.js`,
  );

  const sections = {
    "Exports at run time": [
      `Node: ${Object.keys(nodeEntry).sort().join(", ")}`,
      `Browser: ${browserExports.sort().join(", ")}`,
    ],
    "Types of both entries": types.node.filter((line) => types.browser.includes(line)),
    "Types of the Node entry alone": types.node.filter((line) => !types.browser.includes(line)),
    "Types of the browser entry alone": types.browser.filter((line) => !types.node.includes(line)),
    "Element: events": await describeEvents(viewer),
    "Element: CSS variables": await describeVariables(viewer),
    "Element: attributes": await describeAttributes(page),
    "State: type": [types.state],
    "State: the samples that each field is offered": state.samples.map((line) => wrapped(`  ${line}`)),
    "State: the samples that viewer.state keeps": state.set.map(wrapped),
    "State: the samples that a link keeps": state.linked.map(wrapped),
    "State: a link with every field, as the site writes it": state.written,
    Commands: await describeCommands(),
    "JSON of the commands": await describeOutputs(outputDir),
    "Results of the API": await describeResults(),
  };
  const report = Object.entries(sections)
    .map(([title, lines]) => `# ${title}\n\n${lines.join("\n") || "(none)"}\n`)
    .join("\n");
  if (process.env.UPDATE_SURFACE) writeFileSync(REPORT, report);
  expect(report).toBe(readFileSync(REPORT, "utf8"));
});
