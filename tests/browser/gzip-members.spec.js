// A gzip file of several members, as `cat a.gz b.gz` makes.
import { gzipSync } from "node:zlib";
import { expectLoads, test as embedTest } from "./embed-support.js";
import { expect, test, viewerOf } from "./support.js";

const FIRST = gzipSync("main;parse 120\nmain;render 45\n");
const BOTH = Buffer.concat([FIRST, gzipSync("main;store 30\nmain;load 5\n")]);

test("inside a link it is whole, unless a member is cut", async ({ page, context }) => {
  const open = async (bytes) => {
    const tab = await context.newPage();
    await tab.goto(`${page.url()}#v=1&view=top&data=a.gz:${bytes.toString("base64url")}`);
    // The address is written anew once the link's notices are up.
    await expect(tab).toHaveURL(/#v=1&data=/);
    return tab;
  };
  const whole = await open(BOTH);
  await expect(viewerOf(whole).getByRole("row", { name: /store/ }).first()).toContainText("30");
  await expect(whole.getByText("cut short")).toHaveCount(0);
  await expect((await open(BOTH.subarray(0, -12))).getByText("link was cut short")).toBeVisible();
});

embedTest("an embed reads all of it, or warns that the browser may not have", async ({ show, docs }) => {
  const open = async (body, headers) => {
    docs.pages.set("/a.folded.gz", { body, headers: { "content-length": body.length, ...headers } });
    const viewer = await show(
      '<proflens-viewer src="a.folded.gz" view="top" layout="full"></proflens-viewer>',
    );
    await expectLoads(viewer);
    return viewer;
  };
  const plain = await open(BOTH);
  await expect(plain.getByRole("row", { name: /store/ }).first()).toContainText("30");
  await expect(plain.locator(".warning")).toHaveCount(0);

  const encoded = { "content-encoding": "gzip" };
  await expect((await open(FIRST, encoded)).locator(".warning")).toHaveCount(0);
  await expect((await open(BOTH, encoded)).locator(".warning")).toContainText("a.folded.gz may be missing");
});
