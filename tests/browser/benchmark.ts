// Prints figures for scripts/benchmark. It asserts no time, since times depend on the machine.

import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { readExamples } from "../../scripts/site/examples.ts";
import { test } from "./playground.ts";

const KEYSTROKES = 20;

test("bytes loaded to the first plan (goal: 1,000 KB)", async ({ blank, page }) => {
  const loaded = new Set<string>();
  page.on("request", (request) => loaded.add(request.url()));
  await blank.visit();
  const rows = [...loaded]
    .filter((url) => url.startsWith("http"))
    .map((url) => {
      const file = path.join(".", new URL(url).pathname.replace(/\/$/, "/index.html"));
      const bytes = readFileSync(file);
      return {
        file,
        "gzip KB": Math.round((file.endsWith(".gzip") ? bytes : gzipSync(bytes)).length / 1000),
      };
    });
  console.table([...rows, { file: "total", "gzip KB": rows.reduce((sum, row) => sum + row["gzip KB"], 0) }]);
});

test("keystroke to painted result (goal: 50 ms)", async ({ playground, page }) => {
  test.slow();
  const rows = [];
  for (const { title } of readExamples()) {
    await playground.openExample(title);
    await playground.editor.click();
    await page.keyboard.press("ControlOrMeta+Home");
    await page.keyboard.press("End");
    const times = [];
    for (let typed = 0; typed < KEYSTROKES; typed++) {
      // From the key going down to the end of the page's own measure.
      const timing = await page.evaluateHandle(() => ({
        done: new Promise<number>((resolve) => {
          let pressed = Infinity;
          addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true, capture: true });
          new PerformanceObserver((entries, observer) => {
            const run = entries
              .getEntriesByName("planscope:run")
              .find(({ startTime }) => startTime >= pressed);
            if (!run) return;
            observer.disconnect();
            resolve(run.startTime + run.duration - pressed);
          }).observe({ type: "measure" });
        }),
      }));
      await page.keyboard.press("!", { delay: 60 });
      times.push(Math.round(await timing.evaluate(({ done }) => done)));
    }
    times.sort((a, b) => a - b);
    rows.push({ example: title, "median ms": times[KEYSTROKES / 2], "slowest ms": times.at(-1) });
  }
  console.table(rows);
});
