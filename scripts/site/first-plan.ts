// Splits the engine and the packs into what a first plan needs and the rest, by watching the engine make one.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { BINDINGS } from "./bundle.ts";
import type { Example } from "./examples.ts";

const FEATURES = ["bulk-memory", "nontrapping-float-to-int", "reference-types", "multivalue"];
const PAGE_BYTES = 65536;
const PROFILE_PAGES = 16;

interface Reply {
  "need-packs"?: { file: string }[];
  report?: { findings: { set?: unknown }[] };
  shared?: { link: string };
  link?: { scenario: unknown };
}

const file = (name: string): string => path.join(BINDINGS, name);

function wasmSplit(...options: string[]): void {
  execFileSync("wasm-split", [
    ...FEATURES.map((name) => `--enable-${name}`),
    file("planscope-wasm_bg.wasm"),
    ...options,
  ]);
}

/** Each call gives an engine with a memory and a profile of its own. */
async function startEngine(wasm: string): Promise<[typeof import("planscope-wasm"), WebAssembly.Exports]> {
  const url = `${pathToFileURL(file("planscope-wasm.js")).href}?${wasm}`;
  const bindings = (await import(url)) as typeof import("planscope-wasm");
  return [bindings, await bindings.default({ module_or_path: readFileSync(file(wasm)) })];
}

/** As the page does it. `load` gives the bytes of a pack. */
function asker(
  engine: import("planscope-wasm").Engine,
  load: (file: string) => Uint8Array,
): (body: unknown) => Reply {
  return function ask(body): Reply {
    const reply = (engine.handle({ id: 0, body }) as { body: Reply }).body;
    if (!reply["need-packs"]) return reply;
    for (const pack of reply["need-packs"]) ask({ "add-pack": load(pack.file) });
    return ask(body);
  };
}

/** Assets by name. The example comes by a link, since that is how most first visits come. */
export async function splitAtFirstPlan({
  scenario,
}: Example): Promise<Record<"first" | "rest", Record<string, Uint8Array>>> {
  const [whole] = await startEngine("planscope-wasm_bg.wasm");
  const readPack = (name: string): Uint8Array => readFileSync(path.join("packs", name));
  const link = asker(new whole.Engine(), readPack)({ share: { scenario } }).shared?.link;

  wasmSplit("--instrument", "--output", file("watched.wasm"));
  const [watched, exports] = await startEngine("watched.wasm");
  const partialPacks: Record<string, Uint8Array> = {};
  const ask = asker(new watched.Engine(), (name) => {
    return (partialPacks[`packs/first/${name}`] = whole.cutPack(readPack(name), [JSON.stringify(scenario)]));
  });
  // This one holds Maps, as the page's messages do, and other code reads those than reads plain objects.
  const linked = ask({ "open-link": link }).link?.scenario;
  for (const each of [linked, scenario]) {
    for (const { set } of ask({ run: each }).report?.findings ?? []) if (set) ask({ trace: set });
  }

  const memory = exports.memory as WebAssembly.Memory;
  const at = memory.grow(PROFILE_PAGES) * PAGE_BYTES;
  const writeProfile = exports.__write_profile as (at: number, room: number) => number;
  writeFileSync(
    file("profile"),
    new Uint8Array(memory.buffer, at, writeProfile(at, PROFILE_PAGES * PAGE_BYTES)),
  );
  wasmSplit(
    "--no-placeholders",
    "--profile",
    file("profile"),
    "-o1",
    file("first.wasm"),
    "-o2",
    file("rest.wasm"),
  );
  return {
    first: { "engine.wasm": readFileSync(file("first.wasm")), ...partialPacks },
    rest: { "engine-rest.wasm": readFileSync(file("rest.wasm")) },
  };
}
