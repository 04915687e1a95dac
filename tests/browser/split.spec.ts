import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { asker, readPack, startEngine } from "../../scripts/site/engine.ts";

const EXAMPLE = readFileSync("examples/01-rules-from-unknown-keys/config/main.tf", "utf8");
/** The first part cannot free an engine, so none may be collected. */
const engines: unknown[] = [];

test("the engine's first part traps or answers as the whole does, and never reads a missing constant", async () => {
  const lines = EXAMPLE.split("\n");
  const edits = lines.flatMap((line, at) =>
    ["", line.replace(/\d+/, "7"), line.replace(/"\w/, '"e\u0301')]
      .filter((edited) => edited !== line)
      .map((edited) => lines.with(at, edited).join("\n")),
  );
  const [whole] = await startEngine("planscope-wasm_bg.wasm");
  const askWhole = asker(new whole.Engine(), readPack);
  const outcomes = new Set<string>();
  for (const text of edits) {
    const run = { revisions: [{ files: new Map([["main.tf", text]]) }] };
    const [first] = await startEngine("first.wasm");
    const engine = new first.Engine();
    engines.push(engine);
    try {
      expect(asker(engine, readPack)({ run })).toEqual(askWhole({ run }));
      outcomes.add("answers");
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      outcomes.add("traps");
    }
  }
  expect(outcomes).toEqual(new Set(["answers", "traps"]));
});
