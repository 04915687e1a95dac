import { expect } from "@playwright/test";
import { strFromU8, unzipSync } from "fflate";
import { file } from "./disk.ts";
import { noted, Playground, test } from "./playground.ts";

const named = (name: string) => `resource "terraform_data" "${name}" {}\n`;

async function reopen(playground: Playground, name: string): Promise<void> {
  await playground.button("Open").click();
  await playground.button(new RegExp(`^terraform_data.${name}`)).click();
  await expect(playground.editor).toContainText(name);
}

test("the draft survives a reload made at once, with its steps and options", async ({ playground, page }) => {
  await playground.write(noted("first"));
  await playground.button(/^Add a step/).click();
  await page.getByRole("combobox", { name: "Terraform" }).selectOption("1.9.2");
  await playground.editor.fill(noted("second"));
  await page.reload();
  await expect(playground.editor).toContainText("second");
  await expect(page.getByRole("combobox", { name: "Terraform" })).toHaveValue("1.9.2");
  await expect(await playground.view("Changes")).toContainText('"first" → "second"');
});

test("picking an example keeps the draft, and a deleted draft can be brought back", async ({
  playground,
  page,
}) => {
  await playground.write(named("mine"));
  await playground.openExample("A counted list shifts");
  await page.reload();
  await expect(playground.editor).toContainText("aws_sqs_queue");
  await playground.button("Open").click();
  await playground.button("Delete terraform_data.mine").click();
  await expect(playground.button(/^terraform_data.mine/)).toBeHidden();
  await playground.button("Undo").click();
  await reopen(playground, "mine");
});

test("two tabs on one draft keep both edits", async ({ playground, page, context }) => {
  await playground.write(named("shared"));
  await page.reload();
  const other = await new Playground(await context.newPage()).visit();
  await expect(other.editor).toContainText("shared");
  await other.write(named("theirs"));
  await other.page.reload();
  await playground.write(named("ours"));
  await page.reload();
  await other.page.reload();
  await expect(playground.editor).toContainText("ours");
  await expect(other.editor).toContainText("theirs");
  await reopen(playground, "theirs");
});

test("a draft of format 1 opens; a damaged or later one is left alone", async ({ blank, page }) => {
  const stored = {
    "planscope:draft:1": String.raw`{"format":1,"name":null,"saved_at":1,"scenario":{"revisions":[{"files":{"main.tf":"# from format 1\n"},"terraform":"1.5.7"}]}}`,
    "planscope:draft:2": '{"format":2,"name":null,"saved_at":2,"scenario":{"revisions":[{}]}}',
    "planscope:draft:3": '{"format":1,"na',
  };
  await page.addInitScript((items) => Object.assign(localStorage, items), stored);
  await blank.visit();
  await expect(blank.editor).toContainText("# from format 1");
  await blank.write(named("later"));
  await blank.openExample("A counted list shifts");
  expect(await page.evaluate(() => [2, 3].map((n) => localStorage.getItem(`planscope:draft:${n}`)))).toEqual(
    Object.values(stored).slice(1),
  );
});

test("full storage is said aloud, and nothing is lost meanwhile", async ({ playground, page }) => {
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`filler${size}`, "x".repeat(size));
      } catch {
        // Too large for what is left; the next is half the size.
      }
    }
  });
  await playground.write(named("precious"));
  await expect(page.getByRole("alert")).toContainText("storage is full");
  const files = unzipSync(await playground.download("Download the files"));
  expect(strFromU8(files["step-1/main.tf"] ?? new Uint8Array())).toBe(named("precious"));

  await playground.openExample("A counted list shifts");
  await reopen(playground, "precious");
  await page.evaluate(() => localStorage.clear());
  await playground.write(named("saved"));
  await expect(page.getByRole("alert")).toBeHidden();
});

test("no name in a link leads out of the zip of an unsaved draft", async ({ playground, page }) => {
  const revisions = [{ files: { "main.tf": named("linked"), "../../above.txt": "a" } }];
  await playground.drop(file("link.json", JSON.stringify({ planscope: 1, scenario: { revisions } })));
  await expect(playground.editor).toContainText("linked");
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await playground.write(named("edited"));
  const files = unzipSync(await playground.download("Download the files"));
  expect(Object.keys(files)).toEqual(["step-1/_/_/above.txt", "step-1/main.tf"]);
});

test("blocked storage is said aloud, and the page still works", async ({ blank, page }) => {
  await page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get: () => {
          throw new DOMException("Access is denied", "SecurityError");
        },
      });
    }
  });
  await blank.visit();
  await blank.write(named("unsaved"));
  await expect(page.getByRole("alert")).toContainText("blocks storage");
  await blank.expectStages("valid", "1 to add", "completes", "no changes");
});
