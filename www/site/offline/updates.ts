import { notify } from "../common/notices.ts";
import type { WorkerRequest } from "./service-worker.ts";

const CHECK_EVERY_MS = 60 * 60 * 1000;

/** Gives the name of the open profile, if a reload would lose it. */
type Unkept = () => string | undefined;

/** Installs the service worker, and offers each later version. A link's first view goes ahead of that. */
export function workOffline(unkept: Unkept, opening: Promise<unknown>): void {
  const loading =
    document.readyState === "complete" || new Promise((resolve) => window.addEventListener("load", resolve));
  // Plain HTTP, some private windows and some hosts allow no worker. The site then needs its server.
  Promise.all([loading, opening])
    .then(() => register(unkept))
    .catch(() => undefined);
}

async function register(unkept: Unkept): Promise<void> {
  const registration = await navigator.serviceWorker.register("./service-worker.js", {
    updateViaCache: "none",
  });
  const watch = (): void => {
    const { installing, waiting, active } = registration;
    if (waiting && active && waiting.state === "installed") offer(registration, unkept);
    // The very first worker is no update.
    if (active) installing?.addEventListener("statechange", watch, { once: true });
  };
  registration.addEventListener("updatefound", watch);
  watch();
  registration.active?.postMessage({ type: "tidy", script: import.meta.url } satisfies WorkerRequest);
  // An installed app may stay open for weeks without a navigation, which is when browsers look.
  setInterval(() => void registration.update().catch(() => undefined), CHECK_EVERY_MS);
}

function offer(registration: ServiceWorkerRegistration, unkept: Unkept): void {
  const reload = (): void => {
    const { waiting } = registration;
    // Another tab has accepted it already.
    if (!waiting) return location.reload();
    waiting.addEventListener("statechange", () => {
      if (waiting.state === "activated") location.reload();
    });
    waiting.postMessage({ type: "activate" } satisfies WorkerRequest);
  };
  const run = (): void => {
    const name = unkept();
    if (name === undefined) return reload();
    notify("update", `${name} is not kept in this browser, so reloading closes it.`, {
      action: { label: "Reload anyway", run: reload },
    });
  };
  notify("update", "A new version of proflens is ready.", { action: { label: "Reload", run } });
}
