use planscope_scenario::Version;
use serde_json::json;

use crate::support::{check, output, scenario};

fn tagged(default_tags: &str, tags: &str) -> String {
    format!(
        r#"
        provider "aws" {{
          region = "eu-west-1"
          default_tags {{ tags = {default_tags} }}
        }}
        resource "terraform_data" "late" {{ input = "x" }}
        resource "aws_sns_topic" "t" {{ tags = {tags} }}
        output "it" {{ value = [aws_sns_topic.t.tags_all, split(":", aws_sns_topic.t.arn)[3]] }}"#
    )
}

#[test]
fn default_tags_and_the_region_reach_each_resource() {
    let text = tagged(r#"{ a = "1", b = "1" }"#, r#"{ b = "2", c = terraform_data.late.output }"#);
    assert_eq!(output(&scenario(&[&text])), json!([{ "a": "1", "b": "2", "c": "x" }, "eu-west-1"]));
    let [before, after] = [r#"{ a = "1" }"#, r#"{ a = "2" }"#].map(|defaults| tagged(defaults, "{}"));
    check(&scenario(&[&before, &after]), &["edit-plan: update aws_sns_topic.t tags_all"]);
}

#[test]
fn version_4_cannot_tell_own_tags_from_default_ones() {
    let on_4 = |tags| {
        let mut scenario = scenario(&[&tagged(r#"{ a = "1" }"#, tags)]);
        scenario.revisions[0].providers.insert("aws".into(), Version::new(4, 57, 1));
        scenario
    };
    check(&on_4(r#"{ a = "1", b = "2" }"#), &["replan: update aws_sns_topic.t tags"]);
    check(&on_4("{ b = terraform_data.late.output }"), &["apply: Provider produced inconsistent final plan"]);
}

#[test]
fn a_policy_changes_only_when_its_meaning_does() {
    let policy = |statement: &str| {
        format!(r#"resource "aws_iam_policy" "p" {{ policy = jsonencode({{ Statement = {statement} }}) }}"#)
    };
    let first =
        policy(r#"[{ Effect = "Allow", Action = ["a:B", "a:A"], Principal = { AWS = ["111122223333"] } }]"#);
    let same = policy(
        r#"{ Effect = "Allow", Action = ["a:A", "a:B"], Principal = { AWS = "arn:aws:iam::111122223333:root" } }"#,
    );
    let other = policy(r#"{ Effect = "Allow", Action = "a:A" }"#);
    check(&scenario(&[&first, &same, &other]), &["edit2-plan: update aws_iam_policy.p policy"]);
}

#[test]
fn policy_documents_merge_by_sid() {
    let text = r#"
        data "aws_iam_policy_document" "d" {
          source_policy_documents = [jsonencode({ Statement = [{ Sid = "A", Action = "old" }, { Action = ["<"] }] })]
          statement {
            sid       = "A"
            actions   = ["a", "b"]
            resources = ["&{x}"]
            principals {
              type        = "*"
              identifiers = ["*"]
            }
          }
        }
        output "it" { value = data.aws_iam_policy_document.d.minified_json }"#;
    let expected = r#"{"Version":"2012-10-17","Statement":[{"Sid":"A","Effect":"Allow","Action":["b","a"],"Resource":"${x}","Principal":"*"},{"Action":["\u003c"]}]}"#;
    assert_eq!(output(&scenario(&[text])), expected);
    let twice =
        "data \"aws_iam_policy_document\" \"d\" {\n statement { sid = \"A\" }\n statement { sid = \"A\" }\n}";
    let error =
        "plan: writing IAM Policy Document: duplicate Sid (A). Remove the Sid or ensure the Sid is unique.";
    check(&scenario(&[twice]), &[error]);
}

#[test]
fn container_definitions_ignore_what_ecs_fills_in() {
    let task = |container: &str| {
        format!(
            r#"resource "aws_ecs_task_definition" "t" {{
              family                = "t"
              network_mode          = "awsvpc"
              container_definitions = jsonencode([{{ name = "a", {container} }}])
              lifecycle {{ create_before_destroy = true }}
            }}"#
        )
    };
    let texts = [
        "portMappings = [{ containerPort = 80 }]",
        r#"essential = true, environment = [], portMappings = [{ containerPort = 80, hostPort = 80, protocol = "tcp" }]"#,
        "portMappings = [{ containerPort = 81 }]",
    ]
    .map(task);
    let expected = ["edit2-plan: create-delete aws_ecs_task_definition.t .container_definitions"];
    check(&scenario(&[&texts[0], &texts[1], &texts[2]]), &expected);
}

#[test]
fn some_changes_replace_only_in_one_direction() {
    let [shared, dedicated] = ["default", "dedicated"]
        .map(|tenancy| format!("resource \"aws_vpc\" \"v\" {{ instance_tenancy = {tenancy:?} }}"));
    check(
        &scenario(&[&dedicated, &shared, &dedicated]),
        &[
            "edit-plan: update aws_vpc.v instance_tenancy",
            "edit2-plan: delete-create aws_vpc.v .instance_tenancy",
        ],
    );
}

#[test]
fn for_each_can_go_over_a_new_certificates_names() {
    let text = r#"
        resource "aws_acm_certificate" "c" {
          domain_name               = "example.com"
          subject_alternative_names = ["www.example.com"]
          validation_method         = "DNS"
        }
        resource "terraform_data" "record" {
          for_each = { for option in aws_acm_certificate.c.domain_validation_options : option.domain_name => option }
          input    = each.value.resource_record_type
        }
        output "it" { value = { for name, record in terraform_data.record : name => record.output } }"#;
    assert_eq!(output(&scenario(&[text])), json!({ "example.com": "CNAME", "www.example.com": "CNAME" }));
    check(&scenario(&[text]), &[]);
}
