// The element in the places that docs/embedding.md promises, set up from that page's own examples.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { parsers } from "prettier/plugins/markdown";
import { build, createServer } from "vite";
import { proflens } from "../node/command.js";
import { expect, expectLoads, pageWith, ROOT, serve, test } from "./embed-support.js";
import { BLUE, fixture, pixelsOf, rowsOf } from "./support.js";

const run = promisify(execFile);

const HEAP = '<proflens-viewer src="/examples/massif.out" view="heap"></proflens-viewer>';
const REQUIREMENTS = path.join(ROOT, "tools/mkdocs.txt");

const manual = readFileSync(path.join(ROOT, "docs/embedding.md"), "utf8");
const example = (language, section = manual) => section.split(`\`\`\`${language}\n`)[1].split("```")[0];
const [INLINE, IN_MKDOCS] = ["### Inline in Markdown", "### MkDocs"].map((title) =>
  example("md", manual.split(title)[1]),
);

/** The example's profile has blank lines, indentation, and what Markdown or HTML would take for markup. */
async function expectInlineProfile(viewer) {
  await expectLoads(viewer);
  const written = /<script type="text\/plain">([^]*)<\/script>/.exec(INLINE)[1];
  expect(written).toMatch(/\n\n +\S[^]*</);
  expect(await viewer.evaluate((element) => element.textContent.trim())).toBe(written.trim());
  await viewer.getByRole("button", { name: "Expand" }).click();
  await expect(rowsOf(viewer).first()).toContainText(/__parse__.*900/s);
  await expect(rowsOf(viewer).nth(1)).toContainText(/push_back.*100/s);
}

async function expectHeap(viewer) {
  await expectLoads(viewer);
  await expect(viewer.getByRole("heading")).toHaveText("Heap over time");
  expect((await pixelsOf(viewer.locator("canvas").first(), BLUE)).count).toBeGreaterThan(100);
}

function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
}

test("the documented Content-Security-Policy is enough", async ({ page, show, cdn }) => {
  const [name, policy] = example("http").trim().split(": ");
  await page.addInitScript(() => {
    window.refused = [];
    document.addEventListener("securitypolicyviolation", (event) => {
      // The page's icon is not the viewer's.
      if (event.effectiveDirective !== "img-src") window.refused.push(event.effectiveDirective);
    });
  });
  const viewer = await show(HEAP, { [name]: policy.replaceAll("https://cdn.example", cdn.origin) });
  await expectHeap(viewer);
  await viewer.getByRole("button", { name: "Expand" }).click();
  await expect(viewer.getByRole("treegrid")).toBeVisible();
  expect(await page.evaluate(() => window.refused)).toEqual([]);
});

test("a policy that forbids the worker gives an error that says so", async ({ show }) => {
  const viewer = await show(HEAP, { "content-security-policy": "worker-src 'none'" });
  await expect(viewer.getByRole("alert")).toContainText("Content-Security-Policy");
});

test("in a low iframe of another origin, Expand takes the screen", async ({ page, cdn, docs }) => {
  docs.pages.set("/figure.html", { body: pageWith(cdn.origin, HEAP) });
  cdn.pages.set("/index.html", {
    body: `<iframe src="${docs.origin}/figure.html" width="700" height="340" allow="fullscreen"></iframe>`,
  });
  await page.goto(cdn.origin);
  const viewer = page.frameLocator("iframe").locator("proflens-viewer");
  const isFullscreen = () => page.evaluate(() => document.fullscreenElement !== null);
  await expectHeap(viewer);
  await viewer.getByRole("button", { name: "Expand" }).click();
  await expect.poll(isFullscreen).toBe(true);
  await viewer.getByRole("button", { name: "Close", exact: true }).click();
  await expect.poll(isFullscreen).toBe(false);
  await expect(viewer.getByRole("button", { name: "Expand" })).toBeVisible();
});

test("Vite builds and serves a page that imports the package", async ({ page }, info) => {
  const root = info.outputPath("app");
  for (const name of ["package.json", "dist"]) {
    cpSync(path.join(ROOT, name), path.join(root, "node_modules/proflens", name), { recursive: true });
  }
  cpSync(fixture("examples"), path.join(root, "public/examples"), { recursive: true });
  write(root, {
    "package.json": '{ "type": "module" }',
    "index.html": `<!doctype html><script type="module" src="main.js"></script>${HEAP}`,
    "main.js": 'import "proflens";',
  });
  const config = { root, configFile: false, logLevel: "error" };
  await build(config);
  const built = await serve(path.join(root, "dist"));
  const development = await createServer({ ...config, server: { host: "127.0.0.1", port: 0 } });
  try {
    await development.listen();
    for (const url of [built.origin, development.resolvedUrls.local[0]]) {
      await page.goto(url);
      await expectHeap(page.locator("proflens-viewer"));
    }
  } finally {
    built.close();
    await development.close();
  }
});

test("CommonMark passes the inline recipe through as it is", async ({ show }) => {
  const { children } = await parsers.markdown.parse(`Before.\n\n${INLINE}\nAfter.\n`, {});
  const blocks = children.slice(1, -1);
  expect([children[0].type, children.at(-1).type]).toEqual(["paragraph", "paragraph"]);
  expect(new Set(blocks.map(({ type }) => type))).toEqual(new Set(["html"]));
  await expectInlineProfile(await show(blocks.map(({ value }) => value).join("\n")));
});

/** Gives the Python of a virtual environment that has MkDocs. */
async function installMkDocs() {
  const cache = process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache");
  const pins = createHash("sha256").update(readFileSync(REQUIREMENTS)).digest("hex").slice(0, 8);
  const venv = path.join(cache, `proflens/tools/mkdocs-${pins}`);
  const python = path.join(venv, "bin/python");
  if (existsSync(path.join(venv, "bin/mkdocs"))) return python;
  await run("python3", ["-c", "import ensurepip, tomllib"]).catch(() =>
    test.skip(true, "needs Python 3.11 with venv"),
  );
  await run("python3", ["-m", "venv", venv]);
  await run(python, ["-m", "pip", "install", "--quiet", "--no-deps", "--requirement", REQUIREMENTS]);
  return python;
}

test("the MkDocs recipe works, and follows that theme's dark mode", async ({ page }, info) => {
  test.slow();
  const python = await installMkDocs();
  const root = info.outputPath("book");
  const [profile, name] = [path.join(root, "a.folded"), "{{closure}} *a* <b>"];
  write(root, { "a.folded": `main;${name} 5\n` });
  write(root, {
    // The highlighter would come from the internet.
    "mkdocs.yml": `site_name: Shop\ntheme: { name: mkdocs, highlightjs: false }\n${example("yaml")}`,
    "docs/index.md": "# Shop",
    "docs/memory.md": `# Memory\n\n${IN_MKDOCS}`,
    "docs/picture.md": `# Picture\n\n${proflens(["embed", profile, "--view", "top"]).stdout}\nAfter.\n`,
    "docs/inline.md": `# Inline\n\nBefore.\n\n${INLINE}\nAfter.\n`,
  });
  cpSync(path.join(ROOT, "dist"), path.join(root, "docs/proflens"), {
    recursive: true,
    filter: (file) => /^(dist|proflens.*)$/.test(path.basename(file)),
  });
  cpSync(fixture("examples/massif.out"), path.join(root, "docs/massif.out"));
  await run(python, ["-m", "mkdocs", "build", "--strict"], { cwd: root });
  const host = await serve(root);
  try {
    await page.goto(`${host.origin}/site/memory/`);
    await expectHeap(page.locator("proflens-viewer"));
    await page.evaluate(() => (document.documentElement.dataset.bsTheme = "dark"));
    await expect(page.locator("proflens-viewer .frame")).toHaveAttribute("data-theme", "dark");
    await page.goto(`${host.origin}/site/picture/`);
    await expect(
      page.locator("proflens-viewer > svg:visible").getByText(name, { exact: true }),
    ).toBeVisible();
    await page.goto(`${host.origin}/site/inline/`);
    await expectInlineProfile(page.locator("proflens-viewer"));
  } finally {
    host.close();
  }
});
