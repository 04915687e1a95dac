// Runs the built engine in Node, as the page's worker does.

import { readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { BINDINGS } from "./bundle.ts";

interface Reply {
  "need-packs"?: { file: string }[];
  report?: { findings: { set?: unknown }[] };
  shared?: { link: string };
  link?: { scenario: unknown };
}

let started = 0;

export const readPack = (name: string): Uint8Array => readFileSync(path.join("packs", name));

/** Each call gives an engine with a memory of its own. */
export async function startEngine(
  wasm: string,
): Promise<[typeof import("planscope-wasm"), WebAssembly.Exports]> {
  const url = `${pathToFileURL(path.join(BINDINGS, "planscope-wasm.js")).href}?${++started}`;
  const bindings = (await import(url)) as typeof import("planscope-wasm");
  return [bindings, await bindings.default({ module_or_path: readFileSync(path.join(BINDINGS, wasm)) })];
}

/** `load` gives the bytes of a pack. */
export function asker(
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
