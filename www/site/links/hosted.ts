// A script of its own, which the page runs first. So a link's files are parsed while the viewer's script still loads.
import { browserPlatform } from "../../engine/browser-platform.ts";
import { spareEngine } from "../../engine/load.ts";
import { fetchProfile } from "../../viewer/input/fetch-profile.ts";
import { hostedUrl, type Link, readLink, writeLink } from "./link.ts";

export interface Downloads {
  controller: AbortController;
  files: Promise<File[]>;
  /** Gets the bytes of all files so far. */
  onProgress?: (loaded: number) => void;
}

function begin({ location: { values, baseline = [] }, state: { format } }: Link): Downloads {
  const controller = new AbortController();
  const urls = [...values, ...baseline].map(hostedUrl);
  const loaded = urls.map(() => 0);
  const fetchOne = ({ href }: URL, index: number): Promise<File> => {
    const onProgress = (progress: { loaded: number }): void => {
      loaded[index] = progress.loaded;
      downloads.onProgress?.(loaded.reduce((sum, bytes) => sum + bytes));
    };
    const isWhole = (index < values.length ? values : baseline).length === 1;
    return fetchProfile(href, { format, signal: controller.signal, onProgress }, isWhole);
  };
  const downloads: Downloads = { controller, files: Promise.all(urls.map(fetchOne)) };
  return downloads;
}

/** Settles once the worker of the page's first link has its engine. */
export let engineStart: Promise<unknown> | undefined;

function beginFirst(): [link: string, Downloads] | undefined {
  try {
    const link = readLink(location.hash);
    if (link?.location.kind !== "src") return undefined;
    engineStart = spareEngine(browserPlatform).catch(() => undefined);
    const downloads = begin(link);
    downloads.files.catch(() => undefined);
    return [writeLink(link), downloads];
  } catch {
    // The page reads the link again, and reports any failure.
    return undefined;
  }
}

let first = beginFirst();

/** The downloads of a link with `src`. */
export function downloadsOf(link: Link): Downloads {
  const [begunFor, begun] = first ?? [];
  first = undefined;
  if (begun && begunFor === writeLink(link)) return begun;
  begun?.controller.abort();
  return begin(link);
}
