import { readFileSync } from "node:fs";
import path from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { type Browser, expect } from "@playwright/test";
import { strFromU8, unzipSync } from "fflate";
import { readExamples } from "../../scripts/site/examples.ts";
import { noted, Playground, test } from "./playground.ts";

const decoded = (link: string) =>
  inflateSync(Buffer.from(link.split("#1.")[1] ?? "", "base64url")).toString();
const encoded = (json: string | Buffer) => `./#1.${deflateSync(json).toString("base64url")}`;

async function share(playground: Playground): Promise<string> {
  await playground.button("Share").click();
  return playground.page.getByRole("textbox", { name: "Link" }).inputValue();
}

async function inFreshProfile(browser: Browser, link: string): Promise<Playground> {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  return new Playground(await context.newPage()).visit(link);
}

for (const { title } of readExamples()) {
  test(`a link keeps the output and the step: ${title}`, async ({ playground, page, browser }) => {
    await playground.openExample(title);
    const output = await (await playground.view("Terraform output")).innerText();
    const sets = await playground.view("Sets");
    await expect(sets).not.toContainText("Working…");
    const scrubber = page.getByRole("slider", { name: "Step of the set" });
    const hasSet = await scrubber.isVisible();
    if (hasSet) await scrubber.fill("1");
    const link = await share(playground);
    expect(link.length).toBeLessThan(2000);
    expect(new URL(page.url()).hash).toBe("");

    const other = await inFreshProfile(browser, link);
    await expect(other.page.getByRole("tab", { name: "Sets" })).toHaveAttribute("aria-selected", "true");
    if (hasSet) await expect(other.page.getByRole("slider", { name: "Step of the set" })).toHaveValue("1");
    await expect(await other.view("Terraform output")).toHaveText(output, { useInnerText: true });
    await expect(other.page.getByRole("alert")).toBeHidden();
    await other.page.context().close();
  });
}

test("planted secrets are in no link, report, file or zip", async ({ playground, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const token = ["ghp", "0123456789abcdefghijABCDEFGHIJ012345"].join("_");
  const key = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7";
  const secrets = ["tiger lily 42", "provider words", "db pass phrase", "only in the state", token, key];
  const failing = readFileSync("examples/01-rules-from-unknown-keys/config/main.tf", "utf8");
  await playground.write(`${failing}
provider "aws" {
  alias      = "other"
  secret_key = "provider words"
}
variable "phrase" {
  sensitive = true
  default   = "tiger lily 42"
}
resource "aws_db_instance" "main" {
  instance_class = "db.t3.micro"
  password       = "db pass phrase"
  tags           = { Copy = "was tiger lily 42", Clone = "${token}" }
}
output "pem" {
  value = "-----BEGIN PRIVATE KEY-----\\n${key}\\n-----END PRIVATE KEY-----"
}
`);
  const state = {
    version: 4,
    serial: 1,
    lineage: "x",
    resources: [],
    outputs: { old: { value: "only in the state", type: "string", sensitive: true } },
  };
  const chooser = (await playground.input("State")).locator("input[type=file]");
  await chooser.setInputFiles({
    name: "a.tfstate",
    mimeType: "text/plain",
    buffer: Buffer.from(JSON.stringify(state)),
  });
  await expect(page.getByText("Added the starting state")).toBeVisible();

  const link = await share(playground);
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("Replaced 6 secrets. The failure still reproduces.");
  await expect(dialog.getByRole("listitem").filter({ hasText: "var.phrase" })).toContainText("main.tf");
  await playground.button("Copy as bug report").click();
  const report = await page.evaluate(() => navigator.clipboard.readText());
  expect(report).toContain("Provider produced inconsistent final plan");
  expect(report).toContain(link);
  const zip = unzipSync(await playground.download("Download"));
  expect(Object.keys(zip)).toEqual(
    expect.arrayContaining(["run.sh", "step-1/main.tf", "step-1/terraform.tfstate"]),
  );
  const file = (await playground.download("Save a scenario file")).toString();
  const everything = [
    decoded(link),
    report,
    file,
    await dialog.innerText(),
    ...Object.values(zip).map((bytes) => strFromU8(bytes)),
  ];
  for (const secret of secrets) expect(everything.filter((text) => text.includes(secret))).toEqual([]);

  await dialog.getByLabel("Share the real values instead").click();
  await expect(dialog).toContainText("as you wrote it");
  const whole = decoded(await page.getByRole("textbox", { name: "Link" }).inputValue());
  for (const secret of secrets) expect(whole).toContain(secret);
});

test("a link never overwrites the draft, and leaves the address bar when edited", async ({
  playground,
  page,
}) => {
  await playground.write(noted("theirs"));
  const link = await share(playground);
  await page.keyboard.press("Escape");
  await playground.write('resource "terraform_data" "mine" {}\n');

  await page.goto(link);
  await expect(playground.editor).toContainText("theirs");
  await page.reload();
  await expect(playground.editor).toContainText("theirs");
  await playground.write(noted("edited"));
  expect(new URL(page.url()).hash).toBe("");
  await page.reload();
  await expect(playground.editor).toContainText("edited");
  await playground.button("Open").click();
  await playground.button(/^terraform_data.mine/).click();
  await expect(playground.editor).toContainText("mine");
});

test("a cut-off, damaged, oversized or newer link says so, and the draft stays", async ({
  playground,
  page,
}) => {
  await playground.write(noted("my draft"));
  const link = await share(playground);
  const cases = {
    "cut off": link.slice(0, -40),
    damaged: link.replace("#1.e", "#1.q"),
    "more than 64 MB": encoded(Buffer.alloc(65 << 20, " ")),
    "A newer Planscope": link.replace("#1.", "#2."),
  };
  for (const [message, broken] of Object.entries(cases)) {
    await page.goto("about:blank");
    await playground.visit(broken);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(playground.editor).toContainText("my draft");
  }
});

test("a link says when its author saw another outcome", async ({ blank, page }) => {
  const scenario = { revisions: [{ files: { "main.tf": noted("a") } }] };
  await blank.visit(encoded(JSON.stringify({ scenario, outcome: [["validate", { error: "<b>Old</b>" }]] })));
  await expect(page.getByRole("alert")).toContainText("validate failed with “<b>Old</b>”, and now it passes");
});

test("the link and the scenario file of format 1 open whole", async ({ blank, page }) => {
  const check = async () => {
    await expect(blank.editor).toContainText("the second step");
    await expect(page.getByRole("tab", { name: "Terraform output" })).toHaveAttribute(
      "aria-selected",
      "true",
    );
    await blank.expectStages("valid", "1 to change", "completes", "no changes");
    await expect(page.getByRole("alert")).toBeHidden();
  };
  await blank.visit(`./#${readFileSync("tests/stored/format-1.link", "utf8").trim()}`);
  await check();
  await blank.openExample("A counted list shifts");
  await blank.drop(path.resolve("tests/stored/format-1.planscope.json"));
  await check();
});

test("minimising shrinks the scenario to a new draft, and can be cancelled and undone", async ({
  playground,
  page,
}) => {
  const failing = readFileSync("examples/01-rules-from-unknown-keys/config/main.tf", "utf8");
  const padding = Array.from({ length: 40 }, (_, n) => `resource "terraform_data" "padding${n}" {}\n`);
  await playground.write(padding.join("") + failing);
  const long = await share(playground);
  await playground.button("Minimise").dblclick();
  await expect(page.getByRole("dialog")).toContainText("Stopped. Nothing was changed.");
  await playground.button("Minimise").click();
  await expect(page.getByText(/Minimised to \d+ lines/)).toBeVisible({ timeout: 60_000 });
  const short = await page.getByRole("textbox", { name: "Link" }).inputValue();
  expect([decoded(long).includes("padding"), decoded(short).includes("padding")]).toEqual([true, false]);
  await page.keyboard.press("Escape");
  await expect(await playground.view("Terraform output")).toContainText("inconsistent final plan");
  await playground.button("Undo").click();
  await expect(playground.editor).toContainText("padding0");
});
