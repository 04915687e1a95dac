import { expect } from "@playwright/test";
import { file } from "./disk.ts";
import { test } from "./playground.ts";

const resource = (name: string, input: string): string =>
  `resource "terraform_data" "${name}" {\n  input = ${input}\n}\n`;

test("the layout is downloaded only for the graph, which shows where unknowns flow", async ({
  blank,
  page,
}) => {
  const layouts: string[] = [];
  page.on("request", (request) => layouts.push(...(/layout.*/.exec(request.url()) ?? [])));
  await blank.visit();
  await blank.write(
    resource("a", "1") + resource("b", "terraform_data.a.id") + resource("c", "terraform_data.a.input"),
  );
  expect(layouts).toEqual([]);

  const graph = await blank.view("Graph");
  await expect(graph.getByRole("button", { name: "terraform_data.c", exact: true })).toBeVisible();
  expect(layouts).toHaveLength(1);
  await graph.getByRole("button", { name: "terraform_data.b, gets an unknown" }).click();
  await expect(graph.getByRole("region", { name: /^Connections/ })).toContainText(
    "terraform_data.a.id is unknown",
  );
  await expect(page.locator(".cm-spotlight").first()).toContainText('"terraform_data" "b"');
  await expect(graph.locator(".vertex")).toHaveCount(2);
});

test("500 resources are laid out, and any one's part can be found", async ({ playground }) => {
  const needs = (index: number): string =>
    index < 5 ? "0" : `[terraform_data.r${Math.floor(index / 4)}.id, terraform_data.r${index % 5}.input]`;
  const resources = Array.from({ length: 500 }, (_, index) => resource(`r${index}`, needs(index)));
  await playground.drop(file("main.tf", resources.join("")));
  await playground.expectStages("valid", "500 to add", "completes", "no changes");
  const graph = await playground.view("Graph");
  await expect(graph.locator(".vertex")).toHaveCount(500, { timeout: 40_000 });
  await graph.getByRole("searchbox").fill("r499");
  await graph.getByRole("group", { name: "Matches" }).getByRole("button").click();
  await expect(graph.getByRole("button", { name: /r499/, pressed: true })).toBeInViewport();
  expect(await graph.locator(".vertex").count()).toBeLessThan(12);
});

test("a cycle is drawn, though there is no plan", async ({ playground }) => {
  await playground.write(resource("a", "terraform_data.b.id") + resource("b", "terraform_data.a.id"));
  await expect((await playground.view("Graph")).locator(".drawing > svg > path")).toHaveCount(2);
});
