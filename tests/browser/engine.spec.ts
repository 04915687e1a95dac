// WebAssembly has a small stack and 32-bit sizes, which the native tests don't show.

import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { expect } from "@playwright/test";
import { file } from "./disk.ts";
import { test } from "./playground.ts";

const times = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");

const chain = (count: number, first: string, next: (earlier: string) => string): string =>
  `locals {\nl0 = ${first}\n${times(count, (index) => `l${index + 1} = ${next(`local.l${index}`)}`)}\n}\n`;

for (const [what, text, message] of [
  ["a huge count", 'resource "terraform_data" "a" { count = 1e9 }', "100000 instances"],
  ["ten thousand brackets", `locals { a = ${"[".repeat(10_000)} }`, "Nested too deeply"],
  ["a huge number", "locals { a = 1e999999999 }", "12,000 digits"],
  ["a doubling string", chain(60, '"aa"', (x) => `"\${${x}}\${${x}}"`), "16 MB of text"],
  ["nested products", chain(9, "range(9)", (x) => `setproduct(${x}, ${x})`), "1048576 elements"],
  ["a very deep value", chain(300, "1", (x) => `[${x}]`), "200 levels"],
  ["a long sum", `locals { a = ${"1 + ".repeat(10_000)}1 }`, "Nested too deeply"],
  ["a huge file", " ".repeat(17 << 20), "files of up to 16 MB"],
  ["a costly search", 'locals { a = regexall("(a|b){900}c", format("%900000s", "")) }', "20000000 steps"],
  [
    "many copies of a large value",
    `${chain(18, "1", (x) => `[${x}, ${x}]`)}${times(12, (n) => `output "o${n}" { value = local.l18 }`)}`,
    "5000000 elements",
  ],
  [
    "a template that includes itself",
    'locals { a = templatefile("main.tf", {}) } # ${templatefile("main.tf", {})}',
    "render another",
  ],
  ["a module that includes itself", 'module "a" { source = "./" }', "Module includes itself"],
] as const) {
  test(`${what} is refused with the limit that it passes`, async ({ playground }) => {
    await playground.drop(file("main.tf", text));
    await expect(playground.verdict).toContainText(message);
  });
}

for (const [what, text, message] of [
  ["a huge count", 'resource "a_b" "c" { count = 1000000000 }', "100000 instances"],
  ["ten thousand brackets", `locals { a = ${"[".repeat(10_000)} }`, "64 levels"],
  ["ten thousand parentheses", `locals { a = "\${${"(".repeat(10_000)}}" }`, "200 levels"],
  ["a very deep value", chain(300, '"a"', (x) => `"\${list(${x})}"`), "200 levels"],
] as const) {
  test(`on Terraform 0.11, ${what} is refused with the limit that it passes`, async ({ playground }) => {
    const revisions = [{ terraform: "0.11.14", files: { "main.tf": text } }];
    await playground.drop(file("old.json", JSON.stringify({ planscope: 1, scenario: { revisions } })));
    await expect(playground.verdict).toContainText(message);
  });
}

test("the deepest input that is allowed fits the stack", async ({ playground }) => {
  const nested = `${"try([for x in [1] : ".repeat(30)}1${"])".repeat(30)}`;
  const value = `[${nested}, local.l190, yamldecode(yamlencode(local.l50)), jsonencode(local.l190)]`;
  const deep = chain(190, "1", (x) => `{ a = ${x} }`);
  await playground.drop(file("main.tf", `${deep}resource "terraform_data" "a" { input = ${value} }`));
  await playground.expectStages("valid", "1 to add", "completes", "no changes");
});

for (const name of ["numbers", "unicode", "functions-encoding", "functions-format-and-regex"]) {
  test(`the page plans the case "${name}" as the command line does`, async ({ playground }) => {
    const project = resolve("tests/cases/language", name, "config");
    const native = execFileSync(process.env.PLANSCOPE ?? "target/release/planscope", ["plan", project], {
      stdio: "pipe",
    });
    await playground.drop(project);
    const plan = (await playground.view("Terraform output")).locator("pre").nth(1);
    await expect.poll(() => plan.textContent()).toContain(native.toString().trim());
  });
}
