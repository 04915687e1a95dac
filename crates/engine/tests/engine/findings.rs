use std::fmt::Write;

use insta::assert_snapshot;
use planscope_scenario::report::{Report, Status};
use planscope_scenario::{Range, Returned, Scenario, Switch};

use crate::configurations::{DYNAMIC_OVER_UNKNOWN, colliding, deferred_read, edited_header, tweaked};
use crate::{run, scenario};

pub fn printed(report: &Report) -> String {
    let place = |range: Option<&Range>| {
        range.map(|range| format!(" [{}:{}]", range.filename, range.start.line)).unwrap_or_default()
    };
    let mut text = String::new();
    for finding in &report.findings {
        let (step, at) = (&report.steps[finding.step].name, place(finding.range.as_ref()));
        writeln!(text, "{:?} in {step}, {}{at}\n{}", finding.level, finding.address, finding.title).unwrap();
        for (label, links) in [("why", &finding.why), ("chain", &finding.chain)] {
            for link in links {
                writeln!(text, "  {label}: {}{}", link.label, place(link.range.as_ref())).unwrap();
            }
        }
        for advice in &finding.advice {
            writeln!(text, "  do: {advice}").unwrap();
        }
        finding.set.iter().for_each(|set| writeln!(text, "  set: {}", set.path).unwrap());
    }
    text
}

fn findings(scenario: Scenario) -> String {
    let (_, report) = run(scenario);
    assert!(!report.findings.is_empty(), "no finding after:\n{}", report.steps.last().unwrap().text);
    printed(&report)
}

#[test]
fn a_dynamic_block_over_an_unknown_grows_its_set() {
    assert_snapshot!(findings(scenario(&[DYNAMIC_OVER_UNKNOWN])));
}

#[test]
fn an_unknown_that_turns_out_unchanged_breaks_another_element() {
    assert_snapshot!(findings(deferred_read()));
}

#[test]
fn untouched_elements_are_removed_and_added() {
    assert_snapshot!(findings(edited_header()));
}

#[test]
fn elements_merge() {
    assert_snapshot!(findings(colliding()));
}

#[test]
fn a_diff_returns_because_of_the_api() {
    let text = r#"
resource "aws_vpc_dhcp_options" "main" {
  count       = 2
  domain_name = "Example.com"
  ntp_servers = ["10.0.0.2", "10.0.0.1"]
}
"#;
    let returned = |path, how| findings(tweaked(text, "aws_vpc_dhcp_options", path, Switch::Returned(how)));
    let all = [
        returned("ntp_servers", Returned::Sorted),
        returned("domain_name", Returned::Lowercase),
        returned("domain_name", Returned::Nothing),
    ];
    assert_snapshot!(all.join("\n"));
}

#[test]
fn a_diff_returns_because_of_a_function_and_only_its_start_is_blamed() {
    let text = r#"
resource "terraform_data" "stamp" {
  triggers_replace = timestamp()
}
resource "terraform_data" "follower" {
  input = terraform_data.stamp.id
}
"#;
    assert_snapshot!(findings(scenario(&[text])));
}

#[test]
fn instances_depend_on_an_unknown() {
    let text = r#"
resource "terraform_data" "first" {}
resource "terraform_data" "counted" {
  count = terraform_data.first.id == "" ? 0 : 1
}
resource "terraform_data" "keyed" {
  for_each = toset([terraform_data.first.id, "other"])
}
"#;
    assert_snapshot!(findings(scenario(&[text])));
}

#[test]
fn clean_configurations_get_none() {
    let known_keys = DYNAMIC_OVER_UNKNOWN
        .replace("\"${eip.public_ip}/32\" => 9000 + index", "9000 + index => \"${eip.public_ip}/32\"")
        .replace("= egress.value", "= egress.key")
        .replace("[egress.key]", "[egress.value]");
    let respelt = r#"
resource "aws_iam_role" "main" {
  assume_role_policy = "{ \"Version\": \"2012-10-17\",  \"Statement\": [] }"
}
resource "aws_security_group" "main" {
  ingress {
    from_port = 22
    to_port   = 22
    protocol  = "6"
    self      = true
  }
}
"#;
    for text in [&known_keys, respelt] {
        let (_, report) = run(scenario(&[text]));
        assert_eq!(
            report.steps.last().unwrap().status,
            Status::Empty,
            "{}",
            report.steps.last().unwrap().text
        );
        assert_eq!(report.findings, []);
    }
}

#[test]
fn surprises_of_the_language_are_found_wherever_they_reach_a_provider() {
    let text = r#"
variable "alerts" {
  type    = object({ emails = optional(set(string)), tiers = optional(map(object({ delay = optional(number, 0) }))) })
  default = {}
}
variable "retries" {
  type    = number
  default = 0
}
locals {
  redrive = var.retries >= 0 ? { maxReceiveCount = 3, deadLetterTargetArn = "arn:aws:sqs:us-east-1:123456789012:dead" } : {}
  shards  = { for index in range(11) : "shard${index}" => index }
}
resource "aws_sqs_queue" "jobs" {
  count          = var.retries == "0" ? 0 : 1
  redrive_policy = jsonencode(local.redrive)
  tags           = { share = 1 - 0.95, order = join(",", keys(local.shards)) }
}
"#;
    let mut misspelt = scenario(&[text]);
    misspelt.revisions[0]
        .files
        .insert("terraform.tfvars".into(), "alerts = { tiers = { gold = { dealy = 5 } } }\n".into());
    let null_loop = format!(
        "{text}resource \"aws_sns_topic\" \"each\" {{\n  for_each = lookup(var.alerts, \"emails\", [])\n}}\n"
    );
    let null_loop = findings(scenario(&[&null_loop])).lines().take(4).collect::<Vec<_>>().join("\n");
    assert_snapshot!(findings(misspelt) + &null_loop);
}

#[test]
fn replacements_that_were_not_meant() {
    let text = r#"
resource "aws_sns_topic" "alerts" {
  name         = "alerts"
  display_name = "one"
}
data "aws_caller_identity" "me" {
  depends_on = [aws_sns_topic.alerts]
}
resource "aws_cloudwatch_log_group" "account" {
  name = "account-${data.aws_caller_identity.me.account_id}"
}
resource "aws_sqs_queue" "jobs" {
  name          = "jobs-one"
  delay_seconds = length("one")
  lifecycle {
    ignore_changes = [delay_seconds]
  }
}
resource "aws_ssm_parameter" "queue" {
  name  = "queue"
  type  = "String"
  value = aws_sqs_queue.jobs.url
  lifecycle {
    create_before_destroy = true
    replace_triggered_by  = [aws_sns_topic.alerts]
  }
}
"#;
    assert_snapshot!(findings(scenario(&[text, &text.replace("one", "three")])));
}

#[test]
fn conversions_that_do_no_harm_get_none() {
    let text = r#"
variable "flag" {
  type    = any
  default = true
}
module "inner" {
  source = "./inner"
  vpc    = { id = "vpc-1", owner = "someone" }
}
locals {
  settings = var.flag == true || var.flag == "true" ? { name = "jobs", delay = 5 } : {}
}
resource "aws_sqs_queue" "jobs" {
  name          = local.settings.name
  delay_seconds = local.settings.delay + floor(1 - 0.9)
  tags          = { third = 1 / 3, keys = join(",", keys({ a1 = 1, a2 = 2 })) }
}
"#;
    let inner = "variable \"vpc\" {\n  type = object({ id = string, cidr = optional(string) })\n}\n";
    let (_, report) = run(Scenario::from_files([("main.tf", text), ("inner/main.tf", inner)]));
    assert_eq!((report.steps.last().unwrap().status, printed(&report)), (Status::Empty, String::new()));
}
