// The npm package, as installed from its tarball outside the checkout.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect } from "@playwright/test";
import { readExamples } from "../../scripts/site/examples.ts";
import { test } from "./playground.ts";

let folder = "";
const inFolder = (command: string, ...options: string[]) =>
  execFileSync(command, options, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });

function node(script: string): string {
  writeFileSync(path.join(folder, "script.mjs"), script);
  return inFolder("node", "script.mjs");
}

test.beforeAll(() => {
  folder = mkdtempSync(path.join(tmpdir(), "planscope-"));
  writeFileSync(path.join(folder, "package.json"), '{ "type": "module" }');
  inFolder("npm", "pack", "--silent", path.resolve("packages/npm"));
  inFolder(
    "npm",
    "install",
    "--offline",
    "--silent",
    ...readdirSync(folder).filter((name) => name.endsWith(".tgz")),
  );
});

test.afterAll(() => rmSync(folder, { recursive: true }));

test("the manual's example runs in Node, and passes the type checker", () => {
  const example = /```js\n(.*?)```/s.exec(readFileSync("docs/javascript.md", "utf8"))?.[1] ?? "";
  const printed = node(example);
  expect(printed).toContain("# aws_sqs_queue.jobs will be created");
  expect(printed).toContain("edit-replan: empty");
  expect(printed).toContain("https://example.org/planscope/#1.");

  const check = () =>
    inFolder(path.resolve("node_modules/.bin/tsc"), "--noEmit", "--module", "nodenext", "typed.ts");
  writeFileSync(path.join(folder, "typed.ts"), example);
  expect(check()).toBe("");
  writeFileSync(path.join(folder, "typed.ts"), example.replace("planned.text", "planned.txet"));
  expect(check).toThrow();
});

test("it validates, explains, opens links and refuses the wrong shape", () => {
  const printed = node(`import * as planscope from "planscope";
    const files = { "main.tf": 'output "a" { value = var.b }' };
    const { link } = await planscope.makeLink({ files }, { base: "" });
    const error = 'Error: Provider produced inconsistent final plan\\n\\nWhen expanding the plan for aws_x.y to include new ' +
      'values learned so far during apply, provider "aws" produced an invalid new value for .tags_all: new element "a" has appeared.';
    console.log(JSON.stringify([
      (await planscope.validate({ files })).diagnostics[0].summary,
      (await planscope.openLink(link)).scenario.revisions[0].files,
      (await planscope.explain(error)).failures[0].address,
      await planscope.openLink(link.slice(0, 30)).catch((error) => error.message),
      await planscope.plan({}).catch((error) => error.name),
    ]));`);
  expect(JSON.parse(printed)).toEqual([
    "Reference to undeclared input variable",
    { "main.tf": 'output "a" { value = var.b }' },
    "aws_x.y",
    expect.stringContaining("cut off"),
    "TypeError",
  ]);
});

function expectSameOnBoth(scenarios: unknown[]): void {
  const fromWasm = node(`import { run } from "planscope";
    for (const scenario of ${JSON.stringify(scenarios)}) console.log(JSON.stringify(await run(scenario)));`);
  const lines = fromWasm.trim().split("\n");
  expect(lines).toHaveLength(scenarios.length);
  for (const [index, line] of lines.entries()) {
    writeFileSync(
      path.join(folder, "scenario.json"),
      JSON.stringify({ planscope: 1, scenario: scenarios[index] }),
    );
    const command = `"$0" run scenario.json --json --no-fixes || true`;
    const native = JSON.parse(
      inFolder("sh", "-c", command, path.resolve("target/release/planscope")),
    ) as object;
    expect(JSON.parse(line)).toEqual({ ...native, text: expect.any(String) });
  }
}

test("WebAssembly and the command line give the same report for every example", () => {
  expectSameOnBoth(
    readExamples().flatMap((example) => [example, ...example.variants].map(({ scenario }) => scenario)),
  );
});

test("they give the same report for random configurations from a fixed seed", () => {
  const script = `import json, random
from scripts.differential import batches, configurations
dice = random.Random(1)
print(json.dumps([batches.Configurations([configurations.generate(dice).text]).revisions() for _ in range(200)]))`;
  const drawn = JSON.parse(
    execFileSync("python3", ["-B", "-c", script], { encoding: "utf8", maxBuffer: 1 << 28 }),
  ) as object[][];
  expectSameOnBoth(drawn.map((revisions) => ({ revisions: revisions.map((files) => ({ files })) })));
});

test("it plans in a browser", async ({ page, baseURL }) => {
  const lib = new URL("../packages/npm/lib/", baseURL).href;
  const imports = { "#read": `${lib}read-url.js`, "#files": `${lib}files.js` };
  await page.goto(lib);
  await page.setContent(`<script type="importmap">${JSON.stringify({ imports })}</script>
    <script type="module">
      import { plan } from "${lib}index.js";
      document.body.append((await plan({ files: { "main.tf": 'resource "random_pet" "a" {}' } })).text);
    </script>`);
  await expect(page.locator("body")).toContainText("# random_pet.a will be created");
});
