import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { expect, viewerOf } from "./support.js";

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export const stateOf = (page) => viewerOf(page).evaluate((viewer) => viewer.state);

/** Waits until a profile of this name is painted. */
export async function expectOpen(page, name) {
  await expect(page).toHaveTitle(`${name} · proflens`);
  await expect(viewerOf(page).getByRole("tabpanel")).toBeVisible();
}

/** A Callgrind profile of two functions. */
export const TINY = "events: Ir\nfl=a.c\nfn=main\n1 30\nfn=work\n2 70\n";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

/** Serves a folder on loopback as a static host does, with no HTTP caching and index.html redirected. */
export async function serveFolder(folder, headers = {}) {
  const server = createServer(async (request, response) => {
    const route = decodeURIComponent(new URL(request.url, "http://host").pathname);
    if (route.endsWith("/index.html")) return response.writeHead(308, { location: "./" }).end();
    const file = path.join(folder, route.endsWith("/") ? `${route}index.html` : route);
    const body = await readFile(file).catch(() => undefined);
    const type = TYPES[path.extname(file)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { "content-type": type, "cache-control": "no-store", ...headers });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** Playwright's own `goBack` counts from the browser's list of entries, which can lag behind the page's. */
const travel = (page, steps) =>
  page.evaluate(
    (steps) =>
      new Promise((resolve) => {
        addEventListener("popstate", () => resolve(), { once: true });
        history.go(steps);
      }),
    steps,
  );

export const goBack = (page) => travel(page, -1);
export const goForward = (page) => travel(page, 1);
