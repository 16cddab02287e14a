// Usage: node www/build/serve.js PORT
import { serveSite } from "./server.js";

const site = await serveSite({ port: Number(process.argv[2]) });
console.log(`proflens is at ${site.url} (Ctrl+C stops it)`);
