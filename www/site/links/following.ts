// Follows the later runs that the command's server announces.
import type { ViewState } from "../../engine/state.ts";
import type { Files } from "../common/files.ts";
import { notify } from "../common/notices.ts";
import { type Link, readLink } from "./link.ts";
import type { Related } from "./related.ts";

const POLL_MS = 700;

interface Navigation {
  readonly shown: (Files & { state: ViewState }) | undefined;
  readonly isViewing: boolean;
  go(link: Link): void;
}

interface Later {
  link: string;
  comparison?: string;
  isFollowed?: boolean;
}

/** Ends with the server, or once `isOpen` says that the page has gone on to another profile. */
export async function follow(
  { comparison, next }: Related,
  navigation: Navigation,
  isOpen: () => boolean,
): Promise<void> {
  const go = (fragment: string): void => {
    const [link, kept] = [readLink(fragment), navigation.shown?.state];
    // A later run may be a series, or have other snapshots and parts.
    const isAlike = kept?.sizes === link?.state.sizes;
    if (link)
      navigation.go({
        ...link,
        state: { ...(isAlike && kept), snapshot: undefined, part: undefined, ...link.state },
      });
  };
  const offer = (text: string, fragment: string): void =>
    void notify("rerun", text, { action: { label: "Compare with it", run: () => go(fragment) } });
  const isComparing = (): boolean => !!navigation.shown?.baseline.length;
  if (comparison && !isComparing()) offer("There is an earlier run.", comparison);

  let offered: string | undefined;
  while (next && isOpen()) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (!isOpen() || !navigation.isViewing) continue;
    const later = await fetch(next)
      .then((response) => response.json() as Promise<Later | null>)
      .catch(() => undefined);
    if (later === undefined || !isOpen()) return;
    if (!later || later.link === offered) continue;
    offered = later.link;
    if (later.isFollowed) go((isComparing() && later.comparison) || later.link);
    else offer("The file was written again, and holds a new run.", later.comparison ?? later.link);
  }
}
