import { chooseFiles, expect, fixture, openProfile, rowsOf, test } from "./support.js";

const neighbour = (name) => fixture(`neighbours/${name}`);

test("Memcheck's log, added to an open heap profile, proves the leak", async ({ page }) => {
  const viewer = await openProfile(page, neighbour("leaks.massif.gz"));
  const first = viewer.locator(".findings li").first();
  await expect(first).toContainText("new_ticket keeps growing");
  await chooseFiles(page, neighbour("all-kinds.log"));
  await expect(first).toContainText("new_ticket leaks");
  const findings = viewer.locator(".findings");
  await expect(findings).toContainText("remember");
  const before = await findings.innerText();
  // A second log replaces the first, and the heap stays.
  await chooseFiles(page, neighbour("full.log"));
  await expect.poll(() => findings.innerText()).not.toBe(before);
  await expect(first).toContainText("new_ticket leaks");
  await expect(viewer.getByRole("tab", { name: "Heap", exact: true })).toBeVisible();
});

test("heaptrack opens on the heap, and its finding leads to the temporary blocks", async ({ page }) => {
  const viewer = await openProfile(page, neighbour("leaks.heaptrack.zst"));
  await expect(viewer.getByRole("tab", { name: "Heap" })).toHaveAttribute("aria-selected", "true");
  await viewer
    .locator(".findings li", { hasText: "freed at once" })
    .getByRole("button", { name: "Show in" })
    .click();
  await expect(rowsOf(viewer).first()).toContainText(/format_reply.*2,000/s);
});

test("a Go profile opens on its dearest function", async ({ page }) => {
  const viewer = await openProfile(page, neighbour("cpu.pb.gz"));
  await expect(viewer.locator(".findings li").first()).toContainText("main.mix");
});
