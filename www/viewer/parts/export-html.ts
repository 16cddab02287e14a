import { wasmUrl, workerUrl } from "../../engine/assets.ts";
import { browserPlatform } from "../../engine/browser-platform.ts";
import { engineMissing, messageOf, ProfileError } from "../../engine/error.ts";
import { lasting, readable, type SourceFile } from "../../engine/files.ts";
import type { Report } from "../../standalone/page.ts";
import type { AddedFile } from "../input/added-files.ts";
import { givenBaseline, type Origin } from "../input/requests.ts";
import type { ViewContext } from "./view-context.ts";

const writer = (): Promise<typeof import("../../standalone/writer.ts")> =>
  import("../../standalone/writer.ts");

const pack = async (bytes: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<string[]> =>
  (await writer()).pack(bytes);

/** The profile and its view as one HTML file that needs no server. */
export async function exportHtml(context: ViewContext, added: readonly AddedFile[]): Promise<Blob> {
  const { origin, state, opener, writeUp } = context;
  const { assemblePage, standaloneScript } = await writer();
  const earlier = givenBaseline(origin);
  const [worker, wasm, profile, baseline, sources] = await Promise.all([
    packAsset(workerUrl),
    packAsset(wasmUrl),
    packProfile(origin),
    earlier && packProfile(earlier),
    Promise.all(added.map(async (file) => packFile(await file.read(), file.path))),
  ]);
  const packNamed = async ({ source }: Pick<Origin, "source">): Promise<string[]> => {
    const engine = await opener.load(browserPlatform, source, {
      format: state.format,
      binaries: origin.binaries,
    });
    const saved = await engine.call("save").finally(() => engine.close());
    return pack(new Blob([saved as BlobPart]).stream());
  };
  const runs = earlier ? [origin, earlier] : [origin];
  // The runs of a series take no binaries.
  const isNamed = origin.binaries.length > 0 && origin.reading.kind === "one";
  const named = isNamed ? await Promise.all(runs.map(packNamed)) : undefined;
  const { title, note } = writeUp;
  const report = { ...profile, state, title, note, named, sources, baseline: baseline?.files };
  return new Blob(assemblePage({ script: standaloneScript(), worker, wasm }, report), { type: "text/html" });
}

type Profile = Pick<Origin, "name" | "source">;

/** Each file of a profile, with the name that it has in the HTML file. */
function filesOf({ name, source }: Profile): [SourceFile, string][] {
  const files = [source].flat();
  const nameOf = (file: SourceFile, index: number): string =>
    (file as Partial<File>).name ?? (files.length > 1 ? `File ${index + 1}` : name);
  return files.map((file, index) => [file, nameOf(file, index)]);
}

/** The names of the profiles that `exportHtml` writes. */
export const exportedProfiles = (context: ViewContext): string[] =>
  [context.origin, givenBaseline(context.origin) ?? []]
    .flat()
    .flatMap(filesOf)
    .map(([, name]) => name);

async function packProfile(profile: Profile): Promise<Pick<Report, "name" | "files">> {
  const files = await Promise.all(filesOf(profile).map(([file, name]) => packFile(file, name)));
  return { name: profile.name, files };
}

async function packAsset(url: URL): Promise<string[]> {
  try {
    const response = await fetch(url);
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    return await pack(response.body);
  } catch (error) {
    throw engineMissing(url, error);
  }
}

async function packFile(file: SourceFile, name: string): Promise<Report["files"][number]> {
  try {
    return { name, packed: await pack(new Blob([(await lasting(readable(file))) as BlobPart]).stream()) };
  } catch (error) {
    throw new ProfileError(
      "unreadable",
      `${name} could not be read (${messageOf(error)}). It may have changed or moved.`,
    );
  }
}
