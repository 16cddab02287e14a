// From an empty tab of a new browser profile to the first view of a linked file, beside the program for its format.
/** @import { Row, Table } from "../report.js" */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { inRepository } from "../../www/build/paths.js";
import { serveSite } from "../../www/build/server.js";
import { peerOf } from "../peers.js";
import { timeLink } from "../plain-tab.js";
import { recording } from "../recordings.js";
import { median, say, slowdownRow, speedupRow, timeRow } from "../report.js";

const NAMES = /** @type {const} */ ([
  "callgrind-big.out",
  "massif-big.out",
  "dtrace-big.txt",
  "callgrind-default.out",
]);
/** One run differs from the next by a tenth. */
const RUNS = 9;
const MOST_TIMES_BARE = 3.5;
/** The limit of any page: it only fetches the file. */
const BARE_PAGE = `<!doctype html><script type="module">
  for (const reader = (await fetch("profile")).body.getReader(); !(await reader.read()).done; );
  dispatchEvent(new Event("proflens-load"));
</script>`;

/** From memory, since a real server takes no time from the reader's cores. @param {string} file */
async function serve(file) {
  const bytes = readFileSync(file);
  const server = createServer(({ url }, response) => {
    if (url !== "/profile")
      return void response.writeHead(200, { "content-type": "text/html" }).end(BARE_PAGE);
    response
      .writeHead(200, { "access-control-allow-origin": "*", "content-length": bytes.length })
      .end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { address: `http://127.0.0.1:${port}/`, close: () => server.close() };
}

/** @type {(name: string, file: string) => Promise<Row[]>} */
async function rowsOf(name, file) {
  const [{ address, close }, peer] = [await serve(file), peerOf(name)];
  const site = await serveSite({ port: 0 });
  const runs = [];
  // In turns, since a machine's speed drifts.
  for (let run = 1; run <= RUNS; run++) {
    say(`Following a link to ${name}, run ${run} of ${RUNS}`);
    const ours = await timeLink(`${site.url}#src=${encodeURIComponent(`${address}profile`)}`);
    runs.push({ ours, bare: await timeLink(address), theirs: peer?.time(file) ?? NaN });
  }
  close();
  await site.close();
  const [ours, bare] = [median(runs.map((run) => run.ours)), median(runs.map((run) => run.bare))];
  const [theirs, limit] = [median(runs.map((run) => run.theirs)), timeRow("· A bare page fetching it", bare)];
  if (peer) return [speedupRow(name, ours, theirs, peer.cold), timeRow(`· ${peer.title}`, theirs), limit];
  return [slowdownRow(name, ours, bare, name.includes("example") ? MOST_TIMES_BARE : undefined), limit];
}

/** @returns {Promise<Table>} */
export default async function fromLink() {
  const rows = await rowsOf("The Massif example", inRepository("fixtures/examples/massif.out"));
  for (const name of NAMES) {
    const file = recording(name);
    if (file) rows.push(...(await rowsOf(name, file)));
  }
  return { subject: `Medians of ${RUNS} runs, each in a new browser profile.`, rows };
}
