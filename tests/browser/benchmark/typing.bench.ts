import { readdirSync } from "node:fs";
import { expect } from "@playwright/test";
import { readExamples } from "../../../scripts/site/examples.ts";
import { type Playground, test } from "../playground.ts";
import { inputFolder, median, record } from "./figures.ts";

const KEYSTROKES = 11;

/** Types into a comment on the first line. Times run from the key going down. */
async function typing({ editor, page }: Playground): Promise<{ painted: number; dropped: number }> {
  await editor.focus();
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.type("# ");
  await page.keyboard.press("Enter");
  await page.keyboard.press("ArrowLeft");
  await page.waitForTimeout(300);
  const times = [];
  for (let typed = 0; typed < KEYSTROKES; typed++) {
    const timing = await page.evaluateHandle(() => ({
      done: new Promise<{ painted: number; dropped: number }>((resolve) => {
        let [pressed, dropped, lastFrame] = [Infinity, 0, Infinity];
        addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true, capture: true });
        let frame = requestAnimationFrame(function count(now) {
          if (now > pressed) dropped += Math.max(Math.round((now - lastFrame) / (1000 / 60)) - 1, 0);
          [lastFrame, frame] = [now, requestAnimationFrame(count)];
        });
        new PerformanceObserver((entries, observer) => {
          const run = entries.getEntriesByName("planscope:run").find(({ startTime }) => startTime >= pressed);
          if (!run) return;
          observer.disconnect();
          cancelAnimationFrame(frame);
          resolve({ painted: run.startTime + run.duration - pressed, dropped });
        }).observe({ type: "measure" });
      }),
    }));
    await page.keyboard.press("!", { delay: 40 });
    times.push(await timing.evaluate(({ done }) => done));
  }
  return {
    painted: median(times.map((time) => time.painted)),
    dropped: times.reduce((sum, time) => sum + time.dropped, 0),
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
    const { painted, dropped } = await typing(playground);
    record(`painted ${name}`, painted);
    record(`dropped ${name}`, dropped, "frames");
  });
}
