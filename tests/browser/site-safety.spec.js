import { readdirSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { inRepository } from "../../www/build/paths.js";
import { button, TINY } from "./site-support.js";
import { expect, fileOf, fixture, openProfile, test } from "./support.js";

test.describe("with the service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("exploring local files requests only the site's files, within its policy", async ({
    page,
    baseURL,
  }) => {
    const requests = [];
    page.context().on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
    await page.addInitScript(() => {
      window.violations = [];
      addEventListener("securitypolicyviolation", (event) => window.violations.push(event.violatedDirective));
    });
    await page.reload();
    for (const file of ["massif.out", "callgrind.out", "dtrace.txt"]) {
      const viewer = await openProfile(page, fixture(`examples/${file}`));
      for (const tab of await viewer.getByRole("tab").all()) {
        await tab.click();
        await viewer.getByRole("tabpanel").click();
      }
      await button(page, "Copy link").click();
      await page.locator("#link-close").click();
    }

    const own = ["", ...readdirSync(inRepository("dist/site"), { recursive: true })];
    const allowed = new Set(own.map((file) => `GET ${baseURL}${file}`));
    expect(requests.length).toBeGreaterThan(3);
    expect(requests.filter((request) => !allowed.has(request) && !request.startsWith("GET blob:"))).toEqual(
      [],
    );
    expect(await page.evaluate(() => window.violations)).toEqual([]);
  });
});

test("the policy allows no inline code and no third party's", async ({ page }) => {
  const policy = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  expect(policy).toContain("default-src 'none'; script-src 'self' 'wasm-unsafe-eval';");
  expect(policy).not.toMatch(/'unsafe-/);
  const ran = await page.evaluate(() => {
    document.head.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
    return window.ran;
  });
  expect(ran).toBeUndefined();
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe-core finds nothing serious on the ${colorScheme} start screen or its dialogs`, async ({
    page,
  }) => {
    const check = async (selector) => {
      const { violations } = await new AxeBuilder({ page }).include(selector).analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(serious.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`)).toEqual([]);
    };
    await page.emulateMedia({ colorScheme });
    await page.route("**/slow.out", () => undefined);
    await page.goto("./#src=slow.out");
    await expect(button(page, "Cancel")).toBeVisible();
    await check("#notices");

    await openProfile(page, fileOf("a.out", TINY));
    await button(page, "Copy link").click();
    await expect(page.getByRole("dialog")).toBeVisible();
    await check("#link-dialog");
    await page.keyboard.press("Escape");

    await page.goto("./#v=2");
    await expect(button(page, "Remove a.out")).toBeVisible();
    await check("html");
    await button(page, "Paste text").click();
    await check("#paste-dialog");
  });
}
