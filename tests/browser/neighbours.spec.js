import { chooseFiles, expect, fixture, openProfile, rowsOf, test } from "./support.js";

const neighbour = (name) => fixture(`neighbours/${name}`);

test("Memcheck's log, added to an open heap profile, proves the leak", async ({ page }) => {
  const viewer = await openProfile(page, neighbour("leaks.massif.gz"));
  const first = viewer.locator(".findings li").first();
  await expect(first).toContainText("new_ticket keeps growing");
  await chooseFiles(page, neighbour("all-kinds.log"));
  await expect(first).toContainText("new_ticket leaks");
});

test("heaptrack opens on the heap, and its finding leads to the temporary blocks", async ({ page }) => {
  const viewer = await openProfile(page, neighbour("leaks.heaptrack.zst"));
  await expect(viewer.getByRole("tab", { name: "Heap" })).toHaveAttribute("aria-selected", "true");
  await viewer.locator(".findings li", { hasText: "freed at once" }).getByRole("button").last().click();
  await expect(rowsOf(viewer).first()).toContainText(/format_reply.*2,000/s);
});

test("a Go profile opens on its dearest function", async ({ page }) => {
  const viewer = await openProfile(page, neighbour("cpu.pb.gz"));
  await expect(viewer.locator(".findings li").first()).toContainText("main.mix");
});
