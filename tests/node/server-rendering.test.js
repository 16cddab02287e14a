import assert from "node:assert/strict";
import test from "node:test";

test("the browser's script can be imported without a DOM, and does not pretend there is one", async () => {
  const { ProflensViewer } = await import("../../dist/proflens.js");
  assert.equal(typeof ProflensViewer, "function");
  for (const name of ["document", "HTMLElement", "customElements"]) assert.ok(!(name in globalThis), name);
});
