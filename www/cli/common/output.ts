import { once } from "node:events";
import { stat, writeFile } from "node:fs/promises";
import { causeOf, UsageError } from "./errors.ts";
import { STANDARD_STREAM } from "./input.ts";
import { printable } from "./text.ts";

export async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

/** One line on standard error. */
export function tell(message: string): void {
  process.stderr.write(`proflens: ${printable(message)}\n`);
}

/** Refuses an output that would replace one of the profiles, under whatever name. */
export async function protectInputs(output: string, inputs: string[]): Promise<void> {
  const identify = (path: string): Promise<string | undefined> =>
    stat(path === STANDARD_STREAM ? "/dev/stdin" : path, { bigint: true }).then(
      (found) => (found.isFile() ? `${found.dev}:${found.ino}` : undefined),
      () => undefined,
    );
  const target = output !== STANDARD_STREAM && (await identify(output));
  if (target && (await Promise.all(inputs.map(identify))).includes(target)) {
    throw new UsageError(`${output} is the profile itself. Write to another file.`);
  }
}

export async function save(output: string, pieces: string[]): Promise<void> {
  if (output === STANDARD_STREAM) {
    for (const piece of pieces) await print(piece);
    return;
  }
  await writeFile(output, pieces).catch((error: unknown) => {
    throw new Error(`${output} could not be written: ${causeOf(error)}.`);
  });
}
