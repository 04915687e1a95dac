import { ask } from "./engine.js";
import type { Explanation, Link, Plan, Revision, Run, Scenario, Shared, Validation } from "./types.js";

export type * from "./types.js";

function scenarioOf(input: Revision | Scenario): Scenario {
  const scenario = "revisions" in input ? input : { revisions: [input] };
  if (!scenario.revisions[0]?.files) {
    throw new TypeError(
      'Give a configuration as in { files: { "main.tf": "…" } }, or a scenario with revisions.',
    );
  }
  return scenario;
}

function oneRevision(input: Revision | Scenario): Scenario {
  const { revisions, ...rest } = scenarioOf(input);
  if (revisions.length > 1) throw new TypeError("This scenario has several revisions; use run().");
  return {
    ...rest,
    revisions: revisions.map((each) => ({ ...each, options: { refresh: false, ...each.options } })),
  };
}

/** As `terraform validate -json`. An error in the configuration is a diagnostic, and is not thrown. */
export async function validate(input: Revision | Scenario): Promise<Validation> {
  return (await ask({ json: [oneRevision(input), "validate"] })) as Validation;
}

/** As `terraform plan -refresh=false`, then `terraform show -json`. */
export async function plan(input: Revision | Scenario): Promise<Plan> {
  return (await ask({ json: [oneRevision(input), "plan"] })) as Plan;
}

/** Validates, plans, simulates the apply and plans again, for each revision in turn. */
export async function run(input: Revision | Scenario): Promise<Run> {
  return (await ask({ json: [scenarioOf(input), "replan"] })) as Run;
}

/** Reads the output of real Terraform: an error, a plan or a whole bug report. */
export async function explain(output: string): Promise<Explanation> {
  return (await ask({ paste: [output, "json"] })) as Explanation;
}

/** A link that opens the scenario on the page at `base`. Secrets are replaced unless `keepSecrets` is set. */
export async function makeLink(
  input: Revision | Scenario,
  { base, keepSecrets = false }: { base: string; keepSecrets?: boolean },
): Promise<Shared> {
  const shared = await ask({ share: { scenario: scenarioOf(input), base, keep_secrets: keepSecrets } });
  const { link, file, bug_report, replaced, difference } = shared as Shared;
  return { link, file, bug_report, replaced, difference };
}

/** Opens a link, or the text of a scenario file. Throws if it is cut off, damaged or too new. */
export async function openLink(link: string): Promise<Link> {
  return (await ask({ "open-link": link })) as Link;
}
