import { preview } from "vite";
import { inRepository } from "./paths.js";

/**
 * On loopback, compressing the engine for each request takes far longer than sending it.
 * @type {import("vite").Plugin}
 */
const uncompressed = {
  name: "uncompressed",
  configurePreviewServer({ middlewares }) {
    middlewares.use(({ headers }, _, next) => {
      delete headers["accept-encoding"];
      next();
    });
  },
};

/**
 * Serves dist/site on loopback like a plain static host. Port 0 takes any free port; one in use takes the next.
 * @param {{ port: number, base?: string }} options
 */
export async function serveSite({ port, base = "/" }) {
  const server = await preview({
    configFile: false,
    root: inRepository("."),
    base,
    appType: "mpa",
    logLevel: "warn",
    plugins: [uncompressed],
    build: { outDir: "dist/site" },
    preview: { host: "127.0.0.1", port, cors: false },
  });
  const address = /** @type {import("node:net").AddressInfo} */ (server.httpServer.address());
  return { url: `http://127.0.0.1:${address.port}${base}`, close: () => server.close() };
}
