import { expect, type Page } from "@playwright/test";
import { noted, test } from "./playground.ts";

for (const [what, text, message, underlined] of [
  ["a syntax error", '# é 🙂\nlocals { a = "🙂" + ^ }\n', "main.tf:2", "^"],
  ["an unknown type", '\nresource "aws_sqs_qeue" "jobs" {}\n', "Invalid resource type", '"aws_sqs_qeue"'],
] as const) {
  test(`${what} is located, and the last good result stays, dimmed`, async ({ playground, page }) => {
    await playground.write(noted("good"));
    const changes = await playground.view("Changes");
    await playground.write(text);
    await playground.expectStages("fails");
    await expect(playground.verdict).toContainText(message);
    await expect(page.locator(".cm-lintRange-error")).toHaveText(underlined);
    await expect(changes).toContainText('input = "good"');
    await expect(changes).toHaveCSS("filter", "grayscale(1)");

    await playground.write(noted("mended"));
    await expect(changes).toContainText('input = "mended"');
    await expect(changes).toHaveCSS("filter", "none");
    await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  });
}

test("the sets of the last good result can still be opened", async ({ playground }) => {
  await playground.view("Changes");
  await playground.write("resource {");
  const sets = await playground.view("Sets");
  await sets.getByText("Hashing", { exact: true }).click();
  await expect(sets).toContainText("2617001939");
});

test("markup in a configuration stays text", async ({ playground }) => {
  await playground.write(noted("<img src=x> `b`"));
  for (const view of ["Changes", "Terraform output"] as const) {
    await expect(await playground.view(view)).toContainText('"<img src=x> `b`"');
  }
});

/** Makes the worker slow, silent or dead for a run whose main.tf holds that word. */
async function unreliableWorker(page: Page): Promise<void> {
  await page.addInitScript(() => {
    window.Worker = class extends Worker {
      override postMessage(message: {
        body?: { run?: { revisions: { files: Map<string, string> }[] } };
      }): void {
        const text = message.body?.run?.revisions[0]?.files.get("main.tf") ?? "";
        if (text.includes("SLOW")) setTimeout(() => super.postMessage(message), 700);
        else if (text.includes("DEAD"))
          this.dispatchEvent(new ErrorEvent("error", { message: "unreachable" }));
        else if (!text.includes("HUNG")) super.postMessage(message);
      }
    };
  });
}

for (const word of ["SLOW", "HUNG"]) {
  test(`a ${word.toLowerCase()} run never shows in place of a newer one`, async ({ blank, page }) => {
    await unreliableWorker(page);
    await blank.visit();
    const changes = await blank.view("Changes");
    const shown = await changes.evaluateHandle((panel) => {
      const texts: string[] = [];
      new MutationObserver(() => texts.push(panel.textContent)).observe(panel, {
        subtree: true,
        childList: true,
        characterData: true,
      });
      return texts;
    });
    await blank.editor.fill(noted(word));
    await expect(blank.result).toHaveAttribute("aria-busy", "true");
    await blank.editor.fill(noted("newer"));
    await expect(changes).toContainText('input = "newer"');
    expect((await shown.jsonValue()).join()).not.toContain(word);
  });
}

test("a long run shows its time and can be stopped", async ({ blank, page }) => {
  await unreliableWorker(page);
  await blank.visit();
  await blank.editor.fill(noted("HUNG"));
  await expect(page.getByText(/Working for [1-9]/)).toBeVisible();
  await blank.button("Stop").click();
  await expect(blank.verdict).toContainText("You stopped it.");
  await expect(blank.button("Stop")).toBeHidden();
  await blank.write(noted("alive"));
  await expect(await blank.view("Changes")).toContainText('input = "alive"');
});

test("a run that hangs is not started again by a reload, and ends at the time limit", async ({
  blank,
  page,
}) => {
  await page.clock.install();
  await unreliableWorker(page);
  await blank.visit();
  await blank.editor.fill(noted("HUNG"));
  await page.waitForFunction(() => sessionStorage.getItem("planscope:overdue") !== null);
  await page.reload();
  await expect(blank.verdict).toContainText("not started again");
  await expect(blank.editor).toContainText("HUNG");
  await blank.button("Try again").click();
  await expect(blank.button("Stop")).toBeVisible();
  await page.clock.fastForward(30_000);
  await expect(blank.verdict).toContainText("stopped after 30 seconds");
});

test("a dead worker is reported and replaced, and the text is kept", async ({ blank, page }) => {
  await unreliableWorker(page);
  await blank.visit();
  await blank.write(noted("DEAD"));
  await expect(blank.verdict).toContainText("The engine crashed");
  await page.reload();
  await expect(blank.editor).toContainText("DEAD");
  await blank.write(noted("alive"));
  await expect(await blank.view("Changes")).toContainText('input = "alive"');
});

test("a pack that cannot be downloaded is named, and can be tried again", async ({ blank, page }) => {
  await page.route("**/packs/**", (route) => route.fulfill({ status: 404 }));
  await blank.visit();
  await expect(blank.verdict).toContainText(/Could not load packs.*aws-6.46.0.pack/);
  await page.unrouteAll();
  await blank.button("Try again").click();
  await blank.expectStages("valid", "3 to add", "fails");
});
