// Fills packages/npm from a finished build of the site.

import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { BINDINGS, bundle } from "./bundle.ts";

const inPackage = (name: string): string => path.join("packages/npm", name);

for (const folder of ["lib", "embed"]) rmSync(inPackage(folder), { recursive: true, force: true });
cpSync("dist/embed", inPackage("embed"), { recursive: true });
cpSync("docs/javascript.md", inPackage("README.md"));
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) cpSync(licence, inPackage(licence));

const packs = readdirSync("packs").filter((file) => file.endsWith(".pack"));
for (const pack of packs) cpSync(path.join("packs", pack), inPackage(`lib/${pack}`));
cpSync(path.join(BINDINGS, "planscope-wasm_bg.wasm"), inPackage("lib/engine.wasm"));
const urls = ["engine.wasm", ...packs].map((name) => `  "${name}": new URL("./${name}", import.meta.url),\n`);
writeFileSync(inPackage("lib/files.js"), `export const files = {\n${urls.join("")}};\n`);

for (const name of ["index", "read-file", "read-url"]) {
  const options = { format: "esm" as const, minify: false, external: ["#*", "node:*"] };
  writeFileSync(inPackage(`lib/${name}.js`), await bundle(inPackage(`src/${name}.ts`), {}, options));
}
execFileSync("tsc", ["--project", "packages/npm"], { stdio: "inherit" });
