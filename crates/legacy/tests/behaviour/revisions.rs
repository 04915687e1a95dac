//! Edits, lifecycle rules, data sources and state files.

use planscope_scenario::{Drift, Scenario};

use crate::{CLEAN, assert_prints, assert_statuses, revision, run, run_one, scenario};

fn network(cidr: &str, rest: &str) -> String {
    format!(r#"resource "aws_vpc" "a" {{ cidr_block = "{cidr}" {rest} }}"#)
}

fn edited(rest: &str) -> planscope_core::Run {
    run(&scenario("0.11.14", &[&network("10.0.0.0/16", rest), &network("10.1.0.0/16", rest)]))
}

#[test]
fn lifecycle_rules_shape_a_replacement() {
    let order = |rest| {
        let run = edited(rest);
        run.steps[6]
            .applied
            .as_ref()
            .unwrap()
            .operations
            .iter()
            .map(|done| format!("{:?} ", done.action))
            .collect::<Vec<_>>()
            .concat()
    };
    assert_eq!(order(""), "Delete Create ");
    assert_eq!(order("lifecycle { create_before_destroy = true }"), "Create Delete ");
    assert_eq!(order(r#"lifecycle { ignore_changes = ["cidr"] }"#), "");
    assert_prints(
        &edited("lifecycle { prevent_destroy = true }").steps[5],
        "the plan would destroy this resource",
    );
}

#[test]
fn a_count_of_one_has_no_index_and_keeps_its_object() {
    let counted = |count| network("10.0.0.0/16", &format!("count = {count}"));
    let run = run(&scenario("0.11.14", &[&counted(1), &counted(2), &counted(1)]));
    assert_prints(&run.steps[5], "actions: + aws_vpc.a[1] id");
    assert_prints(&run.steps[9], "actions: - aws_vpc.a[1] Plan: 0 to add, 0 to change, 1 to destroy.");
}

#[test]
fn destroys_dependents_first() {
    let text = network("10.0.0.0/16", "")
        + r#"resource "aws_subnet" "z" { vpc_id = "${aws_vpc.a.id}" cidr_block = "10.0.0.0/24" }"#;
    let run = run(&scenario("0.8.8", &[&text, ""]));
    assert_prints(&run.steps[6], "aws_subnet.z: Destruction complete aws_vpc.a: Destroying...");
}

#[test]
fn a_data_source_with_depends_on_is_read_in_every_apply() {
    let text = network("10.0.0.0/16", "") + r#"data "aws_region" "here" { depends_on = ["aws_vpc.a"] }"#;
    let run = run_one("0.11.14", &text);
    assert_statuses(&run, "Ok Changes Ok Changes");
    assert_prints(&run.steps[3], "<= data.aws_region.here");
}

#[test]
fn the_clock_moves_between_plans() {
    let run = run_one("0.11.14", &network("10.0.0.0/16", r#"tags { at = "${timestamp()}" }"#));
    assert_statuses(&run, "Ok Changes Ok Changes");
}

#[test]
fn the_refresh_finds_drift() {
    let mut scenario = scenario("0.11.14", &[&network("10.0.0.0/16", ""), &network("10.0.0.0/16", "")]);
    scenario.revisions[1]
        .drift
        .insert("aws_vpc.a".into(), Drift::Changed(r#"{"tags": {"by": "hand"}}"#.into()));
    let run = run(&scenario);
    assert_prints(&run.steps[5], r#"~ aws_vpc.a tags.%: "1" => "0" tags.by: "hand" => """#);
    assert_eq!([3, 5].map(|at| run.steps[at].plan.as_ref().unwrap().drift.len()), [0, 1]);
}

const GROUP: &str = r#"
resource "aws_security_group" "web" {
  tags = { "a.b" = "c" }

  ingress {
    from_port   = 443
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = ["0.0.0.0/0"]
  }
}"#;

#[test]
fn a_written_state_reads_back_in_any_later_version() {
    for (version, format, map_count) in [("0.6.16", 1, "tags.#"), ("0.11.14", 3, "tags.%")] {
        let file = run_one(version, GROUP).steps[2].state_file().unwrap();
        let json: serde_json::Value = serde_json::from_str(&file).unwrap();
        let attributes = &json["modules"][0]["resources"]["aws_security_group.web"]["primary"]["attributes"];
        assert_eq!((&json["version"], &attributes[map_count]), (&format.into(), &"1".into()));
        assert_eq!(attributes["ingress.2617001939.to_port"], "443");
        for later in [version, "0.12.31"] {
            let mut revision = revision(later, GROUP);
            revision.providers.insert("aws".into(), "2.30.0".parse().unwrap());
            let run = run(&Scenario {
                state: Some(file.clone()),
                revisions: vec![revision],
                ..Scenario::default()
            });
            assert_eq!(run.steps[1].plan.as_ref().unwrap().counts().add, 0);
            assert_eq!(run.steps[3].status(), planscope_scenario::report::Status::Empty);
        }
    }
}

#[test]
fn terraform_can_be_upgraded_between_revisions() {
    let mut revisions = vec![revision("0.11.14", GROUP), revision("0.12.31", GROUP)];
    revisions[1].providers.insert("aws".into(), "2.30.0".parse().unwrap());
    assert_statuses(
        &run(&Scenario { revisions, ..Scenario::default() }),
        &format!("{CLEAN} Ok Empty Ok Empty"),
    );
}

#[test]
fn a_secret_stays_out_of_diffs_and_keeps_its_mark() {
    let text = r#"
      resource "aws_ssm_parameter" "a" { name = "a" type = "SecureString" value = "hunter2" }
      output "copy" { value = "${upper(aws_ssm_parameter.a.value)}" }"#;
    let run = run_one("0.11.14", text);
    assert_prints(&run.steps[1], "value: <sensitive>");
    assert!(run.steps.iter().all(|step| !crate::text(step).to_lowercase().contains("hunter2")));
    assert!(run.steps[1].plan.as_ref().unwrap().changes[0].after.attribute("value").is_sensitive());
}
