import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, type Page } from "@playwright/test";
import { noted, test } from "./playground.ts";

const FAILING = readFileSync("examples/01-rules-from-unknown-keys/config/main.tf", "utf8");
const embed = (attributes: string, text: string) =>
  `<planscope-embed ${attributes}><pre>${text}</pre></planscope-embed>`;

/** Writes a page and its bundle to disk. */
function site(body: string): string {
  const folder = test.info().outputPath("docs");
  mkdirSync(folder, { recursive: true });
  const file = path.join(folder, "page.html");
  writeFileSync(
    file,
    `<!doctype html><meta charset="utf-8"><script src="planscope/planscope-embed.js"></script>${body}`,
  );
  execFileSync("target/release/planscope", [
    "bundle",
    file,
    "--from",
    "dist",
    "--out",
    path.join(folder, "planscope"),
  ]);
  return file;
}

async function openFromDisk(page: Page, file: string): Promise<string[]> {
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(path.resolve(file)).href);
  return requests;
}

const overTheNetwork = (requests: string[]) => requests.filter((url) => !/^(file|data|blob):/.test(url));

test("twenty embeds start as they scroll into view, and share one engine", async ({ blank: { page } }) => {
  const embeds = Array.from(
    { length: 20 },
    (_, n) => `<div style="height:1500px">${embed("", noted(`note ${n}.`))}</div>`,
  );
  const file = site(embeds.join(""));
  await openFromDisk(page, file);
  const all = page.locator("planscope-embed");
  await expect(all.first().getByRole("region", { name: "Result" })).toContainText("note 0.");
  await expect(page.getByRole("region", { name: "Result" })).toHaveCount(1);
  for (const [n, each] of (await all.all()).entries()) {
    await each.scrollIntoViewIfNeeded();
    await expect(each.getByRole("region", { name: "Result" })).toContainText(`note ${n}.`);
  }
  expect(page.workers()).toHaveLength(1);
  expect(readdirSync(path.join(file, "../planscope"))).not.toContain("packs");
});

test("each view works from disk, from sources or a link, with only its own pack", async ({
  blank: { page },
}) => {
  const link = `https://example.org/#${readFileSync("tests/stored/format-1.link", "utf8").trim()}`;
  const file = site(
    embed('view="stepper"', FAILING) +
      embed('view="editor"', noted("before")) +
      `<planscope-embed view="output"><a href="${link}">Open</a></planscope-embed>`,
  );
  await page.setViewportSize({ width: 900, height: 3000 });
  const requests = await openFromDisk(page, file);
  const [stepper, editor, output] = [0, 1, 2].map((n) => page.locator("planscope-embed").nth(n));
  if (!stepper || !editor || !output) throw new Error("three embeds");
  await expect(output.getByRole("region", { name: "Result" })).toContainText("1 to change");
  await editor.getByRole("textbox", { name: "Configuration" }).fill(noted("after"));
  await expect(editor.getByRole("tabpanel")).toContainText("after");
  await stepper.getByRole("slider").fill("0");
  await expect(stepper.getByRole("region", { name: "Result" })).toContainText("ingress");
  await expect(stepper.getByRole("textbox")).toBeHidden();
  expect(overTheNetwork(requests)).toEqual([]);
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
  const packs = readdirSync(path.join(file, "../planscope/packs")).filter((name) => name.endsWith(".js"));
  expect(packs.map((name) => name.split(".pack")[0])).toEqual(["aws-6.46.0"]);
});

test("an embed follows the host's theme, and no style crosses over", async ({ blank: { page } }) => {
  const styles =
    "<style>body{letter-spacing:9px} body.night{color:#eee} button{display:none} .results{color:red}</style>";
  await openFromDisk(page, site(`${styles}<p class="hint">Host</p>${embed('view="editor"', noted("a"))}`));
  const box = page.locator("planscope-embed #app");
  await expect(box.getByRole("tab", { name: "Changes" })).toHaveCSS("letter-spacing", "normal");
  await expect(box).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await page.evaluate(() => document.body.classList.add("night"));
  await expect(box).toHaveCSS("background-color", "rgb(22, 23, 29)");
  await expect(page.getByText("Host")).toHaveCSS("font-size", "16px");
  expect(await page.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length)).toBe(1);
});

test("markup in an embed's configuration stays text", async ({ blank: { page } }) => {
  const views = ["plan", "output", "editor"];
  await openFromDisk(
    page,
    site(views.map((view) => embed(`view="${view}"`, noted("&lt;img src=x>"))).join("")),
  );
  for (const each of await page.locator("planscope-embed").all()) {
    await each.scrollIntoViewIfNeeded();
    await expect(each.getByRole("region", { name: "Result" })).toContainText('"<img src=x>"');
  }
  await expect(page.locator("img[src=x]")).toHaveCount(0);
});

test("a wrong embed keeps its source and says what is wrong", async ({ blank: { page } }) => {
  await openFromDisk(page, site(embed("", noted("sound"))));
  await page.evaluate(
    (html) => document.body.insertAdjacentHTML("afterbegin", html),
    embed('terraform="soon"', "# kept"),
  );
  await expect(page.getByRole("alert")).toContainText('"soon" is not a version');
  await expect(page.getByText("# kept")).toBeVisible();
});

test("without JavaScript an embed shows its source", async ({ browser }) => {
  const page = await (await browser.newContext({ javaScriptEnabled: false })).newPage();
  await openFromDisk(page, site(embed("", noted("readable"))));
  await expect(page.getByText('input = "readable"')).toBeVisible();
});

test("the manual's embeds work from disk with no request", async ({ blank: { page } }) => {
  const requests = await openFromDisk(page, "dist/manual/set-matching.html");
  const embeds = await page.locator("planscope-embed").all();
  expect(embeds.length).toBeGreaterThan(1);
  for (const each of embeds) {
    await each.scrollIntoViewIfNeeded();
    await expect(each.getByRole("region", { name: "Result" })).toHaveAttribute("aria-busy", "false");
    await expect(each.getByRole("region", { name: "Result" })).toContainText("aws_");
  }
  await expect(page.locator("planscope-embed[view=plan] #app")).toContainText("10.1.0.0/16");
  await page.getByRole("textbox", { name: "Configuration" }).getByText("count").click();
  await page.keyboard.press("ArrowRight", { delay: 50 });
  await page.keyboard.type("s?", { delay: 50 });
  await expect(page.getByRole("textbox", { name: "Configuration" })).toContainText("s?");
  expect(overTheNetwork(requests)).toEqual([]);
});
