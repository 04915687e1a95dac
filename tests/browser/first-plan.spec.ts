import { readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { readExamples } from "../../scripts/site/examples.ts";
import { noted, test } from "./playground.ts";

const SECURITY_GROUP = `resource "aws_eip" "branch" {
count = 2
}
resource "aws_security_group" "shop" {
ingress {
from_port = 443
to_port = 443
protocol = "tcp"
cidr_blocks = ["0.0.0.0/0"]
}
dynamic "ingress" {
for_each = { for n, ip in aws_eip.branch : ip.public_ip => n }
content {
from_port = 9000 + ingress.value
to_port = 9000 + ingress.value
protocol = "tcp"
cidr_blocks = ["\${ingress.key}/32"]
}
}
}
`;

test("a first visit shows a failing apply and its cause, on a laptop and on a phone", async ({
  playground,
  page,
}) => {
  await playground.expectStages("valid", "3 to add", "fails");
  await expect(playground.verdict).toContainText("ingress");
  await expect(playground.verdict).toBeInViewport({ ratio: 1 });
  await page.setViewportSize({ width: 390, height: 844 });
  await expect(playground.verdict.getByRole("heading")).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("a typed security group plans, fails its apply, and shows its hash codes", async ({
  playground,
  page,
}) => {
  await playground.write("\n");
  await page.keyboard.type(SECURITY_GROUP);
  // The editor closed each block's brace as it was opened.
  await page.keyboard.press("Shift+ControlOrMeta+End");
  await page.keyboard.press("Delete");
  await playground.expectStages("valid", "3 to add", "fails");

  const output = await playground.view("Terraform output");
  await expect(output).toContainText("# aws_security_group.shop will be created");
  await expect(output).toContainText("Plan: 3 to add, 0 to change, 0 to destroy.");
  await expect(output).toContainText("Provider produced inconsistent final plan");
  await expect(output).toContainText(".ingress: length changed from 2 to 3");

  const sets = await playground.view("Sets");
  await sets.getByText("Hashing", { exact: true }).click();
  await expect(sets).toContainText("443-443-tcp-false-0.0.0.0/0-");
  await expect(sets).toContainText("2617001939");
  await expect(sets).toContainText(/~\d+/);
});

test("the offline file plans from file:// with no request", async ({ blank, page }) => {
  const url = pathToFileURL(path.resolve("dist/planscope-offline.html")).href;
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await blank.visit(url);
  await expect(await blank.view("Terraform output")).toContainText("Plan: 3 to add");
  expect(requests.filter((request) => !/^(data|blob):/.test(request))).toEqual([url]);
});

test("only the packs in use are downloaded", async ({ blank, page }) => {
  const packs = new Set<string | undefined>();
  page.on("request", (request) => packs.add(/[a-z]+-[\d.]+(?=\.pack)/.exec(request.url())?.[0]));
  const named = () => [...packs].filter(Boolean);
  await blank.visit();
  expect(named()).toEqual(["aws-6.46.0"]);
  await page.getByRole("combobox", { name: "aws" }).selectOption("5.100.0");
  await blank.settled();
  expect(named()).toEqual(["aws-6.46.0", "aws-5.100.0"]);
});

test("the first plan needs under 1 MB: not the rest of the engine, nor the whole pack", async ({
  blank,
  page,
}) => {
  await page.route(/engine-rest|packs\/aws/, (route) => route.abort());
  let bytes = 0;
  page.on("response", (response) => {
    if (!response.url().startsWith("http")) return;
    const content = readFileSync(`.${new URL(response.url()).pathname.replace(/\/$/, "/index.html")}`);
    bytes += (response.url().endsWith(".xz") ? content : gzipSync(content)).length;
  });
  await blank.visit();
  await blank.expectStages("valid", "3 to add", "fails");
  await expect(await blank.view("Sets")).toContainText("fails here");
  expect(bytes).toBeGreaterThan(500_000);
  expect(bytes).toBeLessThan(1_000_000);
});

test("each run is measured from the edit to the paint", async ({ playground, page }) => {
  const before = await page.evaluate(() => performance.now());
  await playground.write(noted("timed"));
  const lastStart = () =>
    page.evaluate(() => performance.getEntriesByName("planscope:run").at(-1)?.startTime);
  await expect.poll(lastStart).toBeGreaterThan(before);
});

for (const example of readExamples()) {
  test(`example: ${example.title}`, async ({ playground }) => {
    await playground.openExample(example.title);
    for (const shown of [example, ...example.variants]) {
      if (shown !== example) await playground.button(shown.title).click();
      await playground.expectStages(...shown.outcome.stages);
      const output = await playground.view("Terraform output");
      for (const text of shown.outcome.shows) await expect(output).toContainText(text);
    }
  });
}
