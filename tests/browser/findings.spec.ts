import { expect } from "@playwright/test";
import { test } from "./playground.ts";

const SNIPPET = `  dynamic "ingress" {
    for_each = local.offices
    content {
      from_port   = ingress.value.port
      to_port     = ingress.value.port
      cidr_blocks = ["\${aws_eip.gateway.public_ip}/32"]
      ...
    }
  }
`;

test("a fix turns the pipeline green, and can be undone", async ({ playground, page }) => {
  await playground.expectStages("valid", "3 to add", "fails");
  const fix = playground.verdict.getByRole("group", { name: "Key for_each by position" });
  await expect(fix).toContainText("it applies, and the next plan is empty");
  await fix.getByText("See the change").click();
  await expect(fix).toContainText("+ ");

  await fix.getByRole("button", { name: "Apply fix" }).click();
  await playground.expectStages("valid", "3 to add", "completes", "no changes");
  await expect(playground.verdict).toContainText("No problem found");
  await expect(playground.editor).toContainText("position => ip");

  await page.getByRole("button", { name: "Undo" }).click();
  await playground.expectStages("valid", "3 to add", "fails");
  await expect(playground.editor).toContainText("ip.public_ip => ip");
});

test("undoing a fix does not lose what was typed after it", async ({ playground }) => {
  await playground.verdict.getByRole("button", { name: "Apply fix" }).first().click();
  await playground.write("# typed later\n");
  await playground.button("Undo").click();
  await expect(playground.editor).toContainText("dynamic");
  await playground.button("Undo").click();
  await expect(playground.editor).toContainText("# typed later");
});

test("each link of a chain leads to its source", async ({ playground, page }) => {
  await playground.write(`resource "terraform_data" "first" {}
locals {
  label = upper(terraform_data.first.id)
}
resource "terraform_data" "second" {
  input = local.label
}
`);
  await playground.view("Changes");
  await playground.button("Why terraform_data.second?").click();
  const causes = page.getByRole("group", { name: "Causes for terraform_data.second" });
  await expect(causes).toContainText("Why is input unknown?");
  await causes.getByRole("button", { name: "main.tf:3" }).click();
  await expect(page.locator(".cm-activeLine")).toContainText("label = upper");
});

test("a bare snippet becomes a plan, and its stubs switch", async ({ playground, page }) => {
  await playground.write(SNIPPET);
  await playground.button("Fill in what’s missing").click();
  await playground.expectStages("valid", "2 to add", "completes", "no changes");
  await expect(playground.editor).toContainText('resource "aws_eip" "gateway"');
  await expect(await playground.view("Changes")).toContainText("aws_security_group.snippet");

  const stub = page.getByRole("group", { name: "Stubs" }).getByRole("button", { name: "local.offices" });
  await expect(stub).toHaveAttribute("aria-pressed", "true");
  await stub.click();
  await expect(stub).toHaveAttribute("aria-pressed", "false");
  await expect(playground.editor).toContainText("terraform_data.pending");
});

test("the console follows the chosen stage", async ({ playground, page }) => {
  await playground.write('resource "terraform_data" "a" {\n  input = "hello"\n}\n');
  await page.getByRole("textbox", { name: "Expression" }).fill("upper(terraform_data.a.output)");
  await page.keyboard.press("Enter");
  const answers = page.getByRole("log", { name: "Answers" });
  await expect(answers).toContainText("(known after apply)");
  await expect(answers).toContainText("does not exist yet");
  await page
    .getByRole("list", { name: "Pipeline" })
    .getByRole("button", { name: /^Apply/ })
    .click();
  await expect(answers).toContainText('"HELLO"');
});
