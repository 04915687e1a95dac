//! The simulated API.

use planscope_scenario::Drift;
use serde_json::json;

use crate::support::{check, output, run, scenario};

const GROUP: &str = r#"resource "aws_cloudwatch_log_group" "g" {
  name              = "logs"
  retention_in_days = 7
}"#;

#[test]
fn made_up_values_have_the_right_shape_and_are_labelled() {
    let scenario = scenario(&[r#"
        resource "aws_vpc" "v" { cidr_block = "10.1.0.0/16" }
        resource "random_password" "p" { length = 20 }
        output "it" { value = [aws_vpc.v.id, aws_vpc.v.arn, nonsensitive(random_password.p.result)] }"#]);
    let values = output(&scenario);
    let [id, arn, password] = [0, 1, 2].map(|index| values[index].as_str().unwrap());
    assert!(id.starts_with("vpc-") && id.len() == 21, "{id}");
    assert_eq!(arn, format!("arn:aws:ec2:us-east-1:123456789012:vpc/{id}"));
    let run = run(&scenario);
    let labelled =
        [id, arn, password, "10.1.0.0/16", "default"].map(|text| run.cloud.invented().contains(text));
    assert_eq!(labelled, [true, true, false, false, false]);
    assert_eq!(values, output(&scenario));
}

#[test]
fn a_refresh_finds_drift() {
    for (drift, expected) in [
        (
            Drift::Changed(r#"{"retention_in_days": 30}"#.into()),
            "edit-plan: update aws_cloudwatch_log_group.g retention_in_days",
        ),
        (Drift::Deleted, "edit-plan: create aws_cloudwatch_log_group.g"),
    ] {
        let mut scenario = scenario(&[GROUP, GROUP]);
        scenario.revisions[1].drift.insert("aws_cloudwatch_log_group.g".into(), drift);
        check(&scenario, &[expected]);
    }
}

#[test]
fn a_name_that_is_taken_fails_the_apply() {
    let twice = format!("{GROUP}\n{}", GROUP.replace("\"g\"", "\"h\""));
    let error = "edit-apply: creating CloudWatch Logs Log Group (logs): ResourceAlreadyExistsException: The specified log group already exists";
    check(&scenario(&[GROUP, &twice]), &["edit-plan: create aws_cloudwatch_log_group.h", error]);
    let elsewhere = format!("{GROUP}\n{}", GROUP.replace("\"g\" {", "\"h\" {\nregion = \"eu-west-1\""));
    check(&scenario(&[&elsewhere]), &[]);
}

#[test]
fn inline_and_separate_rules_undo_each_other() {
    let text = |inline: &str| {
        format!(
            r#"resource "aws_security_group" "g" {{
              {inline}
            }}
            resource "aws_vpc_security_group_ingress_rule" "r" {{
              security_group_id = aws_security_group.g.id
              ip_protocol       = "tcp"
              from_port         = 22
              to_port           = 22
              cidr_ipv4         = "10.0.0.0/8"
            }}"#
        )
    };
    check(&scenario(&[&text("")]), &[]);
    let both = text("ingress {\nfrom_port = 80\nto_port = 80\nprotocol = \"tcp\"\nself = true\n}");
    check(
        &scenario(&[&both, &both]),
        &[
            "replan: update aws_security_group.g ingress",
            "edit-plan: update aws_security_group.g ingress",
            "edit-replan: create aws_vpc_security_group_ingress_rule.r",
        ],
    );
}

#[test]
fn a_value_returned_under_another_name_never_settles() {
    let table = |argument: &str| {
        format!(
            "resource \"aws_route_table\" \"t\" {{\nvpc_id = \"v\"\nroute {{\ncidr_block = \"0.0.0.0/0\"\n{argument} = \"nat-1\"\n}}\n}}"
        )
    };
    check(&scenario(&[&table("gateway_id")]), &["replan: update aws_route_table.t route"]);
    check(&scenario(&[&table("nat_gateway_id")]), &[]);
}

#[test]
fn data_sources_give_stand_ins_what_the_user_says_or_what_was_created() {
    let mut scenario = scenario(&[r#"
        provider "aws" { region = "ap-southeast-2" }
        resource "aws_vpc" "v" { cidr_block = "10.9.0.0/16" }
        data "aws_vpc" "v" { id = aws_vpc.v.id }
        data "aws_availability_zones" "z" {}
        data "aws_caller_identity" "me" {}
        output "it" { value = [data.aws_vpc.v.cidr_block, data.aws_availability_zones.z.zone_ids, data.aws_caller_identity.me.account_id] }"#]);
    scenario.data.insert("data.aws_caller_identity.me".into(), r#"{"account_id": "42"}"#.into());
    assert_eq!(output(&scenario), json!(["10.9.0.0/16", ["apse2-az1", "apse2-az2", "apse2-az3"], "42"]));
}

#[test]
fn an_imported_object_is_taken_to_be_as_configured() {
    let text = format!("import {{\nto = aws_cloudwatch_log_group.g\nid = \"logs\"\n}}\n{GROUP}");
    check(&scenario(&["", &text]), &[]);
}

#[test]
fn drift_in_the_tags_shows_in_all_tags_too() {
    let mut scenario = scenario(&[GROUP, GROUP]);
    let drift = Drift::Changed(r#"{"tags": {"by": "hand"}}"#.into());
    scenario.revisions[1].drift.insert("aws_cloudwatch_log_group.g".into(), drift);
    check(&scenario, &["edit-plan: update aws_cloudwatch_log_group.g tags tags_all"]);
}

#[test]
fn drift_or_a_stand_in_that_does_not_fit_is_refused() {
    for edit in [r#"{"retention_in_days": "long"}"#, r#"{"retention": 30}"#] {
        let mut scenario = scenario(&[GROUP, GROUP]);
        scenario.revisions[1].drift.insert("aws_cloudwatch_log_group.g".into(), Drift::Changed(edit.into()));
        check(&scenario, &["edit-plan: Invalid drift"]);
    }
    let mut scenario = scenario(&[r#"data "aws_availability_zones" "z" {}"#]);
    scenario.data.insert("data.aws_availability_zones.z".into(), r#"{"names": "eu-west-1a"}"#.into());
    check(&scenario, &["plan: Invalid stand-in value"]);
}

#[test]
fn a_name_that_the_api_resolves_never_settles() {
    let service = |definition| {
        format!("resource \"aws_ecs_service\" \"s\" {{\nname = \"s\"\ntask_definition = {definition:?}\n}}")
    };
    check(&scenario(&[&service("web")]), &["replan: update aws_ecs_service.s task_definition"]);
    check(&scenario(&[&service("web:3")]), &[]);

    let nodes = |version| {
        format!(
            r#"resource "aws_eks_node_group" "n" {{
                cluster_name  = "c"
                node_role_arn = "arn:aws:iam::123456789012:role/r"
                subnet_ids    = ["subnet-1"]
                scaling_config {{
                    desired_size = 1
                    max_size     = 1
                    min_size     = 1
                }}
                launch_template {{
                    name    = "nodes"
                    version = "{version}"
                }}
            }}"#
        )
    };
    check(&scenario(&[&nodes("$Latest")]), &["replan: update aws_eks_node_group.n launch_template"]);
    check(&scenario(&[&nodes("2")]), &[]);
}
