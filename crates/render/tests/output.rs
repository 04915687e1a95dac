//! Forms of output that the recorded cases do not hold. The layouts are those of Terraform 1.15.5.

use std::rc::Rc;

use planscope_core::{Host, Run};
use planscope_provider::pack::Pack;
use planscope_render::{plan_json, step_text};
use planscope_scenario::report::StepKind;
use planscope_scenario::{Drift, Revision, Scenario, Switch, Tweak};
use serde_json::json;

fn scenario(configurations: &[&str]) -> Scenario {
    let revisions = configurations.iter().map(|text| Revision::from_files([("main.tf", *text)]));
    Scenario { revisions: revisions.collect(), ..Scenario::default() }
}

fn run(scenario: &Scenario) -> Run {
    let text = json!({ "type": "string", "optional": true });
    let schema = json!({ "provider_schemas": { "registry.terraform.io/hashicorp/test": { "resource_schemas": {
        "test_thing": { "block": {
            "attributes": {
                "name": text, "size": text, "zone": text,
                "rules": { "optional": true, "nested_type": { "nesting_mode": "set", "attributes": { "to": text } } },
            },
            "block_types": { "disk": { "nesting_mode": "list", "block": { "attributes": { "size": text } } } },
        } },
    } } } });
    let pack = Rc::new(Pack::from_schema_json(&schema.to_string()).unwrap().remove(0));
    let packs = |name: &str, _| (name == "test").then(|| pack.clone());
    planscope_core::run(scenario, &Host { packs: &packs, files: &[], last_step: StepKind::Replan }).unwrap()
}

#[track_caller]
fn check(scenario: &Scenario, step: &str, piece: &str) {
    let run = run(scenario);
    let texts: Vec<_> = run.steps.iter().map(|step| (step.name(), step_text(step))).collect();
    let (_, text) = texts.iter().find(|(name, _)| name == step).or(texts.last()).unwrap();
    assert!(text.contains(piece), "{step} printed:\n{text}");
}

#[test]
fn drift_shows_only_what_the_changes_depend_on() {
    let source = r#"
        resource "test_thing" "a" {
          name = "a"
          size = "1"
          zone = "east"
          disk { size = "1" }
          disk { size = "2" }
        }
        resource "test_thing" "b" { size = "2" }
        resource "test_thing" "unread" { size = "3" }
        resource "terraform_data" "reader" {
          input = [test_thing.a.size, test_thing.a.disk[1].size, test_thing.b.size, "VERSION"]
        }"#;
    let mut scenario = scenario(&[source, &source.replace("VERSION", "2")]);
    let changed = r#"{"size": "9", "zone": "west", "disk": [{"size": "3"}, {"size": "4"}]}"#;
    let drift = [("a", Drift::Changed(changed.into())), ("b", Drift::Deleted), ("unread", Drift::Deleted)];
    scenario.revisions[1].drift = drift.map(|(name, drift)| (format!("test_thing.{name}"), drift)).into();
    let note = r#"
Note: Objects have changed outside of Terraform

Terraform detected the following changes made outside of Terraform since the
last "terraform apply" which may have affected this plan:

  # test_thing.a has changed
  ~ resource "test_thing" "a" {
        name = "a"
      ~ size = "1" -> "9"
        # (1 unchanged attribute hidden)

      ~ disk {
          ~ size = "2" -> "4"
        }

        # (1 unchanged block hidden)
    }

  # test_thing.b has been deleted
  - resource "test_thing" "b" {
      - size = "2" -> null
    }


Unless you have made equivalent changes to your configuration, or ignored the
relevant attributes using ignore_changes, the following plan may include
actions to undo or respond to these changes.

"#;
    check(&scenario, "edit-plan", &format!("{note}{}\n\nTerraform used the selected", "─".repeat(77)));
}

#[test]
fn a_set_of_nested_attributes_marks_each_element_as_forcing_replacement() {
    let thing = |to| format!("resource \"test_thing\" \"a\" {{ rules = [{{ to = \"{to}\" }}] }}");
    let mut scenario = scenario(&[&thing("x"), &thing("y")]);
    scenario.tweaks =
        vec![Tweak { subject: "test_thing".into(), path: "rules".into(), switch: Switch::ForceNew(true) }];
    let rules = r#"
      ~ rules = [
          - { # forces replacement
              - to = "x" -> null
            },
          + { # forces replacement
              + to = "y"
            },
        ]
"#;
    check(&scenario, "edit-plan", rules);
}

#[test]
fn an_apply_logs_each_operation_and_ends_with_the_outputs() {
    let thing = |name| format!("resource \"test_thing\" \"a\" {{ name = {name} }}");
    let outputs = r#"
        output "a" { value = { l = tolist(["a"]), m = tomap({ a = "x\nEOT" }), n = tostring(null), e = [] } }
        output "s" {
          value     = "secret"
          sensitive = true
        }
        output "text" { value = "a\n" }"#;
    let scenario = scenario(&[&thing("\"one\""), &thing("sensitive(\"two\")"), outputs]);
    let created = "test_thing.a: Creating...\ntest_thing.a: Creation complete after 0s [name=one]\n\n\
                   Apply complete! Resources: 1 added, 0 changed, 0 destroyed.\n";
    check(&scenario, "apply", created);
    let modified = "test_thing.a: Modifying... [name=one]\ntest_thing.a: Modifications complete after 0s\n";
    check(&scenario, "edit-apply", modified);
    let destroyed = r#"test_thing.a: Destroying...
test_thing.a: Destruction complete after 0s

Apply complete! Resources: 0 added, 0 changed, 1 destroyed.

Outputs:

a = {
  "e" = []
  "l" = tolist([
    "a",
  ])
  "m" = tomap({
    "a" = <<-EOT_
    x
    EOT
    EOT_
  })
  "n" = tostring(null)
}
s = <sensitive>
text = <<EOT
a

EOT
"#;
    check(&scenario, "edit2-apply", destroyed);
}

#[test]
fn a_destroy_plan_with_nothing_to_destroy() {
    let mut scenario = scenario(&["resource \"terraform_data\" \"a\" {}"]);
    scenario.revisions[0].options.destroy = true;
    check(&scenario, "plan", "\nNo changes. No objects need to be destroyed.\n\nEither you have not created");
}

#[test]
fn a_failed_plan_shows_what_it_reached_and_the_values_at_fault() {
    let source = r#"variable "size" { default = { max = 7 } }
locals { secret = sensitive("hunter2") }
resource "terraform_data" "a" {}
resource "terraform_data" "b" {
  lifecycle {
    precondition {
      condition     = var.size.max < 5 || local.secret == ""
      error_message = "Too big."
    }
  }
}"#;
    let failure = r#"
Plan: 1 to add, 0 to change, 0 to destroy.

Error: Resource precondition failed

  on main.tf line 7, in resource "terraform_data" "b":
   7:       condition     = var.size.max < 5 || local.secret == ""
    ├────────────────
    │ local.secret has a sensitive value
    │ var.size.max is 7

Too big.
"#;
    check(&scenario(&[source]), "plan", failure);
    check(
        &scenario(&[source]),
        "plan",
        "Terraform planned the following actions, but then encountered a problem:",
    );
    let null = "variable \"owner\" { default = null }\noutput \"a\" { value = var.owner.team }";
    check(
        &scenario(&[null]),
        "plan",
        "\nPlanning failed. Terraform encountered an error while generating this plan.",
    );
    check(&scenario(&[null]), "plan", "│ var.owner is null\n");
}

#[test]
fn warnings_with_one_headline_are_shown_once() {
    let quoted = |name| {
        format!("resource \"terraform_data\" \"{name}\" {{\n  depends_on = [\"terraform_data.a\"]\n}}\n")
    };
    let source = format!("resource \"terraform_data\" \"a\" {{}}\n{}", ["b", "c", "d"].map(quoted).concat());
    let end = "\n(and 2 more similar warnings elsewhere)\n\nSuccess! The configuration is valid, but";
    check(&scenario(&[&source]), "validate", end);
}

#[test]
fn plan_json_nests_planned_values_and_marks_what_is_unknown_or_sensitive() {
    let scenario = Scenario::from_files([
        ("main.tf", "module \"m\" {\n  source = \"./m\"\n  count = 1\n}\noutput \"o\" { value = [1] }"),
        (
            "m/main.tf",
            "resource \"terraform_data\" \"a\" {\n  for_each = { k = 1 }\n  triggers_replace = [1, sensitive(2)]\n}",
        ),
    ]);
    let plan = plan_json(&run(&scenario).steps[1]);
    let planned = json!({
        "outputs": { "o": { "sensitive": false, "type": ["tuple", ["number"]], "value": [1] } },
        "root_module": { "child_modules": [{ "address": "module.m[0]", "resources": [{
            "address": "module.m[0].terraform_data.a[\"k\"]",
            "mode": "managed", "type": "terraform_data", "name": "a", "index": "k",
            "provider_name": "terraform.io/builtin/terraform", "schema_version": 0,
            "values": { "input": null, "output": null, "triggers_replace": [1, 2] },
            "sensitive_values": { "triggers_replace": [false, true] },
        }] }] },
    });
    assert_eq!(plan["planned_values"], planned);
    let change = json!({
        "actions": ["create"],
        "before": null, "before_sensitive": false,
        "after": { "input": null, "output": null, "triggers_replace": [1, 2] },
        "after_unknown": { "id": true, "triggers_replace": [false, false] },
        "after_sensitive": { "triggers_replace": [false, true] },
    });
    assert_eq!(plan["resource_changes"][0]["change"], change);
    assert_eq!(plan["resource_changes"][0]["module_address"], "module.m[0]");
}

#[test]
fn a_number_that_fits_a_float_is_shown_as_the_saved_plan_holds_it() {
    check(&scenario(&["output \"o\" { value = 1 - log(10, 2) }"]), "plan", "o = -2.3219280948873626\n");
}

#[test]
fn marks_inside_a_sensitive_value_are_no_change() {
    let source = |inner| format!("resource \"terraform_data\" \"a\" {{ input = sensitive([{inner}]) }}");
    check(
        &scenario(&[&source("1"), &source("sensitive(1)")]),
        "edit-plan",
        "(2 unchanged attributes hidden)",
    );
}

#[test]
fn the_move_of_a_forgotten_object_keeps_the_usual_indentation() {
    let mut scenario = scenario(&[
        "module \"a\" { source = \"./m\" }",
        "module \"b\" { source = \"./m\" }\nmoved {\nfrom = module.a\nto = module.b\n}",
    ]);
    let inside = [
        "resource \"terraform_data\" \"x\" {}",
        "removed {\nfrom = terraform_data.x\nlifecycle { destroy = false }\n}",
    ];
    for (revision, text) in scenario.revisions.iter_mut().zip(inside) {
        revision.files.insert("m/main.tf".into(), text.into());
    }
    let notes =
        "\n # (destroy = false is set in the configuration)\n  # (moved from module.a.terraform_data.x)\n";
    check(&scenario, "edit-plan", notes);
}
