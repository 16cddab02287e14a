import { existsSync } from "node:fs";
import path from "node:path";
import { defineConfig } from "@playwright/test";

// `cargo xtask test` sets CHROMIUM. The search serves a direct `npx playwright test`.
const chromiumOnPath = ["chromium-headless-shell", "chromium", "chromium-browser"]
  .flatMap((name) => (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, name)))
  .find(existsSync);

export default defineConfig({
  testDir: "tests/browser",
  testMatch: "*.spec.js",
  globalSetup: "./tests/browser/setup.js",
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // A test mostly waits for one process at a time.
  workers: "100%",
  fullyParallel: true,
  timeout: 240_000,
  expect: { timeout: 60_000 },
  use: {
    baseURL: process.env.PROFLENS_SITE,
    viewport: { width: 1280, height: 800 },
    // A worker would answer requests before `page.route` sees them. The offline tests allow it.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.CHROMIUM || chromiumOnPath,
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
});
