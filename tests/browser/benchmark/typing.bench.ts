import { readdirSync } from "node:fs";
import { expect } from "@playwright/test";
import { readExamples } from "../../../scripts/site/examples.ts";
import { type Playground, test } from "../playground.ts";
import { inputFolder, median, record } from "./figures.ts";

const KEYSTROKES = 11;

/** Types into a comment on the first line. Times run from the key going down. */
async function typing({ editor, page }: Playground): Promise<{ painted: number; handled: number }> {
  await editor.focus();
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

test("the examples", async ({ playground }) => {
  const examples: Record<string, number> = {};
  for (const { title } of readExamples()) {
    await playground.openExample(title);
    examples[title] = Math.round((await typing(playground)).painted);
  }
  console.table(examples);
  record("median example", median(Object.values(examples)));
  record("slowest example", Math.max(...Object.values(examples)));
});

for (const name of readdirSync(inputFolder())) {
  test(name, async ({ playground, page }) => {
    await playground.drop(inputFolder(name));
    await expect(page.getByRole("list", { name: "Pipeline" })).toContainText("completes");
    const { painted, handled } = await typing(playground);
    record(`painted ${name}`, painted);
    record(`handled ${name}`, handled);
  });
}
