import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { readExamples } from "../../scripts/site/examples.ts";
import { noted, test } from "./playground.ts";

async function expectNoSeriousViolation(page: Page, view: string): Promise<void> {
  await expect(page.locator(".pending")).toHaveCount(0);
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const found = serious.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 160)} ${failureSummary ?? ""}`),
  );
  expect.soft(found, view).toEqual([]);
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`no view has a serious violation: ${colorScheme}`, async ({ blank, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const playground = await blank.visit();
    const edited = readExamples().find(
      ({ scenario }) => (scenario as { revisions: unknown[] }).revisions.length > 1,
    );
    for (const title of [undefined, edited?.title]) {
      if (title) await playground.openExample(title);
      for (const tab of await page.getByRole("tablist", { name: "Views" }).getByRole("tab").all()) {
        await tab.click();
        await expectNoSeriousViolation(page, await tab.innerText());
      }
    }
    await playground.view("Changes");
    for (const input of await page.getByRole("group", { name: "Inputs" }).getByRole("button").all()) {
      await input.click();
      await expectNoSeriousViolation(page, await input.innerText());
    }
    for (const name of ["Examples", "Open", "Share"]) {
      await playground.button(name).click();
      if (name === "Share") await expect(page.getByRole("textbox", { name: "Link" })).toBeVisible();
      await expectNoSeriousViolation(page, name);
      await page.keyboard.press("Escape");
    }
    await playground.write("resource {\n");
    await expectNoSeriousViolation(page, "an error");
  });
}

test("the keyboard alone edits, changes views and shares", async ({ playground, page }) => {
  const tabTo = async (name: string | RegExp, role: "button" | "tab" | "textbox", key = "Tab") => {
    const target = page.getByRole(role, { name, exact: true });
    for (
      let presses = 0;
      presses < 60 && !(await target.evaluate((node) => node === document.activeElement));
      presses++
    ) {
      if (await playground.editor.evaluate((node) => node === document.activeElement))
        await page.keyboard.press("Escape");
      await page.keyboard.press(key);
    }
    await expect(target).toBeFocused();
  };
  await tabTo("Configuration", "textbox");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(noted("by keyboard"));
  await playground.expectStages("valid", "1 to add", "completes", "no changes");
  await tabTo("Sets", "tab");
  await page.keyboard.press("ArrowLeft");
  await expect(page.getByRole("tabpanel", { name: "Terraform output" })).toContainText("by keyboard");
  await tabTo("Share", "button", "Shift+Tab");
  await page.keyboard.press("Enter");
  await tabTo("Link", "textbox");
  await page.keyboard.press("Escape");
  await expect(playground.button("Share")).toBeFocused();
});
