// Writes the browser's figures for scripts/speed. It asserts no time, since times depend on the machine.

import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { expect, type Page } from "@playwright/test";
import { readExamples } from "../../scripts/site/examples.ts";
import { type Playground, test } from "./playground.ts";

const KEYSTROKES = 11;
const WORK = "target/benchmark";

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

/** In gzip as a static host would serve them, unless they are compressed already. */
async function bytesToFirstPlan(page: Page): Promise<number> {
  const urls = await page.evaluate(() => {
    const [run] = performance.getEntriesByName("planscope:run");
    const before = performance
      .getEntriesByType("resource")
      .filter((each) => run && each.startTime < run.startTime + run.duration);
    return before.map(({ name }) => name);
  });
  const sizes = [`${page.url()}index.html`, ...new Set(urls)].map((url) => {
    const bytes = readFileSync(path.join(".", new URL(url).pathname));
    return { file: path.basename(url), bytes: (/\.(gzip|xz)$/.test(url) ? bytes : gzipSync(bytes)).length };
  });
  console.table(sizes);
  return sizes.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** Types into the comment on the first line. Times run from the key going down. */
async function typing({ editor, page }: Playground): Promise<{ painted: number; handled: number }> {
  await editor.click();
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.type("# ");
  await page.keyboard.press("Enter");
  await page.keyboard.press("ArrowLeft");
  await page.waitForTimeout(300);
  const times = [];
  for (let typed = 0; typed < KEYSTROKES; typed++) {
    const timing = await page.evaluateHandle(() => ({
      done: new Promise<{ painted: number; handled: number }>((resolve) => {
        let [pressed, handled] = [Infinity, NaN];
        addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true, capture: true });
        addEventListener("input", () => setTimeout(() => (handled = performance.now() - pressed)), {
          once: true,
        });
        new PerformanceObserver((entries, observer) => {
          const run = entries.getEntriesByName("planscope:run").find(({ startTime }) => startTime >= pressed);
          if (!run) return;
          observer.disconnect();
          resolve({ painted: run.startTime + run.duration - pressed, handled });
        }).observe({ type: "measure" });
      }),
    }));
    await page.keyboard.press("!", { delay: 40 });
    times.push(await timing.evaluate(({ done }) => done));
  }
  return {
    painted: median(times.map((time) => time.painted)),
    handled: median(times.map((time) => time.handled)),
  };
}

test("figures", async ({ blank, page }) => {
  test.setTimeout(600_000);
  const playground = await blank.visit();
  await page.waitForTimeout(3000);
  const loaded = await bytesToFirstPlan(page);

  // These include the time that the test takes to click and to look.
  const features: Record<string, number> = {};
  const time = async (name: string, button: string, done: string | RegExp) => {
    const start = performance.now();
    await playground.button(button).dispatchEvent("click");
    await page.getByText(done).first().waitFor();
    features[name] = performance.now() - start;
  };
  await time("Link", "Share", /\d characters/);
  await time("Minimising", "Minimise", /Minimised to/);
  await page.keyboard.press("Escape");

  const examples: Record<string, number> = {};
  for (const { title } of readExamples()) {
    await playground.openExample(title);
    examples[title] = Math.round((await typing(playground)).painted);
  }
  console.table(examples);

  const inputs: Record<string, number> = {};
  for (const name of ["aws", "thousand", "long"]) {
    await playground.button("Open").click();
    await playground.button("New configuration").click();
    await playground.write(readFileSync(path.join(WORK, name, "main.tf"), "utf8"));
    await expect(page.getByRole("list", { name: "Pipeline" })).toContainText("completes");
    const { painted, handled } = await typing(playground);
    Object.assign(inputs, { [name]: painted, key: handled });
  }

  const times = Object.values(examples);
  const ofExamples = {
    "first example": times[0],
    "median example": median(times),
    "slowest example": Math.max(...times),
  };
  writeFileSync(
    path.join(WORK, "browser.json"),
    JSON.stringify({ loaded, features, ...inputs, ...ofExamples }),
  );
});
