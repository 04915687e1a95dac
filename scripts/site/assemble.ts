// Trunk's post-build hook: turns its WebAssembly and bindings into the site and the offline file.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { readExamples } from "./examples.ts";

const staging = process.env.TRUNK_STAGING_DIR;
if (!staging) throw new Error("Run this through scripts/build or scripts/serve.");
const staged = (name: string): string => path.join(staging, name);

async function bundle(entry: string, define: Record<string, string> = {}): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    // The bindings name the host once for each import.
    logOverride: { "duplicate-object-key": "silent" },
    loader: { ".svg": "dataurl" },
    target: ["chrome123", "firefox125", "safari17.5"],
    alias: {
      "planscope-host": "./web/js/host.ts",
      "planscope-web": staged("planscope-web.js"),
      "planscope-wasm": staged("planscope-wasm.js"),
    },
    // The bindings fall back on their own address only when given no WebAssembly, and we always give it.
    define: { "import.meta.url": '""', ...define },
  });
  return outputFiles.map((file) => file.text).join("");
}

/** Writes an asset under a name that changes with its content, so that no cache mixes two builds. */
function emit(name: string, content: string | Buffer): string {
  const { dir, name: stem, ext } = path.posix.parse(name);
  const url = path.posix.join(
    dir,
    `${stem}-${createHash("sha256").update(content).digest("hex").slice(0, 8)}${ext}`,
  );
  mkdirSync(staged(dir), { recursive: true });
  writeFileSync(staged(url), content);
  return url;
}

// Compressed here, since a static host does not compress a kind of file that it does not know.
// The suffix is not `.gz`, which some hosts would have the browser undo.
const packs = readdirSync("packs").filter((file) => file.endsWith(".pack"));
const assets = Object.entries({
  "page.wasm": staged("planscope-web_bg.wasm"),
  "engine.wasm": staged("planscope-wasm_bg.wasm"),
  ...Object.fromEntries(packs.map((file) => [`packs/${file}`, path.join("packs", file)])),
}).map(([name, file]) => ({ name, packed: gzipSync(readFileSync(file), { level: 9 }) }));
const urls = Object.fromEntries(assets.map(({ name, packed }) => [name, emit(`${name}.gzip`, packed)]));

const styles = await bundle("web/styles/index.css");
const script = await bundle("web/js/main.ts", {
  ASSET_URLS: JSON.stringify(urls),
  EXAMPLES: JSON.stringify(readExamples()),
  WORKER_SOURCE: JSON.stringify(await bundle("web/js/worker.ts")),
});
for (const file of readdirSync(staging).filter((file) => /^planscope-(web|wasm)/.test(file))) {
  rmSync(staged(file));
}

const template = readFileSync(staged("index.html"), "utf8");
const icon = `<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(readFileSync("web/logo.svg", "utf8"))}">`;

function writePage(name: string, tags: string[]): void {
  writeFileSync(
    staged(name),
    template.replace("<!-- assets -->", () => [icon, ...tags].join("\n")),
  );
}

writePage("index.html", [
  `<link rel="stylesheet" href="${emit("planscope.css", styles)}">`,
  `<script type="module" src="${emit("planscope.js", script)}"></script>`,
  ...["page.wasm", "engine.wasm"].map(
    (name) => `<link rel="preload" as="fetch" crossorigin href="${urls[name] ?? ""}">`,
  ),
]);
writePage("planscope-offline.html", [
  `<style>${styles}</style>`,
  `<script type="module">${script}</script>`,
  ...assets.map(
    ({ name, packed }) =>
      `<script type="text/plain" data-asset="${name}">${packed.toString("base64")}</script>`,
  ),
]);
