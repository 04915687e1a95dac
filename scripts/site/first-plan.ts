// Splits the engine and the packs into what a first plan needs and the rest, by watching the engine make one.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { BINDINGS } from "./bundle.ts";
import { asker, readPack, startEngine } from "./engine.ts";
import type { Example } from "./examples.ts";

const FEATURES = ["bulk-memory", "nontrapping-float-to-int", "reference-types", "multivalue"];
const LINKED = "target/wasm32-unknown-unknown/web/planscope_wasm.wasm";
const WHOLE = "planscope-wasm_bg.wasm";
const PAGE_BYTES = 65536;
const PROFILE_PAGES = 16;

const file = (name: string): string => path.join(BINDINGS, name);

/** Its messages show only if it fails, since it warns of the linker's records, which are left there on purpose. */
function binaryen(tool: string, ...options: string[]): void {
  const features = FEATURES.map((name) => `--enable-${name}`);
  execFileSync(tool, [...features, file(WHOLE), ...options], { stdio: "pipe" });
}

function finishSplit(...options: string[]): void {
  execFileSync("cargo", ["run", "--locked", "--quiet", "--package", "planscope-split", ...options]);
}

/** Assets by name. */
export async function splitAtFirstPlan({
  scenario,
}: Example): Promise<Record<"first" | "rest", Record<string, Uint8Array>>> {
  // The copies of a generic function compress far better side by side.
  binaryen(
    "wasm-opt",
    "--reorder-functions-by-name",
    "--reorder-locals",
    "--debuginfo",
    "--output",
    file(WHOLE),
  );
  const [whole] = await startEngine(WHOLE);
  const askWhole = asker(new whole.Engine(), readPack);
  // A scenario that comes out of the engine holds Maps, as the page's messages do, and other code reads those.
  const asSent = askWhole({ "open-link": askWhole({ share: { scenario } }).shared?.link }).link?.scenario;

  binaryen("wasm-split", "--instrument", "--output", file("watched.wasm"));
  const [watched, exports] = await startEngine("watched.wasm");
  const partialPacks: Record<string, Uint8Array> = {};
  const ask = asker(new watched.Engine(), (name) => {
    return (partialPacks[`packs/first/${name}`] = whole.cutPack(readPack(name), [JSON.stringify(scenario)]));
  });
  for (const { set } of ask({ run: asSent }).report?.findings ?? []) if (set) ask({ trace: set });

  const memory = exports.memory as WebAssembly.Memory;
  const at = memory.grow(PROFILE_PAGES) * PAGE_BYTES;
  const writeProfile = exports.__write_profile as (at: number, room: number) => number;
  writeFileSync(
    file("profile"),
    new Uint8Array(memory.buffer, at, writeProfile(at, PROFILE_PAGES * PAGE_BYTES)),
  );
  binaryen(
    "wasm-split",
    "--no-placeholders",
    "--symbolmap",
    "--profile",
    file("profile"),
    "-o1",
    file("first.wasm"),
    "-o2",
    file("rest.wasm"),
  );
  finishSplit("constants", LINKED, file("first.wasm"), file("rest.wasm"));
  // The npm package ships the engine whole.
  finishSplit("strip", file(WHOLE));
  return {
    first: { "engine.wasm": readFileSync(file("first.wasm")), ...partialPacks },
    rest: { "engine-rest.wasm": readFileSync(file("rest.wasm")) },
  };
}
