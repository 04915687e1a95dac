import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { expect, type Page, test } from "@playwright/test";
import { noted, Playground } from "./playground.ts";

const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** Serves dist/ under a deep path. After `release()`, it is as if every script had a new name. */
async function host() {
  let suffix = "";
  const server = createServer((request, response) => {
    const name = (request.url ?? "").replace("/tools/planscope/", "").replace(/^$/, "index.html");
    const isHashedScript = /^planscope-\w+\.js$/.test(name);
    try {
      if (isHashedScript && !name.endsWith(`${suffix}.js`)) throw new Error("gone");
      const bytes = readFileSync(
        path.join("dist", isHashedScript ? name.replace(`${suffix}.js`, ".js") : name),
      );
      const renamed = () => bytes.toString().replaceAll(/(planscope-[0-9a-f]{8})\.js/g, `$1${suffix}.js`);
      response.setHeader("content-type", TYPES[path.extname(name)] ?? "application/octet-stream");
      response.end(["index.html", "service-worker.js"].includes(name) ? renamed() : bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/tools/planscope/`,
    release: () => (suffix = "new"),
    stop: () => server.close().closeAllConnections(),
  };
}

async function waitUntilKept(page: Page, pattern: RegExp): Promise<void> {
  const kept = () =>
    page.evaluate(async () => {
      await navigator.serviceWorker.ready;
      const [name = ""] = await caches.keys();
      return (await (await caches.open(name)).keys()).map(({ url }) => url).join(" ");
    });
  await expect.poll(kept).toMatch(pattern);
}

test("after one visit the site works with its server stopped", async ({ page }) => {
  const site = await host();
  const playground = await new Playground(page).visit(site.url);
  await waitUntilKept(page, /packs\/aws-/);
  site.stop();
  await page.reload();
  await playground.expectStages("valid", "3 to add", "fails");
  await playground.write(
    'resource "aws_kms_key" "a" {\n  description = upper(cidrhost("10.0.0.0/8", 1))\n}\n',
  );
  await expect(await playground.view("Terraform output")).toContainText('"10.0.0.1"');
});

test("an update keeps the draft and never mixes two releases, online or off", async ({ page }) => {
  const site = await host();
  const playground = await new Playground(page).visit(site.url);
  await waitUntilKept(page, /engine/);
  await playground.write(noted("before the update"));
  site.release();
  await page.reload();
  await expect(page.locator("script[src$='new.js']")).toBeAttached();
  await expect(playground.editor).toContainText("before the update");
  await waitUntilKept(page, /new\.js/);
  site.stop();
  await page.reload();
  await expect(await playground.view("Changes")).toContainText("before the update");
});

test("the page's policy stops inline scripts and other origins", async ({ page }) => {
  await new Playground(page).visit();
  const refused = await page.evaluate(async () => {
    const rules: string[] = [];
    addEventListener("securitypolicyviolation", (event) => rules.push(event.effectiveDirective));
    document.head.append(Object.assign(document.createElement("script"), { text: "1" }));
    await Promise.allSettled([fetch(location.href.replace("127.0.0.1", "localhost"))]);
    await new Promise((resolve) => setTimeout(resolve, 100));
    return rules;
  });
  expect(refused.sort()).toEqual(["connect-src", "script-src-elem"]);
});
