import { readFileSync } from "node:fs";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

/** The page, as a user names its parts. */
export class Playground {
  readonly editor: Locator;
  readonly verdict: Locator;
  readonly result: Locator;

  constructor(readonly page: Page) {
    this.editor = page.getByRole("textbox", { name: "Configuration" });
    this.verdict = page.getByRole("article", { name: "Verdict" }).first();
    this.result = page.getByRole("region", { name: "Result" });
  }

  async visit(url = "./"): Promise<this> {
    await this.page.goto(url);
    await this.settled();
    return this;
  }

  async settled(): Promise<void> {
    await expect(this.result).toHaveAttribute("aria-busy", "false");
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async write(text: string): Promise<void> {
    await this.editor.click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
    await this.settled();
  }

  async view(name: "Changes" | "Terraform output" | "Sets" | "Graph"): Promise<Locator> {
    await this.page.getByRole("tab", { name }).click();
    return this.page.getByRole("tabpanel", { name });
  }

  async input(name: string): Promise<Locator> {
    const tab = this.page.getByRole("group", { name: "Inputs" }).getByRole("button", { name });
    if ((await tab.getAttribute("aria-expanded")) === "false") await tab.click();
    return this.page.getByRole("region", { name, exact: true });
  }

  async openExample(title: string): Promise<void> {
    await this.button("Examples").click();
    await this.page.getByRole("group", { name: "Examples" }).getByText(title, { exact: true }).click();
    await this.settled();
  }

  /** Takes the outcome of Validate, Plan, Apply and Plan again. */
  async expectStages(...outcomes: string[]): Promise<void> {
    const names = ["Validate", "Plan", "Apply", "Plan again"];
    const stages = this.page.getByRole("list", { name: "Pipeline" }).getByRole("listitem");
    await expect(stages).toHaveText(names.map((name, index) => `${name} ${outcomes[index] ?? "not run"}`));
  }

  /** Drags files or folders from disk onto the page, through the browser's own drag and drop. */
  async drop(...files: string[]): Promise<void> {
    const session = await this.page.context().newCDPSession(this.page);
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      const data = { items: [], files, dragOperationsMask: 1 };
      await session.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
    }
  }

  async download(button: string): Promise<Buffer> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return readFileSync(await download.path());
  }
}

/** Every test also checks that nothing throws and that no request goes to another origin. */
export const test = base.extend<{ blank: Playground; playground: Playground }>({
  blank: async ({ page, baseURL }, use) => {
    const problems: string[] = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("request", (request) => {
      if (/^https?:/.test(request.url()) && !request.url().startsWith(baseURL ?? ""))
        problems.push(request.url());
    });
    await use(new Playground(page));
    expect(problems).toEqual([]);
  },
  playground: async ({ blank }, use) => {
    await use(await blank.visit());
  },
});

export function noted(input: string): string {
  return `resource "terraform_data" "note" {\n  input = "${input}"\n}\n`;
}
