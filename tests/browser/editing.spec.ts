import { expect } from "@playwright/test";
import { noted, test } from "./playground.ts";

test("the fixes that the examples suggest work", async ({ playground, page }) => {
  await playground.editor.locator(".cm-line", { hasText: "ip.public_ip =>" }).click();
  await page.keyboard.press("End");
  await page.keyboard.press("Shift+Home");
  await page.keyboard.insertText("for_each = aws_eip.nat");
  await playground.expectStages("valid", "3 to add", "completes", "no changes");
  await expect(playground.verdict).toContainText("No problem found");

  await playground.openExample("Editing one WAF rule");
  await page.getByRole("combobox", { name: "Terraform" }).selectOption("1.5.7");
  await playground.expectStages("valid", "1 to change", "completes", "no changes");
});

test("a failed apply can be applied again", async ({ playground }) => {
  await playground.button("Apply again").click();
  await playground.expectStages("valid", "1 to add", "completes", "no changes");
});

test("a second step plans against the first, and can be deleted and brought back", async ({ playground }) => {
  await playground.write(noted("one"));
  await playground.button(/^Add a step/).click();
  await playground.write(noted("two"));
  await expect(await playground.view("Changes")).toContainText('input = "one" → "two"');
  await playground.button("Delete this step").click();
  await expect(playground.editor).toContainText('"one"');
  await playground.button("Undo").click();
  await expect(playground.editor).toContainText('"two"');
});

test("files are added, renamed, deleted and brought back", async ({ playground, page }) => {
  const name = async (text: string) => {
    await page.getByRole("textbox", { name: "File name" }).fill(text);
    await page.keyboard.press("Enter");
  };
  await playground.write('output "size" {\n  value = local.size\n}\n');
  await playground.button("Add a file").click();
  await name("locals.tf");
  await playground.write("locals {\n  size = 42\n}\n");
  await expect(await playground.view("Changes")).toContainText("size = 42");

  await playground.button("File menu").click();
  await playground.button("Rename locals.tf").click();
  await name("main.tf");
  await expect(page.locator(".toasts")).toContainText("There is already a file named main.tf.");
  await playground.button("File menu").click();
  await playground.button("Rename locals.tf").click();
  await name("sizes.tf");

  await playground.button("File menu").click();
  await playground.button("Delete sizes.tf").click();
  await expect(playground.verdict).toContainText("Reference to undeclared local value");
  await playground.button("Undo").click();
  await expect(playground.editor).toContainText("size = 42");
  await expect(playground.verdict).toContainText("No problem found");
});

test("the tree and the source point at each other", async ({ playground, page }) => {
  const changes = await playground.view("Changes");
  await playground.editor.getByText("name", { exact: true }).click();
  await expect(changes.locator(".row.current")).toContainText('name = "bastion"');
  await changes.getByRole("button", { name: "Show the source of aws_eip.nat[1]" }).click();
  await expect(page.locator(".cm-spotlight").first()).toHaveText('resource "aws_eip" "nat" {');
  await playground.button("Show me").click();
  await expect(page.getByRole("tabpanel", { name: "Sets" })).toBeVisible();
  await expect(page.locator(".cm-spotlight", { hasText: "ip.public_ip =>" })).toBeVisible();
});

test("of thousands of instances only some are drawn, and any can be found", async ({ playground }) => {
  await playground.write(
    'resource "terraform_data" "many" {\n  count = 3000\n  input = count.index * 2\n}\n',
  );
  await playground.expectStages("valid", "3000 to add", "completes", "no changes");
  const changes = await playground.view("Changes");
  await expect(changes.getByRole("listitem")).toHaveCount(40);
  await changes.getByRole("searchbox").fill("[2999]");
  await changes.getByRole("button", { name: /will be created/ }).click();
  await expect(changes).toContainText("input = 5998");
});

test("completion offers types, arguments and references", async ({ playground, page }) => {
  const accept = async (typed: string, offered: RegExp) => {
    await page.keyboard.type(typed);
    await page.getByRole("listbox").getByRole("option", { name: offered }).first().click();
  };
  await playground.write('resource "aws_sns_topic" "news" {}\n\nresource "aws_sqs_queue" "jobs" {\n}\n');
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("End");
  await accept("\npoli", /^policy/);
  await accept("aws_sns_topic.news.pol", /^policy/);
  await expect(playground.editor).toContainText("policy = aws_sns_topic.news.policy");
  await page.keyboard.press("ControlOrMeta+End");
  await accept('resource "aws_dynamodb_tab', /^aws_dynamodb_table\b/);
  await expect(playground.editor).toContainText('resource "aws_dynamodb_table"');
});

test("hover shows what the provider says and the value in this run", async ({ playground, page }) => {
  await playground.write('resource "aws_sqs_queue" "jobs" {\n  name = upper("jobs")\n}\n');
  await playground.editor.getByText("name", { exact: true }).hover();
  await expect(page.locator(".hover")).toContainText("string");
  await expect(page.locator(".hover")).toContainText('"JOBS"');
});

test("the views can be reached and switched by keyboard", async ({ playground, page }) => {
  await playground.editor.click();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await expect(page.getByPlaceholder("Evaluate an expression")).toBeFocused();
  await page.keyboard.press("Tab");
  await expect(playground.button("Variables")).toBeFocused();
  await page.getByRole("tab", { name: "Sets" }).focus();
  await page.keyboard.press("ArrowLeft");
  await expect(page.getByRole("tabpanel", { name: "Terraform output" })).toBeVisible();
});
