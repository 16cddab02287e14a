import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdir } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, relative, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { stateToParameters, type ViewState } from "../../engine/state.ts";
import { openRelated, type Related } from "../common/related.ts";

const LOOPBACK = "127.0.0.1";
const BYTES = "application/octet-stream";
const TYPES: Record<string, string> = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
  ".webmanifest": "application/manifest+json",
};

const HEADERS = {
  "Cache-Control": "no-store",
  "Content-Security-Policy": "frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
};

export type ServedProfile = Pick<Related, "name" | "path">;

/** What one link opens. */
export interface Showing {
  profiles: ServedProfile[];
  baseline?: ServedProfile[];
  related: Promise<Related[]>;
  state?: ViewState;
  /** The run before, which the page offers to compare with. */
  earlier?: ServedProfile;
  /** The latest run after this one. It is the same object for as long as that is the latest. */
  next?: () => Promise<Showing | undefined>;
  /** The page goes on to it without asking. */
  isFollowed?: boolean;
}

/** By decoded URL path. A request only ever picks from these, so it cannot name another file. */
type Routes = Map<string, (Omit<Related, "name"> & { type: string }) | { json: () => Promise<unknown> }>;

async function siteRoutes(folder: string): Promise<Routes> {
  const routes: Routes = new Map();
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    const route = `/${relative(folder, path).replaceAll(sep, "/")}`;
    const file = { path, type: TYPES[extname(path)] ?? BYTES };
    routes.set(route, file).set(route.replace(/\/index\.html$/, "/"), file);
  }
  return routes;
}

function routeOf(url = ""): string {
  try {
    return decodeURIComponent(url.replace(/\?.*/s, ""));
  } catch {
    return "";
  }
}

async function answer(request: IncomingMessage, response: ServerResponse, routes: Routes): Promise<void> {
  const refuse = (status: number, reason: string, headers = {}): void => {
    response.writeHead(status, { ...HEADERS, ...headers, "Content-Type": TYPES[".txt"] }).end(`${reason}\n`);
  };
  // A web page can point a name of its own at loopback, and would then count as this origin.
  const [, host = "", port = "80"] = /^([^:]*)(?::(\d+))?$/.exec(request.headers.host ?? "") ?? [];
  if (![LOOPBACK, "localhost"].includes(host.toLowerCase()) || Number(port) !== request.socket.localPort) {
    return refuse(403, "This server answers only to the address that it printed.");
  }
  if (request.method !== "GET" && request.method !== "HEAD") {
    return refuse(405, "This server only hands out files.", { Allow: "GET, HEAD" });
  }
  const route = routes.get(routeOf(request.url));
  if (route && "json" in route) {
    const body = JSON.stringify(await route.json());
    return void response.writeHead(200, { ...HEADERS, "Content-Type": TYPES[".json"] }).end(body);
  }
  const file = route && (await openRelated(route).catch(() => undefined));
  if (!file) return refuse(404, "Not found.");
  try {
    const { size, mtime } = await file.stat();
    response.writeHead(200, {
      ...HEADERS,
      "Content-Type": route.type,
      "Content-Length": size,
      "Last-Modified": mtime.toUTCString(),
    });
    if (request.method === "HEAD" || size === 0) response.end();
    // A profiler may still be adding to the file.
    else await pipeline(file.createReadStream({ end: size - 1, highWaterMark: 1 << 20 }), response);
  } finally {
    await file.close();
  }
}

interface Links {
  link: string;
  comparison?: string;
  isFollowed?: boolean;
}

/** Adds its files to the routes, and gives the fragments that open them. */
function publish(showing: Showing, routes: Routes, published = new WeakMap<Showing, Links>()): Links {
  const known = published.get(showing);
  if (known) return known;
  const { profiles, baseline = [], related, state = {}, earlier, next, isFollowed } = showing;
  // Other users of the machine cannot guess this folder, and no cache can take another run's file for ours.
  const folder = `profiles/${randomBytes(16).toString("hex")}`;
  let count = 0;
  const parameter = (role: string, { name, path }: ServedProfile): string[] => {
    routes.set(`/${folder}/${count}/${name}`, { path, type: BYTES });
    return [role, `${folder}/${count++}/${encodeURIComponent(name)}`];
  };
  const parameters = [
    ...profiles.map((file) => parameter("src", file)),
    ...baseline.map((file) => parameter("baseline", file)),
  ];
  const fragment = (list: string, ...more: string[][]): string =>
    `#${new URLSearchParams([...parameters, ...more, ["related", `${folder}/${list}`], ...stateToParameters(state)]).toString().replaceAll("%2F", "/")}`;
  const links = {
    link: fragment("related.json"),
    comparison: earlier && fragment("compared.json", parameter("baseline", earlier)),
    isFollowed,
  };

  const addressOf = (file: Related, place: string): string => {
    routes.set(`/${folder}/${place}`, { ...file, type: BYTES });
    return place;
  };
  const entry = (file: Related, index: number): object => ({
    path: file.name,
    url: addressOf(file, `related/${index}`),
    earlier: file.earlier && addressOf(file.earlier, `earlier/${index}`),
    isNewer: file.isNewer,
  });
  const entries = related.then((files) => files.map((file, index) => ({ file, entry: entry(file, index) })));
  const list = async (isCompared: boolean): Promise<object> => ({
    files: (await entries).flatMap(({ file, entry }) => (isCompared && file.isOfOneRun ? [] : entry)),
    comparison: links.comparison,
    next: next && "next.json",
  });
  const later = async (): Promise<Links | null> => {
    const found = await next?.();
    return found ? publish(found, routes, published) : null;
  };
  routes.set(`/${folder}/related.json`, { json: () => list(false) });
  routes.set(`/${folder}/compared.json`, { json: () => list(true) });
  routes.set(`/${folder}/next.json`, { json: later });
  published.set(showing, links);
  return links;
}

/** Serves the site and the profiles until the process ends. Gives the address that opens them. */
export async function startServer(site: string, showing: Showing, port: number): Promise<string> {
  const routes = await siteRoutes(site);
  const server = createServer((request, response) => {
    answer(request, response, routes).catch(() => response.destroy());
  });
  await once(server.listen(port, LOOPBACK), "listening");
  const origin = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
  return showing.profiles.length > 0 ? origin + publish(showing, routes).link : origin;
}
