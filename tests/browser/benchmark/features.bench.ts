import { readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import type * as Planscope from "../../../packages/npm/src/index.ts";
import { file } from "../disk.ts";
import { type Playground, test } from "../playground.ts";
import { input, inputFolder, record, time } from "./figures.ts";

/** Looks in every frame, where a locator would wait longer and longer between looks. */
function shown(page: Page, selector: string, text = ""): Promise<unknown> {
  return page.waitForFunction(
    ([where, what]) => [...document.querySelectorAll(where)].some((each) => each.textContent.includes(what)),
    [selector, text] as const,
  );
}

function press(name: string, playground: Playground, button: string, done: [string, string?]): Promise<void> {
  return time(`${name}: page`, async () => {
    await playground.page.getByRole("button", { name: button }).first().dispatchEvent("click");
    await shown(playground.page, ...done);
  });
}

/** Downloads are measured apart. */
async function loaded({ page }: Playground): Promise<void> {
  await page.waitForTimeout(3000);
}

test("the first example", async ({ playground, page }) => {
  await loaded(playground);
  await page.getByRole("slider").press("Home");
  await press("A step of the stepper", playground, "Next step", ["h3", "2 of"]);
  await press("Link", playground, "Share", ["dialog", "characters"]);
  await press("Minimising", playground, "Minimise", ["body", "Minimised to"]);
  await page.keyboard.press("Escape");
  await press("Comparing versions", playground, "Compare versions", ['.timeline[aria-busy="false"]']);
});

test("completion", async ({ playground, page }) => {
  await playground.drop(inputFolder("long"));
  await loaded(playground);
  await playground.editor.press("ControlOrMeta+End");
  await page.keyboard.type('resource "');
  await page.keyboard.press("Escape");
  await playground.settled();
  await time("Completion in a 5,000-line module: page", async () => {
    await page.keyboard.press("a");
    await shown(page, '[role="listbox"]', "aws_");
  });
});

test("a paste", async ({ playground, page }) => {
  await loaded(playground);
  await time("A pasted plan of 5,000 resources: page", async () => {
    await playground.drop(inputFolder("../plan.txt"));
    await shown(page, "main", "5000 to update");
  });
});

test("many instances", async ({ playground, page }) => {
  await loaded(playground);
  await time("10,000 instances: page", async () => {
    await playground.drop(inputFolder("../instances"));
    await shown(page, '[aria-label="Pipeline"]', "completes");
  });
  record("Elements of the page with those", await page.locator("*").count(), "elements");
});

test("twenty embeds", async ({ page }) => {
  const script = pathToFileURL(path.resolve("dist/embed/planscope-embed.js")).href;
  const embed = (n: number) => `<planscope-embed><pre># ${n}\n${input("aws")}</pre></planscope-embed>`;
  const embeds = Array.from({ length: 20 }, (_, n) => embed(n)).join("");
  const html = `<!doctype html><script src="${script}"></script><body style="--planscope-max-height:60px">${embeds}`;
  await page.setViewportSize({ width: 900, height: 4000 });
  await time("Twenty AWS embeds in view at once, from disk", async () => {
    await page.goto(pathToFileURL(file("page.html", `${html}<style>pre{display:none}</style>`)).href);
    await page.waitForFunction(() =>
      [...document.querySelectorAll("planscope-embed")].every((each) =>
        each.shadowRoot?.textContent.includes("aws_vpc.main"),
      ),
    );
  });
});

test("the JavaScript API", async () => {
  const api = (await import(pathToFileURL("packages/npm/lib/index.js").href)) as typeof Planscope;
  const aws = { files: { "main.tf": input("aws") } };
  await time("The first `plan` of the AWS configuration: JavaScript", () => api.plan(aws));
  await time("A later `plan`: JavaScript", () => api.plan(aws));
  await time("`run` of 1,000 instances: JavaScript", () =>
    api.run({ files: { "main.tf": input("thousand") } }),
  );
  await time("`makeLink` and `openLink`: JavaScript", async () => {
    await api.openLink((await api.makeLink(aws, { base: "http://localhost/" })).link);
  });
  const plan = readFileSync(inputFolder("../plan.txt"), "utf8");
  await time("`explain` of 5,000 resources: JavaScript", () => api.explain(plan));
});
