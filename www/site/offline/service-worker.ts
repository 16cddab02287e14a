// Serves the site from one cache per version. A page gets the index.html of the active version, which names
// all else by content hash, so a page that outlives its version still finds its own files in the older cache.

/** Pages of every version send these to workers of every other, so they never change. */
export type WorkerRequest = { type: "activate" } | { type: "tidy"; script: string };

/** Filled in by www/build/offline.js. */
declare const BUILD: {
  version: string;
  /** The integrity hash of each file, by its path in the site. */
  files: Record<string, string>;
  /** The assets that this version's index.html names. */
  pageAssets: string[];
};

// TypeScript's library for workers cannot be loaded beside the one for pages.
interface LastingEvent {
  waitUntil(work: Promise<unknown>): void;
}
interface Events {
  install: LastingEvent;
  activate: LastingEvent;
  message: LastingEvent & { data: WorkerRequest };
  fetch: { request: Request; respondWith(response: Promise<Response>): void };
}
declare const self: {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void>; matchAll(options: object): Promise<{ url: string }[]> };
  skipWaiting(): Promise<void>;
  addEventListener<T extends keyof Events>(type: T, listener: (event: Events[T]) => void): void;
};

const { version, files, pageAssets } = BUILD;
const { scope } = self.registration;
const PAGE = "index.html";
const HASHED = "assets/";
/** Caches belong to the origin, which other copies of the site may share. A URL holds no space. */
const FAMILY = `proflens ${scope} `;
const CACHE = FAMILY + version;

/** The path within the site, if the URL is there. */
function pathOf(address: string): string | undefined {
  const { origin, pathname } = new URL(address);
  const url = origin + pathname;
  return url.startsWith(scope) ? url.slice(scope.length) || PAGE : undefined;
}

/** Fails if the host has another version's file, as it may in the middle of a deployment. */
async function download(path: string, integrity: string): Promise<Response> {
  const cache = path.startsWith(HASHED) ? "default" : "no-cache";
  // Some hosts add markup to pages, so the page is known by the assets that it names.
  const response = await fetch(scope + path, path === PAGE ? { cache } : { cache, integrity });
  if (!response.ok) throw new Error(`${path}: HTTP ${response.status}`);
  if (path !== PAGE) return response;
  const html = await response.text();
  if (!pageAssets.every((asset) => html.includes(asset))) throw new Error(`${path} is of another version`);
  // A navigation refuses a response that came through a redirect, as from index.html to its folder.
  return new Response(html, { headers: response.headers });
}

async function fillCache(): Promise<void> {
  const cache = await caches.open(CACHE);
  const store = async ([path, integrity]: [string, string]): Promise<void> => {
    if (!(await cache.match(scope + path))) await cache.put(scope + path, await download(path, integrity));
  };
  await Promise.all(Object.entries(files).map(store));
}

async function otherVersions(): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
}

async function respond(path: string, request: Request): Promise<Response> {
  const names = Object.hasOwn(files, path) ? [CACHE] : await otherVersions();
  for (const cacheName of names) {
    const response = await caches.match(scope + path, { cacheName, ignoreVary: true });
    if (response) return response;
  }
  return fetch(request);
}

/** Removes other versions if the only open page is of this one, and restores files that the cache has lost. */
async function tidy(script: string): Promise<void> {
  const stale = await otherVersions();
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const isAlone = windows.filter(({ url }) => pathOf(url) === PAGE).length === 1;
  const { installing, waiting } = self.registration;
  if (installing || waiting || !Object.hasOwn(files, pathOf(script) ?? "")) return;
  if (isAlone) await Promise.all(stale.map((name) => caches.delete(name)));
  await fillCache();
}

self.addEventListener("install", (event) => event.waitUntil(fillCache()));

// Without this, the page of the first visit could not load its later parts offline.
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("message", (event) => {
  if (event.data.type === "activate") event.waitUntil(self.skipWaiting());
  if (event.data.type === "tidy") event.waitUntil(tidy(event.data.script));
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = pathOf(request.url);
  if (request.method !== "GET" || path === undefined) return;
  if (!Object.hasOwn(files, path) && !path.startsWith(HASHED)) return;
  event.respondWith(respond(path, request).catch(() => fetch(request)));
});
