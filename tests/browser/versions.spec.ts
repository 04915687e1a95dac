import { expect } from "@playwright/test";
import { test } from "./playground.ts";

const GUARDED_NULL = `variable "limits" { default = null }
output "is_capped" { value = var.limits != null && var.limits.cap > 0 }
`;

test("the nested set shows its hash codes, and the timeline turns at 0.8.0", async ({ playground, page }) => {
  await playground.openExample("An unknown in a set inside a set");
  const sets = await playground.view("Sets");
  await expect(sets).toContainText("61625572");
  const output = await playground.view("Terraform output");
  await expect(output).toContainText("attribute mismatch: origin.61625572.custom_header.#");
  await expect(output).toContainText("origin.61625572.s3_origin_config.~49772038.origin_access_identity");

  await page.getByRole("group", { name: "Versions" }).getByText("Compare versions").click();
  const track = page.getByRole("region", { name: "Terraform versions" });
  const [failing, turn, passing] = [0, 1, 2].map((index) => track.getByRole("listitem").nth(index));
  if (!failing || !turn || !passing) throw new Error("three rows are expected");
  await expect(failing).toContainText("0.6 to 0.7 Apply fails");
  await expect(turn).toContainText("From 0.8.0: A set element's code is marked ~");
  await expect(passing).toContainText(/^0\.8 to .* No problem found/);

  await turn.getByRole("button", { name: "0.7.13 and 0.8.0 side by side" }).click();
  await expect(turn.getByRole("region", { name: "Terraform 0.7.13" })).toContainText("diffs didn't match");
  await expect(turn.getByRole("region", { name: "Terraform 0.8.0" })).toContainText("Apply complete!");
});

test("a clean run says where it fails, and downloads nothing for that", async ({ playground, page }) => {
  await playground.write(GUARDED_NULL);
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  const hint = page.getByRole("complementary", { name: "Other versions" });
  await expect(hint).toContainText(/Plan fails on Terraform 0\.1\d to 1\.11/);
  // The pack of the first example, which the page opened on, may still be arriving.
  expect(requests.filter((url) => /packs\/(?!aws-6\.46\.0)/.test(url))).toEqual([]);

  await hint.getByRole("button", { name: "Compare versions" }).click();
  const track = page.getByRole("region", { name: "Terraform versions" });
  await expect(track).toContainText("0.6 to 0.11 Not comparable");
  await track.getByRole("button", { name: "Use Terraform 1.11.2" }).click();
  await playground.expectStages("valid", "fails");
});

test("a comparison can be cancelled, and typing does not wait for it", async ({ playground, page }) => {
  let release = (): void => undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/packs/aws-0.*", async (route) => {
    await released;
    await route.continue();
  });
  await page.getByRole("tab", { name: "Versions" }).click();
  await playground.write('resource "aws_iam_user" "a" {\n  name = "a"\n}\n');
  await expect(page.getByRole("progressbar", { name: "Comparing versions" })).toBeVisible();
  await playground.write('resource "aws_iam_user" "a" {\n  name = "a${count.index}"\n  count = 2\n}\n');
  await playground.expectStages("valid", "2 to add", "completes", "no changes");
  await playground.button("Cancel").click();
  release();
  await expect(page.getByRole("progressbar", { name: "Cancelled" })).toBeVisible();
  await playground.button("Resume").click();
  await expect(page.getByRole("region", { name: "aws versions" })).toContainText("2 to add");
});

test("old syntax and a required_version each get a version that fits", async ({ playground }) => {
  await playground.write('variable "zones" {\n  type = "list"\n  default = ["a"]\n}\n');
  await playground.button("Use Terraform 0.11.14").click();
  await expect(playground.verdict).toContainText("No problem found");
  await playground.write('terraform {\n  required_version = "~> 1.5.0"\n}\n');
  await playground.button("Use Terraform 1.5.7").click();
  await expect(playground.verdict).toContainText("No problem found");
});

test("any version can be typed, and is marked as inferred", async ({ playground, page }) => {
  const list = page.getByRole("combobox", { name: "Terraform" });
  await list.selectOption({ label: "Another version…" });
  await page.keyboard.type("soon\n");
  await expect(page.getByRole("textbox", { name: "Terraform version" })).toBeFocused();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("v1.2.3\n");
  await expect(list).toBeFocused();
  await expect(list.locator(":checked")).toHaveText("1.2.3 (inferred)");
  await playground.write('resource "terraform_data" "a" {}\n');
  await expect(playground.verdict).toContainText("arrives in Terraform 1.4.0");
});
