import { serveSite } from "../../www/build/server.js";

/** Serves dist/site for the whole run, on a free port and under a sub-path as a static host might. */
export default async function setup() {
  const site = await serveSite({ port: 0, base: "/some/path/" });
  process.env.PROFLENS_SITE = site.url;
  return site.close;
}
