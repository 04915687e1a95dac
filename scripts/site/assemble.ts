// Trunk's post-build hook: turns its WebAssembly and bindings into the site, the offline file and the embed.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { BINDINGS, bundle } from "./bundle.ts";
import { readExamples } from "./examples.ts";
import { splitAtFirstPlan } from "./first-plan.ts";

type Files = Record<string, Uint8Array>;

const staging = process.env.TRUNK_STAGING_DIR;
if (!staging) throw new Error("Run this through scripts/build or scripts/serve.");
const staged = (name: string): string => path.join(staging, name);
const isRelease = process.env.TRUNK_PROFILE === "release";

function write(name: string, content: string | Uint8Array): void {
  mkdirSync(path.dirname(staged(name)), { recursive: true });
  writeFileSync(staged(name), content);
}

/** Writes an asset under a name that changes with its content, so that no cache mixes two builds. */
function emit(name: string, content: string | Uint8Array): string {
  const { dir, name: stem, ext } = path.posix.parse(name);
  const url = path.posix.join(
    dir,
    `${stem}-${createHash("sha256").update(content).digest("hex").slice(0, 8)}${ext}`,
  );
  write(url, content);
  return url;
}

/** Node has no xz, and Python does. The dictionary is no larger than the reader has to allocate. */
function xz(input: Uint8Array): Buffer {
  const filter = "dict(id=lzma.FILTER_LZMA2, preset=9 | lzma.PRESET_EXTREME, pb=0, dict_size=1 << 22)";
  const script = `import lzma, sys
sys.stdout.buffer.write(lzma.compress(sys.stdin.buffer.read(), check=lzma.CHECK_CRC32, filters=[${filter}]))`;
  return execFileSync("python3", ["-c", script], { input, maxBuffer: Infinity });
}

for (const file of readdirSync(staging).filter((file) => /^planscope-(web|wasm)/.test(file))) {
  cpSync(staged(file), path.join(BINDINGS, file));
  rmSync(staged(file));
}

const examples = readExamples();
const wasm = (crate: string): Uint8Array => readFileSync(path.join(BINDINGS, `planscope-${crate}_bg.wasm`));
const engine: Record<"first" | "rest", Files> =
  isRelease && examples[0]
    ? await splitAtFirstPlan(examples[0])
    : { first: { "engine.wasm": wasm("wasm") }, rest: {} };
const first: Files = { "page.wasm": wasm("web"), ...engine.first };
const later: Files = { ...engine.rest, "layout.js": Buffer.from(await bundle("web/js/graph/worker.ts")) };
for (const file of readdirSync("packs").filter((file) => file.endsWith(".pack"))) {
  later[`packs/${file}`] = readFileSync(path.join("packs", file));
}

// Compressed here, since a static host does not compress a kind of file that it does not know.
// The suffix is not `.gz`, which some hosts would have the browser undo.
const assets = Object.entries({ ...first, ...later }).map(([name, bytes]) => {
  const [suffix, packed] =
    isRelease && name in first ? ["xz", xz(bytes)] : ["gzip", gzipSync(bytes, { level: isRelease ? 9 : 1 })];
  return { name, url: emit(`${name}.${suffix}`, packed), base64: packed.toString("base64") };
});

const constants = {
  ASSET_URLS: Object.fromEntries(assets.map(({ name, url }) => [name, url])),
  WORKER_SOURCE: await bundle("web/js/engine/worker.ts"),
};
const styles = await bundle("web/styles/index.css");
const script = await bundle("web/js/main.ts", { ...constants, EXAMPLES: examples });
const template = readFileSync(staged("index.html"), "utf8");

/** The editor writes its own styles into the page, so those cannot be held to a list. */
function page(policy: { scripts: string; others: string }, tags: string[]): string {
  const rules = [
    "default-src 'none'",
    `script-src ${policy.scripts} 'wasm-unsafe-eval'`,
    `worker-src ${policy.others} blob:`,
    `style-src ${policy.others} 'unsafe-inline'`,
    `connect-src ${policy.others || "'none'"}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const head = [
    `<meta http-equiv="Content-Security-Policy" content="${rules.join("; ")}">`,
    `<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(readFileSync("web/logo.svg", "utf8"))}">`,
  ];
  // `trunk serve` adds a script that reloads the page, which the policy would stop.
  const isServed = template.includes("WebSocket");
  return template.replace("<!-- assets -->", () => [...head.slice(isServed ? 1 : 0), ...tags].join("\n"));
}

const shell = [emit("planscope.css", styles), emit("planscope.js", script)] as const;
const preloads = assets.filter(({ name }) => name in first);
const index = page({ scripts: "'self'", others: "'self'" }, [
  `<link rel="stylesheet" href="${shell[0]}">`,
  `<script type="module" src="${shell[1]}"></script>`,
  ...preloads.map(({ url }) => `<link rel="preload" as="fetch" crossorigin href="${url}">`),
]);
write("index.html", index);

const all = [...shell, ...assets.map(({ url }) => url)];
const needed = all.filter((url) => !/^packs\/(?!first)/.test(url));
write(
  "service-worker.js",
  await bundle("web/service-worker/main.ts", { SITE: { page: index, needed, all } }),
);

write(
  "planscope-offline.html",
  page({ scripts: `'sha256-${createHash("sha256").update(script).digest("base64")}'`, others: "" }, [
    `<style>${styles}</style>`,
    `<script type="module">${script}</script>`,
    ...assets.map(({ url, base64 }) => `<script type="text/plain" data-asset="${url}">${base64}</script>`),
  ]),
);

const embedConstants = { ...constants, EXAMPLES: [], EMBED_STYLES: await bundle("web/styles/embed.css") };
write("embed/planscope-embed.js", await bundle("web/js/embed/main.ts", embedConstants));
for (const { url, base64 } of assets) {
  write(`embed/${url}.js`, `document.currentScript.dataset.bytes="${base64}"`);
}
