import { messageOf } from "../engine/error.ts";
import { find } from "./common/dom.ts";
import { describeSize, totalSize } from "./common/files.ts";
import type { Navigation, Shown } from "./navigation.ts";
import { addressOf, hostedUrl } from "./links/link.ts";
import { pack } from "./links/packing.ts";

const LOOPBACK = /^(localhost|.*\.localhost|127(\.\d+){3}|\[::1\])$/;

interface Offer {
  explanation: string;
  address?: string;
  /** Such a link is copied only once the user has been told. */
  holdsProfile?: boolean;
  /** An HTML file can take the link's place. */
  offersFile?: boolean;
}

/** Wires "Copy link", whose dialog says what the link carries. */
export function offerLinks(navigation: Navigation, openSaveMenu: () => void): void {
  const dialog = find("#link-dialog", HTMLDialogElement);
  const field = find("#link-address", HTMLInputElement);
  const button = find("#link-copy", HTMLElement);
  const save = find("#link-save", HTMLElement);
  const status = find("#link-status", HTMLElement);

  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(field.value);
      status.textContent = "Copied";
    } catch {
      // A page served over plain HTTP has no clipboard.
      field.focus();
      field.select();
      status.textContent = "Press Ctrl+C to copy.";
    }
  };
  const show = ({ explanation, address, holdsProfile, offersFile }: Offer): void => {
    find("#link-title", HTMLElement).textContent = address ? "Link to this view" : "No link for this profile";
    find("#link-explanation", HTMLElement).textContent = explanation;
    field.value = address ?? "";
    field.hidden = button.hidden = !address;
    save.hidden = !offersFile;
    status.textContent = "";
    dialog.showModal();
    if (offersFile) save.focus();
    if (!address) return;
    button.focus();
    if (!holdsProfile) void copy();
  };

  find("#link", HTMLElement).addEventListener("click", () => {
    const { shown } = navigation;
    if (!shown) return show({ explanation: "The profile is still loading." });
    offerFor(shown).then(show, (error: unknown) => {
      show({ explanation: `${shown.name} could not be read again. ${messageOf(error)}` });
    });
  });
  button.addEventListener("click", () => void copy());
  save.addEventListener("click", () => {
    dialog.close();
    openSaveMenu();
  });
  find("#link-close", HTMLElement).addEventListener("click", () => dialog.close());
}

async function offerFor({
  name,
  files,
  baseline,
  binaries = [],
  location: where,
  state,
}: Shown): Promise<Offer> {
  const all = [...files, ...baseline];
  const named = [...where.values, ...(where.baseline ?? [])];
  const reach = LOOPBACK.test(location.hostname)
    ? " This copy of proflens runs on your computer, so the link works only here."
    : "";
  if (where.kind === "src" || where.kind === "example") {
    const hosts = where.kind === "src" ? named.map((src) => hostedUrl(src).host) : [location.host];
    return {
      explanation: `The link holds this view and the profile's address on ${[...new Set(hosts)].join(" and ")}.${reach}`,
      address: addressOf({ location: where, state }),
    };
  }
  if (binaries.length > 0) {
    return {
      explanation:
        "Binaries cannot travel inside a link. Save as HTML instead: one file with the whole profile, their names and this view.",
      offersFile: true,
    };
  }
  const values = where.kind === "data" ? named : await pack(all);
  if (!values) {
    return {
      explanation:
        `${name} (${describeSize(totalSize(all))}) is only on this device, and is too large to travel ` +
        "inside a link. Save as HTML instead: one file with the whole profile and this view, which opens anywhere.",
      offersFile: true,
    };
  }
  const address = addressOf({
    location: { kind: "data", values: values.slice(0, files.length), baseline: values.slice(files.length) },
    state,
  });
  return {
    explanation:
      (baseline.length > 0
        ? "Both profiles travel whole inside this link, compressed: anyone who has the link can read them. "
        : "The whole profile travels inside this link, compressed: anyone who has the link can read it. ") +
      `Nothing is uploaded. The link has ${address.length.toLocaleString("en")} characters, and some chat ` +
      `and mail programs cut long ones.${reach}`,
    address,
    holdsProfile: true,
  };
}
