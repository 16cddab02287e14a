// This import must stay the first.
import { removeStandIns } from "./server-stand-ins.ts";
import { ChartPanel } from "./parts/chart-panel.ts";
import { TablePanel } from "./parts/table-panel.ts";
import { ProflensViewer } from "./viewer.ts";

export * from "../engine/browser.ts";
export { ProflensViewer };

declare global {
  interface HTMLElementTagNameMap {
    "proflens-viewer": ProflensViewer;
  }
}

removeStandIns();

// A server has no registry, and a docs page may include the script more than once.
if ("customElements" in globalThis && !customElements.get("proflens-viewer")) {
  customElements.define("proflens-chart", ChartPanel);
  customElements.define("proflens-table", TablePanel);
  customElements.define("proflens-viewer", ProflensViewer);
}
