import { find } from "./common/dom.ts";

const CONFIRMATION_MS = 2000;

/** Makes the copy button beside each recording command work. */
export function offerCommands(): void {
  for (const command of document.querySelectorAll(".command")) {
    find("button", HTMLElement, command).addEventListener("click", () => void copy(command));
  }
}

async function copy(command: Element): Promise<void> {
  const code = find("code", HTMLElement, command);
  const icon = find("use", SVGElement, command);
  const status = find("#copy-status", HTMLElement);
  try {
    // Line breaks in the HTML source would split the command in a shell.
    await navigator.clipboard.writeText(code.textContent.trim().replace(/\s+/g, " "));
  } catch {
    // A page served over plain HTTP has no clipboard.
    getSelection()?.selectAllChildren(code);
    status.textContent = "Selected. Press Ctrl+C to copy.";
    return;
  }
  icon.setAttribute("href", "#icon-check");
  status.textContent = "Copied";
  setTimeout(() => {
    icon.setAttribute("href", "#icon-copy");
    status.textContent = "";
  }, CONFIRMATION_MS);
}
