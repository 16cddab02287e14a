// Writes dist/types: one declaration file for each entry, needing no other package.
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import { inRepository } from "./paths.js";

const ENTRIES = { "node.d.ts": "engine/node.d.ts", "proflens.d.ts": "viewer/index.d.ts" };

const tsc = inRepository("node_modules/typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "-p", inRepository("www/build/tsconfig.types.json")], {
  stdio: "inherit",
});

for (const [name, source] of Object.entries(ENTRIES)) {
  const [entry, output] = [inRepository(`target/types/${source}`), inRepository(`dist/types/${name}`)];
  const paths = { lit: [inRepository("www/build/lit-stand-in.d.ts")] };
  const compilerOptions = { module: "preserve", target: "es2022", types: [], skipLibCheck: true, paths };
  const config = ExtractorConfig.prepare({
    configObject: {
      projectFolder: inRepository("."),
      mainEntryPointFilePath: entry,
      compiler: { overrideTsconfig: { compilerOptions, files: [entry] } },
      dtsRollup: { enabled: true, untrimmedFilePath: output },
      newlineKind: "lf",
    },
    configObjectFullPath: undefined,
    packageJsonFullPath: inRepository("package.json"),
  });
  if (!Extractor.invoke(config).succeeded) throw new Error(`${output} could not be written.`);
  // API Extractor drops `declare global`, which gives the element's tag its type.
  appendFileSync(output, /^declare global \{.*?^\}\n/ms.exec(readFileSync(entry, "utf8"))?.[0] ?? "");
}
