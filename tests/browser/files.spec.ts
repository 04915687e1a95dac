import { execFileSync } from "node:child_process";
import { expect } from "@playwright/test";
import { strToU8, zipSync } from "fflate";
import { file, folder } from "./disk.ts";
import { noted, test } from "./playground.ts";

const STATE = JSON.stringify({
  version: 4,
  terraform_version: "1.15.5",
  serial: 1,
  lineage: "00000000-0000-0000-0000-000000000001",
  outputs: {},
  resources: [
    {
      module: "module.label",
      mode: "managed",
      type: "terraform_data",
      name: "note",
      provider: 'provider["terraform.io/builtin/terraform"]',
      instances: [
        {
          schema_version: 0,
          attributes: {
            id: "existing",
            input: { value: "old", type: "string" },
            output: { value: "old", type: "string" },
            triggers_replace: null,
          },
        },
      ],
    },
  ],
});

const PROJECT = {
  "main.tf": '\uFEFFmodule "label" {\r\n  source = "./modules/label"\r\n}\r\n',
  "modules/label/main.tf": noted("new"),
  "terraform.tfstate": STATE,
};

test("a dropped folder with a module and a state plans as the command line does", async ({ playground }) => {
  const project = folder("project", PROJECT);
  const expected = execFileSync(process.env.PLANSCOPE ?? "target/release/planscope", ["plan", project], {
    encoding: "utf8",
  });
  expect(expected).toContain('"old" -> "new"');
  await playground.drop(project);
  await playground.expectStages("valid", "1 to change", "completes", "no changes");
  const output = await playground.view("Terraform output");
  expect(await output.locator("pre").nth(1).textContent()).toContain(expected.trim());
});

test("a picked folder's modules and lock file are used; its binaries and .git are not read", async ({
  playground,
  page,
}) => {
  const installed = {
    Key: "remote",
    Source: "registry.terraform.io/acme/remote/aws",
    Version: "1.0.0",
    Dir: ".terraform/modules/remote",
  };
  const project = folder("project", {
    "main.tf": 'module "remote" {\n  source  = "acme/remote/aws"\n  version = "1.0.0"\n}\n',
    ".terraform.lock.hcl": 'provider "registry.terraform.io/hashicorp/aws" {\n  version = "5.63.0"\n}\n',
    ".terraform/modules/modules.json": JSON.stringify({ Modules: [installed] }),
    ".terraform/modules/remote/main.tf": 'resource "aws_sns_topic" "news" {}\n',
    ".terraform/providers/aws/terraform-provider-aws_v5.63.0_x5": "binary",
    ".git/config": "[core]",
  });
  const read = await page.evaluateHandle(() => {
    const names: string[] = [];
    File.prototype.arrayBuffer = function (this: File) {
      names.push(this.name);
      return Blob.prototype.arrayBuffer.call(this);
    };
    return names;
  });
  await page.getByLabel("Open a folder…").setInputFiles(project);
  await expect(await playground.view("Changes")).toContainText("module.remote.aws_sns_topic.news");
  await expect(page.getByRole("combobox", { name: "aws" })).toContainText("5.63.0 (auto)");
  expect((await read.jsonValue()).sort()).toEqual([
    ".terraform.lock.hcl",
    "main.tf",
    "main.tf",
    "modules.json",
  ]);
});

test("a zip opens, its root module can be chosen, and the earlier draft is kept", async ({
  playground,
  page,
}) => {
  await playground.write(noted("mine"));
  const entries = {
    "repo/live/a/main.tf": strToU8(noted("in a")),
    "repo/live/b/main.tf": strToU8(noted("in b")),
  };
  await playground.drop(file("repo.zip", zipSync(entries)));
  const changes = await playground.view("Changes");
  await expect(changes).toContainText('"in a"');
  await playground.button("File menu").click();
  await page.getByRole("combobox", { name: "Root module" }).selectOption("live/b");
  await expect(changes).toContainText('"in b"');
  await playground.button("Open").click();
  await playground.button(/^terraform_data.note/).click();
  await expect(playground.editor).toContainText('"mine"');
});

test("several files open together, and one that is too large is named", async ({ playground, page }) => {
  await playground.drop(
    file("main.tf", 'variable "size" {}\noutput "size" {\n  value = var.size\n}\n'),
    file("terraform.tfvars", "size = 7\n"),
    file("large.tfvars", "size = 70\n"),
    file("video.bin", new Uint8Array(5 * 2 ** 20)),
  );
  await expect(page.locator(".toasts")).toContainText("Left out video.bin");
  await expect(await playground.view("Changes")).toContainText(/size = 7$/);
  await (
    await playground.input("Variables")
  )
    .getByRole("checkbox", { name: "-var-file=large.tfvars" })
    .check();
  await expect(await playground.view("Changes")).toContainText("size = 70");
});

test("a damaged zip and one that unpacks too large are refused, and change nothing", async ({
  playground,
  page,
}) => {
  await playground.drop(file("damaged.zip", "not a zip"));
  await expect(page.locator(".toasts")).toContainText("damaged.zip is damaged");
  await playground.drop(
    file("large.zip", zipSync({ "main.tf": new Uint8Array(65 * 2 ** 20) }, { level: 1 })),
  );
  await expect(page.locator(".toasts")).toContainText("over the limit of 64 MB");
  await expect(playground.editor).toContainText("bastion");
});

test("the state after an apply can be saved, and started from", async ({ playground }) => {
  await playground.write(noted("kept"));
  await playground.input("State");
  await playground.drop(file("saved.tfstate", await playground.download("Save the state after the apply")));
  await playground.expectStages("valid", "no changes", "completes", "no changes");
  await playground.button("Remove it").click();
  await playground.expectStages("valid", "1 to add", "completes", "no changes");
});
