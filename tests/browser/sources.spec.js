// Which files of an added folder are shown, kept and exported.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { button } from "./site-support.js";
import { expect, fileOf, openProfile, test } from "./support.js";

const SECRETS = ["server.pem", ".env", ".ssh/id_rsa", "config.json", "credentials", ".old/key.c"];

/** Opens a profile that gives the secrets and `count` source files cost, and adds their hidden folder. */
async function openProject(page, count) {
  const folder = test.info().outputPath(".app");
  const sources = Array.from({ length: count }, (_, index) => `src/storage/part_${index}.c`);
  const names = [...SECRETS, ...sources, "idle.c"];
  for (const name of names) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), sources.includes(name) ? "int code;\n" : "made-up secret\n");
  }
  const costs = names.map((name, at) => `fl=/build/.app/${name}\nfn=f${at}\n1 ${names.length - 1 - at}\n`);
  const viewer = await openProfile(page, fileOf("callgrind.out", `events: Ir\n${costs.join("")}`));
  await viewer.getByRole("tab", { name: "Source", exact: true }).click();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Add folder").click()]);
  await chooser.setFiles(folder);
  await expect(viewer).toContainText(".app/server.pem is left out: it is not named like source code.");
  return { viewer, sources };
}

for (const [width, count] of [
  [1280, 3],
  [1280, 300],
  [390, 3],
  [390, 300],
]) {
  test(`the Save menu lists all ${count} files that it writes, at ${width} pixels`, async ({ page }) => {
    await page.setViewportSize({ width, height: 720 });
    const { viewer, sources } = await openProject(page, count);
    const held = sources.map((name) => `/build/.app/${name}`);
    await button(page, "Save the profile").click();
    const listed = viewer.locator("#save").getByRole("listitem");
    await expect(listed).toHaveText(["callgrind.out"]);
    await page.getByLabel("Include the source").check();
    await expect(listed).toHaveText(["callgrind.out", ...held]);
    await expect(viewer.locator("#save")).toBeInViewport({ ratio: 1 });
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      button(page, "One HTML file, with this view").click(),
    ]);
    const [, manifest] = /id="proflens-report">(.*?)<\/script>/.exec(
      readFileSync(await download.path(), "utf8"),
    );
    expect(JSON.parse(manifest).sources.map(({ name }) => name)).toEqual(held);
  });
}

test("only the source files are stored, and they last through a reload", async ({ page }) => {
  const { viewer, sources } = await openProject(page, 1);
  const stored = () =>
    page.evaluate(async () => {
      const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await done(indexedDB.open("proflens-sources"));
      const rows = await done(database.transaction("sources").objectStore("sources").getAll());
      database.close();
      return rows.flatMap(({ files }) => files.map((file) => file.path));
    });
  await expect.poll(stored).toEqual([`.app/${sources[0]}`]);
  await page.reload();
  await button(page, "Save the profile").click();
  await page.getByLabel("Include the source").check();
  await expect(viewer.locator("#save")).toContainText("the whole text of 1 source file");
});
