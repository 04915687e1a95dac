import { readFileSync, writeFileSync } from "node:fs";
import { expect, type Locator } from "@playwright/test";
import { noted, type Playground, test } from "./playground.ts";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const recorded = (name: string): string => readFileSync(`tests/pastes/${name}`, "utf8");
const box = ({ page }: Playground): Locator =>
  page.getByRole("textbox", { name: "Terraform output to explain" });
const explanation = ({ page }: Playground): Locator => page.getByRole("region", { name: "Explanation" });

async function pasteInto({ page }: Playground, field: Locator, text: string): Promise<void> {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await field.focus();
  await page.keyboard.press("ControlOrMeta+v");
}

async function paste(playground: Playground, text: string): Promise<Locator> {
  await playground.button("Paste output").click();
  await pasteInto(playground, box(playground), text);
  return explanation(playground);
}

test("the WAF error shows its rule by name, and the plan narrows the cause", async ({ playground, page }) => {
  const answer = await paste(playground, recorded("waf-error.txt"));
  await expect(answer.getByRole("heading", { name: 'name = "common"' })).toBeVisible();
  await expect(answer).toContainText("AWSManagedRulesCommonRuleSet");
  await expect(answer).not.toContainText("cty.");
  await expect(page.getByRole("combobox", { name: "Terraform" })).toBeHidden();

  await pasteInto(playground, box(playground), `Terraform v1.3.9\n${recorded("waf-plan.txt")}`);
  await expect(answer.getByRole("list", { name: "Likely causes" })).toContainText("shown by the paste");
  await playground.button("Copy as Markdown").click();
  await expect(page.locator(".toasts")).toContainText("Copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("```hcl\nrule {");

  await page.reload();
  await expect(answer).toContainText("shown by the paste");
});

test("a report for Terraform 0.6.15 is reproduced, and 0.8.0 ends that", async ({ playground, page }) => {
  const answer = await paste(playground, recorded("report-0.6.15.md"));
  const reproduction = page.getByRole("region", { name: "Reproduction" });
  await expect(reproduction).toContainText("The run reproduces the report");
  await expect(answer).toContainText("origin.3389944716 -> 4078438123");
  const version = page.getByRole("combobox", { name: "Terraform" });
  await expect(version).toHaveValue("0.6.15");

  await playground.button("Open the configuration").click();
  await expect(playground.editor).toContainText("aws_s3_bucket");
  await version.selectOption("0.8.0");
  await expect(reproduction).toContainText("does not reproduce");
});

test("a report that lacks a variable offers to fill it in", async ({ playground }) => {
  const answer = await paste(
    playground,
    `Terraform v1.9.2\n\n${noted("${var.name}")}\n${recorded("acl-error.txt")}`,
  );
  await answer.getByRole("button", { name: /Fill in/ }).click();
  await expect(answer).toContainText("No step of the run fails");
});

test("output pasted into the editor moves out again, and loses no work", async ({ playground, page }) => {
  await playground.write(noted("mine"));
  await page.keyboard.press("ControlOrMeta+a");
  await pasteInto(playground, playground.editor, recorded("origins-plan.txt"));
  await playground.button("Explain it").click();
  await expect(explanation(playground)).toContainText("1 changed: domain_name");
  await playground.button("Open").click();
  await page.getByRole("group", { name: "Open" }).getByText("terraform_data.note").click();
  await expect(playground.editor).toContainText("mine");
  await expect(playground.editor).not.toContainText("origin");
});

test("a sensitive value in plan JSON is never shown or stored", async ({ playground, page }) => {
  await pasteInto(playground, playground.editor, recorded("secret-plan.json"));
  await expect(explanation(playground)).toContainText("1 to replace");
  await expect(box(playground)).toHaveValue(/sensitive value/);
  await expect(box(playground)).not.toHaveValue(/horse/);
  await expect(page.locator("body")).not.toContainText("horse");

  await playground.button("Open as a scenario").click();
  await expect(playground.editor).toContainText("sensitive(");
  await expect(await playground.view("Changes")).toContainText("terraform_data.copy must be replaced");
  const stored = await page.evaluate(() => JSON.stringify(Object.entries(localStorage)));
  expect(stored).toContain("terraform_data.db");
  expect(stored).not.toContain("horse");
});

test("a large plan in UTF-16 is dropped, and its last change opens", async ({ playground }, {
  outputDir,
}) => {
  const change = (index: number): unknown => ({
    address: `a_b.c[${index}]`,
    change: {
      actions: ["update"],
      before: { text: "x".repeat(500), size: 1 },
      after: { text: "x".repeat(500), size: 2 },
    },
  });
  const plan = {
    format_version: "1.2",
    resource_changes: Array.from({ length: 3000 }, (_, index) => change(index)),
  };
  const file = `${outputDir}-plan.json`;
  writeFileSync(file, `\ufeff${JSON.stringify(plan)}`, "utf16le");
  await playground.drop(file);
  await expect(explanation(playground)).toContainText("Real changes: 3000 to update");
  await explanation(playground).locator(".batch").last().scrollIntoViewIfNeeded();
  const last = explanation(playground).getByRole("listitem").filter({ hasText: "a_b.c[2999]" });
  await last.getByRole("button").click();
  await expect(last).toContainText("size = 1 → 2");
  await expect(box(playground)).toHaveValue("");
});
