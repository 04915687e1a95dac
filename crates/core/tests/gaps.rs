//! What a run does where real Terraform would know more, or where its input is damaged or too large.

mod support;

use planscope_core::{Action, Run, State};
use planscope_scenario::report::Status::{self, Changes, Empty, Error};
use planscope_scenario::{AssumptionKind, Scenario, Terraform};

const CLEAN: [Status; 4] = [Status::Ok, Changes, Status::Ok, Empty];

fn run(main: &str, state: Option<&str>) -> Run {
    support::run(&Scenario { state: state.map(str::to_owned), ..Scenario::from_files([("main.tf", main)]) })
}

fn statuses(run: &Run) -> Vec<Status> {
    run.steps.iter().map(planscope_core::Step::status).collect()
}

fn assumptions(run: &Run) -> Vec<(AssumptionKind, &str)> {
    run.steps
        .iter()
        .flat_map(|step| &step.assumptions)
        .map(|found| (found.kind, found.subject.as_str()))
        .collect()
}

fn actions(run: &Run) -> Vec<(String, Action)> {
    run.steps[1]
        .plan
        .as_ref()
        .unwrap()
        .changes
        .iter()
        .map(|change| (change.address.to_string(), change.action))
        .collect()
}

fn state_of(resources: &[(&str, &str, &str)]) -> String {
    let resource = |(module, name, fields): &(&str, &str, &str)| {
        format!(
            r#"{{"module": "{module}", "mode": "managed", "type": "terraform_data", "name": "{name}",
                "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{{{fields}}}]}}"#
        )
    };
    format!(
        r#"{{"version": 4, "resources": [{}]}}"#,
        resources.iter().map(resource).collect::<Vec<_>>().join(",")
    )
}

const REMOTE_MODULE: &str = r#"
module "vpc" { source = "example/vpc/aws" }
resource "terraform_data" "one" { input = "id-${module.vpc.id}" }
resource "terraform_data" "each" { for_each = toset(module.vpc.subnets) }
resource "terraform_data" "after" { input = keys(terraform_data.each) }
output "id" { value = module.vpc.id }
"#;

#[test]
fn the_rest_plans_around_a_missing_module_and_settles() {
    let run = run(REMOTE_MODULE, None);
    assert_eq!(statuses(&run), CLEAN);
    let expected =
        [(AssumptionKind::MissingModule, "module.vpc"), (AssumptionKind::NotModelled, "terraform_data.each")];
    assert_eq!(assumptions(&run), expected);
    let planned = &run.steps[1].plan.as_ref().unwrap().changes[1].after;
    assert_eq!(
        planned.attribute("input").origin().unwrap().root().subject,
        "module.vpc (not known to Planscope)"
    );
}

#[test]
fn nothing_that_rests_on_a_missing_module_is_destroyed() {
    let state = state_of(&[
        ("module.vpc", "inner", r#""attributes": {"id": "1"}"#),
        ("", "each", r#""index_key": "a", "attributes": {"id": "2"}"#),
        ("", "one", r#""attributes": {"id": "3", "input": {"value": "id-real", "type": "string"}}"#),
    ]);
    let expected =
        [("terraform_data.after".into(), Action::Create), ("terraform_data.one".into(), Action::NoOp)];
    assert_eq!(actions(&run(REMOTE_MODULE, Some(&state))), expected);
}

#[test]
fn a_provider_without_a_schema_plans_what_is_written() {
    let main = r#"
        resource "acme_box" "a" {
          count = 2
          size  = count.index
          dynamic "port" {
            for_each = [80, 443]
            content { number = port.value }
          }
        }
        data "acme_zone" "z" { name = "x" }
        resource "acme_link" "b" { ends = [acme_box.a[0].url, acme_box.a[1].size, data.acme_zone.z.zone_id] }
        output "urls" { value = [for box in acme_box.a : box.url] }
    "#;
    let run = run(main, None);
    assert_eq!(statuses(&run), CLEAN);
    assert_eq!(assumptions(&run)[0], (AssumptionKind::MissingSchema, "acme"));
    let planned = run.steps[1].plan.as_ref().unwrap().changes[1].after.to_json().to_string();
    assert_eq!(planned, r#"{"id":null,"port":[{"number":80},{"number":443}],"size":1}"#);
}

#[test]
fn a_tainted_object_is_replaced() {
    let state = state_of(&[("", "a", r#""status": "tainted", "attributes": {"id": "1"}"#)]);
    let run = run(r#"resource "terraform_data" "a" {}"#, Some(&state));
    assert_eq!(actions(&run), [("terraform_data.a".into(), Action::DeleteThenCreate)]);
    assert_eq!(statuses(&run), CLEAN);
}

#[test]
fn a_saved_state_reads_back_whole() {
    let main = r#"
        resource "terraform_data" "a" { input = { secret = sensitive("x"), ports = toset([1, 2]) } }
        resource "terraform_data" "b" {
          for_each = toset(["$${key}"])
          input    = terraform_data.a.id
        }
        output "n" { value = 0.1 }
    "#;
    let saved = run(main, None).steps[2].applied.as_ref().unwrap().state.to_json(Terraform::LATEST);
    assert_eq!(State::parse(&saved).unwrap().to_json(Terraform::LATEST), saved);
    let as_windows_saves_it = format!("\u{feff}{}", saved.replace('\n', "\r\n"));
    assert_eq!(statuses(&run(main, Some(&as_windows_saves_it)))[1], Empty);
}

#[test]
fn a_damaged_state_names_its_fault() {
    for (state, cause) in [
        ("{\"version\": 4,", "not valid JSON"),
        ("{\"version\": 4, \"resources\": {}}", "is not a list"),
        ("{\"version\": 5}", "has format 5"),
        ("{\"format_version\": \"1.0\"}", "terraform state pull"),
        ("{\"version\": 4, \"resources\": [{\"instances\": [{}]}]}", "resource number 1"),
    ] {
        let run = run("", Some(state));
        assert_eq!(statuses(&run), [Status::Ok, Error]);
        assert!(run.steps[1].diagnostics[0].detail.contains(cause), "{state}");
    }
}

#[test]
fn a_stored_value_that_does_not_fit_its_type_is_named() {
    let messages = |input: &str| {
        let fields = format!(r#""schema_version": 0, "attributes": {{"id": "a", "input": {input}}}"#);
        let run = run(r#"resource "terraform_data" "a" {}"#, Some(&state_of(&[("", "a", &fields)])));
        run.steps[1].assumptions.iter().map(|found| found.message.clone()).collect::<String>()
    };
    assert!(messages(r#"{"value": "x", "type": "number"}"#).contains("for `input` does not fit"));
    for sound in ["null", r#"{"value": null, "type": "string"}"#, r#"{"value": "x", "type": "string"}"#] {
        assert_eq!(messages(sound), "");
    }
}

#[test]
fn too_many_instances_are_refused() {
    let run = run(r#"resource "terraform_data" "a" { count = 1e9 }"#, None);
    assert_eq!(run.steps[0].diagnostics[0].summary, "Too many instances");
}
