import { expect } from "@playwright/test";
import { file } from "./disk.ts";
import { noted, test } from "./playground.ts";

test("variables and data source stand-ins change the plan", async ({ playground }) => {
  await playground.openExample("A network with a module");
  const changes = await playground.view("Changes");
  await expect(changes).toContainText('private["us-east-1b"]');
  await (await playground.input("Variables")).getByRole("textbox", { name: "zone_count" }).fill("1");
  await playground.expectStages("valid", "2 to add", "completes", "no changes");

  const data = await playground.input("Data sources");
  await expect(data).toContainText("stand-in");
  await data.getByRole("textbox").fill('{ "names": ["eu-north-1c"] }');
  await expect(changes).toContainText('private["eu-north-1c"]');
});

test("plan options target, replace, destroy and name the workspace", async ({ playground, page }) => {
  await playground.write(
    'resource "terraform_data" "pair" {\n  count = 2\n  input = terraform.workspace\n}\n',
  );
  const options = await playground.input("Options");
  const add = async (list: string, address: string) => {
    await options.getByRole("combobox", { name: list }).fill(address);
    await page.keyboard.press("Enter");
  };
  await options.getByRole("textbox", { name: "Workspace" }).fill("blue");
  await expect(await playground.view("Changes")).toContainText('input = "blue"');
  await add("Target", "terraform_data.pair[1]");
  await expect(playground.button("Plan 1 to add")).toBeVisible();
  await playground.button("Remove terraform_data.pair[1]").click();

  await playground.button(/^Add a step/).click();
  await add("Replace", "terraform_data.pair[0]");
  await playground.expectStages("valid", "+1 −1", "completes", "no changes");
  await playground.button("Remove terraform_data.pair[0]").click();
  await options.getByRole("checkbox", { name: "Destroy" }).check();
  await expect(playground.button("Plan 2 to destroy")).toBeVisible();
});

test("an edited remote object shows as drift, unless refresh is off", async ({ playground }) => {
  await playground.write('resource "aws_sqs_queue" "jobs" {\n  delay_seconds = 5\n}\n');
  const changes = await playground.view("Changes");
  await playground.button("Change aws_sqs_queue.jobs outside Terraform").click();
  const drift = await playground.input("Drift");
  const remote = drift.getByRole("textbox");
  await expect(remote).toHaveValue(/"delay_seconds": 5/);
  await remote.fill((await remote.inputValue()).replace('"delay_seconds": 5', '"delay_seconds": 60'));
  await expect(changes).toContainText("delay_seconds = 5 → 60");
  await expect(changes).toContainText("delay_seconds = 60 → 5");

  await remote.fill('{ "delay_seconds": "soon" }');
  await expect(playground.verdict).toContainText("Invalid drift");

  await drift.getByRole("button", { name: "Deleted" }).click();
  await expect(playground.button("Plan 1 to add")).toBeVisible();
  await (await playground.input("Options")).getByRole("checkbox", { name: "Refresh" }).uncheck();
  await expect(playground.button("Plan no changes")).toBeVisible();
});

test("one click makes a list a set and ends the diff", async ({ playground }) => {
  await playground.openExample("A diff that never goes away");
  await playground.button("Plan again 1 to change").click();
  await playground.view("Changes");
  await playground.button(/^What if .*\.headers were a set/).click();
  await playground.expectStages("valid", "1 to add", "completes", "no changes");
});

test("a force-new switch turns an update into a replacement, and survives a reload", async ({
  playground,
  page,
}) => {
  const queue = (delay: number) => `resource "aws_sqs_queue" "jobs" {\n  delay_seconds = ${delay}\n}\n`;
  await playground.write(queue(1));
  await playground.button(/^Add a step/).click();
  await playground.write(queue(2));
  await playground.view("Changes");
  await playground.button("More what-ifs for delay_seconds").click();
  await playground.button("Force-new").click();
  await page.reload();
  await expect(await playground.view("Changes")).toContainText("forces replacement");
  await playground.button(/^Switch off/).click();
  await playground.expectStages("valid", "1 to change", "completes", "no changes");
});

test("an argument that is left out can be given a default", async ({ playground, page }) => {
  await playground.write('resource "aws_sns_topic" "news" {}\n');
  const changes = await playground.view("Changes");
  await playground.button("What-ifs for aws_sns_topic.news").click();
  const panel = page.getByRole("region", { name: "What if", exact: true });
  const picker = panel.getByRole("combobox", { name: "Attribute" });
  await picker.focus();
  await picker.selectOption("display_name");
  await expect(panel).toContainText("aws_sns_topic.display_name");
  await expect(picker).toBeFocused();
  await panel.getByRole("textbox", { name: "Default, as JSON" }).fill('"News"');
  await expect(changes).toContainText('display_name = "News"');
});

test("a provider with no pack is labelled until its schema is dropped in", async ({ playground, page }) => {
  const attributes = { id: { type: "string", computed: true }, colour: { type: "string", required: true } };
  const resource_schemas = { acme_widget: { version: 0, block: { attributes } } };
  const schema = {
    format_version: "1.0",
    provider_schemas: { "registry.terraform.io/hashicorp/acme": { resource_schemas } },
  };
  await playground.write('resource "acme_widget" "one" {\n  color = "red"\n}\n');
  const changes = await playground.view("Changes");
  await expect(changes).toContainText("no schema");

  await playground.drop(file("schema.json", JSON.stringify(schema)));
  await expect(playground.verdict).toContainText("Unsupported argument");
  await playground.write('resource "acme_widget" "one" {\n  colour = "red"\n}\n');
  await page.reload();
  await playground.expectStages("valid", "1 to add", "completes", "no changes");
  await expect(await playground.view("Changes")).not.toContainText("no schema");
});

test("what the simulated API invents is labelled, and a sensitive value is never shown", async ({
  playground,
}) => {
  await playground.write(`${noted('${sensitive("hunter2")}')}resource "aws_sns_topic" "news" {}\n`);
  await playground.button("Apply completes").click();
  await expect(await playground.view("Changes")).toContainText(/arn = "arn:aws:sns:[^"]+"invented/);
  await expect(playground.result).toContainText("(sensitive value)");
  await expect(playground.result).not.toContainText("hunter2");
});
