import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { test } from "../playground.ts";
import { inputFolder, record } from "./figures.ts";

/** In gzip as a static host would serve them, unless they are compressed already. */
async function kilobytesToFirstPlan(page: Page): Promise<number> {
  await page.waitForFunction(() => performance.getEntriesByName("planscope:run").length);
  await page.waitForLoadState("networkidle");
  const urls = await page.evaluate(() => {
    const [run] = performance.getEntriesByName("planscope:run");
    const before = performance
      .getEntriesByType("resource")
      .filter((each) => run && each.startTime < run.startTime + run.duration);
    return before.map(({ name }) => name);
  });
  const sizes = [new URL("index.html", page.url()).href, ...new Set(urls)].map((url) => {
    const bytes = readFileSync(path.join(".", new URL(url).pathname));
    return { file: path.basename(url), bytes: (/\.(gzip|xz)$/.test(url) ? bytes : gzipSync(bytes)).length };
  });
  console.table(sizes);
  return sizes.reduce((sum, { bytes }) => sum + bytes, 0) / 1000;
}

test("a first visit", async ({ playground: { page } }) => {
  record("loaded", await kilobytesToFirstPlan(page), "KB");
});

test("a first visit by a link", async ({ blank, page, baseURL }) => {
  const options = ["link", inputFolder("aws"), "--base", baseURL ?? ""];
  await blank.visit(execFileSync("target/release/planscope", options, { encoding: "utf8" }).trim());
  record("Loaded before the plan of a link to the AWS configuration", await kilobytesToFirstPlan(page), "KB");
});
