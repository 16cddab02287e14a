import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { bundleScript } from "./common.js";

const WORKER = "service-worker.js";

/** @param {string | Buffer} content */
const sha256 = (content) => createHash("sha256").update(content).digest();

/**
 * Writes the service worker of a finished site. It precaches every file that is in the folder now.
 * @param {string} site
 */
export async function writeServiceWorker(site) {
  const paths = (await readdir(site, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(site, path.join(entry.parentPath, entry.name)).replaceAll(path.sep, "/"))
    .filter((file) => file !== WORKER)
    .sort();
  /** @type {Record<string, string>} */
  const files = {};
  for (const file of paths) {
    files[encodeURI(file)] = `sha256-${sha256(await readFile(path.join(site, file))).toString("base64")}`;
  }
  const page = await readFile(path.join(site, "index.html"), "utf8");
  const pageAssets = paths.filter((file) => file.startsWith("assets/") && page.includes(file));
  const version = sha256(JSON.stringify(files)).toString("hex").slice(0, 16);
  await bundleScript({
    entry: "www/site/offline/service-worker.ts",
    name: WORKER,
    format: "iife",
    define: { BUILD: JSON.stringify({ version, files, pageAssets }) },
    outDir: site,
  });
}
