import { once } from "node:events";
import { stat, writeFile } from "node:fs/promises";
import { spareEngine } from "../../engine/load.ts";
import { nodePlatform } from "../../engine/node-platform.ts";
import { causeOf, UsageError } from "./errors.ts";
import { headOf, STANDARD_STREAM } from "./input.ts";
import { printable } from "./text.ts";

/** Enough to tell a profile, also after a program's own output or in one long line. */
const HEAD_BYTES = 4 << 20;

export async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

/** One line on standard error. */
export function tell(message: string): void {
  process.stderr.write(`proflens: ${printable(message)}\n`);
}

/** Refuses an output that would replace an input under whatever name, or any other profile. */
async function protectInputs(output: string, inputs: string[]): Promise<void> {
  const identify = (path: string): Promise<string | undefined> =>
    stat(path === STANDARD_STREAM ? "/dev/stdin" : path, { bigint: true }).then(
      (found) => (found.isFile() ? `${found.dev}:${found.ino}` : undefined),
      () => undefined,
    );
  const target = output !== STANDARD_STREAM && (await identify(output));
  if (!target) return;
  const refuse = (what: string): never => {
    throw new UsageError(`${output} is ${what}, which -o would overwrite. Write to another file.`);
  };
  if ((await Promise.all(inputs.map(identify))).includes(target)) refuse("an input");
  const head = await headOf(output, HEAD_BYTES);
  // Every output is text. This also covers programs, and profiles that need converting, such as perf.data.
  const isBinary = head.includes(0);
  if (await (await spareEngine(nodePlatform)).call("isProfile", head)) refuse("a profile");
  if (isBinary) refuse("a binary file");
}

/** Every `-o` is written here. */
export async function save(output: string, pieces: string[], inputs: string[]): Promise<void> {
  await protectInputs(output, inputs);
  if (output === STANDARD_STREAM) {
    for (const piece of pieces) await print(piece);
    return;
  }
  await writeFile(output, pieces).catch((error: unknown) => {
    throw new Error(`${output} could not be written: ${causeOf(error)}.`);
  });
}
