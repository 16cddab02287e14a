import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import http from "node:http";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { test as base, expect } from "@playwright/test";

export { expect };

export const ROOT = path.join(import.meta.dirname, "../..");

const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * A static host on a loopback port, which is an origin of its own. `pages` go before the folder's files.
 * `sent` holds the bytes of each file that was asked for.
 */
export async function serve(folder, headers = {}) {
  const pages = new Map();
  const sent = new Map();
  const server = http.createServer(async (request, response) => {
    const name = new URL(request.url, "http://host").pathname.replace(/\/$/, "/index.html");
    const page = pages.get(name);
    const body = page?.body ?? (await readFile(path.join(folder, name)).catch(() => undefined));
    if (body === undefined) return response.writeHead(404, headers).end();
    sent.set(name, body);
    const type = TYPES[path.extname(name)] ?? "application/octet-stream";
    response.writeHead(page?.status ?? 200, { "content-type": type, ...headers, ...page?.headers }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    pages,
    sent,
    gzippedBytes: () => [...sent.values()].reduce((sum, body) => sum + gzipSync(body).length, 0),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

export const serveScript = () => serve(path.join(ROOT, "dist"), { "access-control-allow-origin": "*" });

/** Every worker runs `listener`, a function or its source, before it answers a call. */
export function beforeEachCall(cdn, listener) {
  const worker = readFileSync(path.join(ROOT, "dist/proflens-worker.js"));
  cdn.pages.set("/proflens-worker.js", { body: `addEventListener("message", ${listener});${worker}` });
}

export const pageWith = (scriptOrigin, body) =>
  `<!doctype html><html lang="en"><title>Docs</title><link rel="icon" href="data:,">
<script type="module" src="${scriptOrigin}/proflens.js"></script>${body}`;

/** Runs in the page, before its scripts. Each viewer gathers "load" or its error messages in `outcomes`. */
export function recordOutcomes() {
  for (const type of ["proflens-load", "proflens-error"]) {
    document.addEventListener(type, ({ target, detail }) => {
      (target.outcomes ??= []).push(detail.message ?? "load");
    });
  }
}

export const outcomesOf = (viewer) => viewer.evaluate((element) => element.outcomes ?? []);

export const expectLoads = (viewer, count = 1) =>
  expect.poll(() => outcomesOf(viewer)).toEqual(Array(count).fill("load"));

/* eslint-disable no-empty-pattern -- Playwright reads what a fixture needs from its first parameter. */
/** `docs` serves fixtures/, `cdn` serves dist/, and `show` opens a page of the one with the other's script. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
    await page.addInitScript(recordOutcomes);
    await use(page);
    expect(errors, "uncaught errors in the page").toEqual([]);
  },
  cdn: async ({}, use) => {
    const server = await serveScript();
    await use(server);
    server.close();
  },
  docs: async ({}, use) => {
    const server = await serve(path.join(ROOT, "fixtures"));
    await use(server);
    server.close();
  },
  show: async ({ page, cdn, docs }, use) => {
    await use(async (body, headers) => {
      docs.pages.set("/index.html", { body: pageWith(cdn.origin, body), headers });
      await page.goto(docs.origin);
      return page.locator("proflens-viewer");
    });
  },
});
