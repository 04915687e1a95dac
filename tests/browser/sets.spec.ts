import { expect, type Locator } from "@playwright/test";
import { type Playground, test } from "./playground.ts";

/** Opens an example's set, and checks that it starts on the failure. */
async function openFailure(playground: Playground, title: string): Promise<Locator> {
  await playground.openExample(title);
  const sets = await playground.view("Sets");
  await expect(sets.getByRole("heading", { name: /^Check .* fails here$/ })).toBeVisible();
  return sets;
}

/** Walks from the first step to the last, checking the title of each and what it shows. */
async function walk(sets: Locator, steps: [title: string, ...shows: (string | RegExp)[]][]): Promise<void> {
  await sets.getByRole("slider").press("Home");
  for (const [index, [title, ...shows]] of steps.entries()) {
    await expect(sets.getByRole("heading", { level: 3 })).toContainText(
      `${title} ${index + 1} of ${steps.length}`,
    );
    for (const text of shows) await expect(sets).toContainText(text);
    if (index + 1 < steps.length) await sets.getByRole("button", { name: "Next step" }).click();
  }
}

test("steps through the grant that nobody touched", async ({ playground }) => {
  await walk(await openFailure(playground, "A grant that nobody touched"), [
    ["Configuration", /in element A, id is unknown until/],
    ["State", 'email_address = ""'],
    ["Hashing", /~\d+ is provisional/, "74D93920-ED26-11E3-AC10-0800200C9A66"],
    ["Diff", "even the untouched element B"],
    ["Plan", 'element B has not really changed: rebuilding turned email_address from "" to null'],
    ["Unknowns", "just what the state already holds"],
    ["Rehashing", "which is its code in the state"],
    ["Final plan", "keeps the old elements as they are"],
    ["Check", "no match", "paired by Planscope’s guess", "email_address = null not set", '"" set, but empty'],
  ]);
});

test("steps through the WAF rule", async ({ playground }) => {
  const sets = await openFailure(playground, "Editing one WAF rule");
  await walk(sets, [
    ["Configuration", 'name = "bad-inputs"'],
    ["State"],
    ["Refresh", "the refresh returns null for custom_request_handling"],
    ["Hashing", /Show all \d+ characters/],
    ["Diff", "even the untouched element B"],
    ["Plan", 'rebuilding turned version from "" to null'],
    ["Reload", "custom_request_handling is [] where the plan saw null"],
    ["Final plan", 'version is "", not the planned null'],
    ["Check", "nothing in the final plan matches element B"],
  ]);
});

test("steps through the nested set of Terraform 0.7, into the inner set and back", async ({ playground }) => {
  const sets = await openFailure(playground, "An unknown in a set inside a set");
  await walk(sets, [
    ["Configuration", "origin_access_identity is unknown"],
    ["Hashing", "does not get the ~", "source text stands in", /49772038-.*~49772038/],
    ["Plan", "under 61625572, as if that code were final"],
    ["Unknowns", "origin-access-identity/cloudfront/"],
    ["Rehashing", "though no ~ warned that it might"],
    ["Final plan", "The second diff lists"],
    ["Check", "origin.61625572.custom_header.#"],
  ]);
  await sets.getByRole("button", { name: "Open s3_origin_config of element A" }).click();
  await expect(sets).toContainText("The ~ excuses the changed keys of element A, so this set passes.");
  await sets.getByRole("button", { name: "Back to origin" }).click();
  await expect(sets).toContainText("the planned keys under 61625572 are gone");
});

test("keys and the scrubber move the steps, the source lights up, and quiet steps unfold", async ({
  playground,
  page,
}) => {
  const sets = await openFailure(playground, "Editing one WAF rule");
  const heading = sets.getByRole("heading", { level: 3 });
  await heading.click();
  await page.keyboard.press("ArrowLeft");
  await expect(heading).toContainText("Final plan");
  await expect(page.locator(".cm-spotlight", { hasText: 'name     = "bad-inputs"' })).toBeVisible();

  const box = await sets.getByRole("slider").boundingBox();
  if (!box) throw new Error("The scrubber is not drawn.");
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
  await page.mouse.down();
  await page.mouse.move(box.x, box.y + box.height / 2, { steps: 4 });
  await page.mouse.up();
  await expect(heading).toContainText("Configuration 1 of");

  await expect(sets.getByRole("button", { name: "Proposal" })).toHaveCount(0);
  await sets.getByRole("button", { name: /steps where nothing happened/ }).click();
  await sets.getByText("Proposal", { exact: true }).click();
  await expect(sets).toContainText("Terraform has nothing to copy from the state.");
});

test("a set reads as what changed, and one switch returns to Terraform's view", async ({ playground }) => {
  await playground.openExample("One origin edited, all replaced");
  const changes = await playground.view("Changes");
  await expect(changes).toContainText(
    '1 changed: domain_name; 1 unchanged, shown only because "" became null',
  );
  const removals = changes.locator(".row:has(.unnamed)").getByRole("img", { name: "delete" });
  await expect(removals).toHaveCount(0);
  await playground.button("Terraform’s view").click();
  await expect(removals).toHaveCount(2);
  await expect(changes).not.toContainText("shown only because");
});

test("of 10,000 instances only those near the screen are drawn", async ({ playground }) => {
  await playground.write('resource "terraform_data" "many" {\n  count = 10000\n}\n');
  const changes = await playground.view("Changes");
  const drawn = changes.locator(".resource");
  await expect(drawn.first()).toContainText("many[0]");
  await playground.result.locator(".scroller").evaluate((scroller) => {
    scroller.scrollTo(0, scroller.scrollHeight);
  });
  await expect(drawn.last()).toContainText("many[9999]");
  await expect(drawn.first()).not.toContainText("many[0]");
  expect(await drawn.count()).toBeLessThanOrEqual(120);
});
