use std::fmt::Write;

use insta::assert_snapshot;
use planscope_engine::Session;
use planscope_scenario::report::{Assist, Assistance, Fix, Report, Status};
use planscope_scenario::{Returned, Revision, Scenario, Switch};

use crate::configurations::{DYNAMIC_OVER_UNKNOWN, deferred_read, tweaked};
use crate::findings::printed;
use crate::{assist, run, scenario};

/// Of the top finding.
fn fixes(session: &mut Session, report: &Report) -> Vec<Fix> {
    let remedies = 0..report.findings.first().map_or(0, |finding| finding.remedies);
    let fix = |remedy| match assist(session, Assist::Fix { finding: 0, remedy }) {
        Assistance::Fix(fix) => fix,
        other => panic!("{other:?}"),
    };
    remedies.filter_map(fix).collect()
}

pub fn printed_fixes(session: &mut Session, report: &Report) -> String {
    let mut text = String::new();
    for fix in fixes(session, report) {
        writeln!(text, "Fix: {}\n  {}", fix.title, fix.outcome).unwrap();
        for patch in &fix.patches {
            writeln!(text, "  {}:{}", patch.file, patch.line).unwrap();
            for (sign, line) in
                patch.removed.iter().map(|line| ('-', line)).chain(patch.added.iter().map(|line| ('+', line)))
            {
                writeln!(text, "{}", format!("  {sign} {line}").trim_end()).unwrap();
            }
        }
    }
    text
}

/// The findings and fixes, after checking that the first fix leaves nothing to find.
fn fixed(scenario: Scenario) -> String {
    let (mut session, report) = run(scenario);
    let best = fixes(&mut session, &report).into_iter().next();
    let (_, after) = run(best
        .unwrap_or_else(|| panic!("no fix for:\n{}\n{}", printed(&report), report.steps.last().unwrap().text))
        .scenario);
    assert_eq!((printed(&after), after.steps.last().unwrap().status), (String::new(), Status::Empty));
    printed(&report) + &printed_fixes(&mut session, &report)
}

#[test]
fn unknown_keys_move_into_the_values() {
    let written_out = r#"
resource "aws_eip" "nat" {}
resource "aws_network_acl" "edge" {
  vpc_id = "vpc-1"
  dynamic "ingress" {
    for_each = { "${aws_eip.nat.public_ip}/32" = 100, "10.0.0.0/8" = 200 }
    iterator = rule
    content {
      rule_no    = rule.value
      cidr_block = rule.key
      action     = "allow"
      protocol   = "tcp"
      from_port  = 443
      to_port    = 443
    }
  }
}
"#;
    let instances = r#"
resource "aws_sqs_queue" "jobs" {
  count = 2
}
resource "aws_ssm_parameter" "queue" {
  for_each = { for queue in aws_sqs_queue.jobs : queue.name => queue.url }
  name     = "/queues/${each.key}"
  type     = "String"
  value    = each.value
}
"#;
    assert_snapshot!(
        [DYNAMIC_OVER_UNKNOWN, written_out, instances].map(|text| fixed(scenario(&[text]))).join("\n")
    );
}

#[test]
fn a_depends_on_is_dropped() {
    assert_snapshot!(fixed(deferred_read()));
}

#[test]
fn a_counted_list_of_objects_gets_keys_and_its_readers_keep_their_order() {
    let text = r#"
locals {
  users = [{ name = "zoe", team = "a" }, { name = "max", team = "a" }, { name = "ana", team = "b" }]
}
resource "aws_sqs_queue" "inbox" {
  count = length(local.users)
  name  = local.users[count.index].name
  tags  = { team = element(local.users, count.index).team }
}
output "names" {
  value = aws_sqs_queue.inbox[*].name
}
"#;
    assert_snapshot!(fixed(scenario(&[text, &text.replace("{ name = \"zoe\", team = \"a\" }, ", "")])));
}

#[test]
fn a_counted_module_gets_keys() {
    let revision = |names: &str| {
        let main = format!(
            "locals {{\n  names = [{names}]\n}}\nmodule \"topic\" {{\n  source = \"./topic\"\n  count  = length(local.names)\n  name   = local.names[count.index]\n}}\n"
        );
        let module = "variable \"name\" {}\nresource \"aws_sns_topic\" \"this\" {\n  name = var.name\n}\n";
        Revision::from_files([("main.tf", main.as_str()), ("topic/main.tf", module)])
    };
    assert_snapshot!(fixed(Scenario {
        revisions: vec![revision(r#""b", "c""#), revision(r#""a", "b", "c""#)],
        ..Scenario::default()
    }));
}

#[test]
fn renamed_resources_are_moved_and_line_breaks_are_kept() {
    let text = "resource \"aws_vpc\" \"old\" {\r\n  cidr_block = \"10.0.0.0/16\"\r\n}\r\nresource \"aws_subnet\" \"old\" {\r\n  vpc_id = aws_vpc.old.id\r\n  cidr_block = \"10.0.1.0/24\"\r\n}\r\n";
    let renamed = scenario(&[text, &text.replace("old", "new")]);
    let (mut session, report) = run(renamed.clone());
    let changed = &fixes(&mut session, &report)[0].scenario.revisions[1].files["main.tf"];
    assert_eq!(changed.matches('\n').count(), changed.matches("\r\n").count());
    assert_snapshot!(fixed(renamed));
}

#[test]
fn a_diff_that_returns_is_written_as_the_api_has_it_or_ignored() {
    let text = "resource \"aws_vpc_dhcp_options\" \"main\" {\n  ntp_servers = [\"10.0.0.2\", \"10.0.0.1\"]\n  lifecycle {\n    ignore_changes = [tags]\n  }\n}\n";
    assert_snapshot!(fixed(tweaked(
        text,
        "aws_vpc_dhcp_options",
        "ntp_servers",
        Switch::Returned(Returned::Sorted)
    )));
}

#[test]
fn a_protected_object_says_what_would_destroy_it() {
    let text = r#"
variable "suffix" {
  default = "one"
}
locals {
  name = "ledger-${var.suffix}"
}
resource "aws_sqs_queue" "ledger" {
  name = local.name
  lifecycle {
    prevent_destroy = true
  }
}
"#;
    assert_snapshot!(fixed(scenario(&[text, &text.replace("one", "two")])));
}

#[test]
fn values_become_blocks() {
    let text = r#"
locals {
  expiry = [{ attribute_name = "expires", enabled = true }]
}
resource "aws_dynamodb_table" "sessions" {
  name         = "sessions"
  hash_key     = "id"
  billing_mode = "PAY_PER_REQUEST"
  ttl          = local.expiry
  attribute {
    name = "id"
    type = "S"
  }
}
"#;
    let computed = text.replace("= local.expiry", "= concat(local.expiry, [])");
    assert_snapshot!([text, &computed].map(|text| fixed(scenario(&[text]))).join("\n"));
}

#[test]
fn a_remedy_that_would_destroy_something_is_not_offered() {
    // With the comparison put right, the queue that exists would be switched off.
    let text = "variable \"names\" {\n  type    = list(string)\n  default = [\"a\"]\n}\nresource \"aws_sqs_queue\" \"any\" {\n  count = var.names == [] ? 0 : 1\n}\n";
    let emptied = text.replace("[\"a\"]", "[]");
    let (mut session, report) = run(scenario(&[text, &emptied]));
    assert_eq!((report.findings[0].remedies, fixes(&mut session, &report)), (1, vec![]));
    let (mut session, report) = run(scenario(&[&emptied]));
    assert_eq!(fixes(&mut session, &report).len(), 1);
}

#[test]
fn a_remedy_that_leaves_the_problem_is_not_offered() {
    let text = "resource \"terraform_data\" \"a\" {}\nresource \"terraform_data\" \"b\" {\n  for_each = toset(split(\"-\", terraform_data.a.id))\n}\n";
    let (mut session, report) = run(scenario(&[text]));
    let titles: Vec<_> = fixes(&mut session, &report).into_iter().map(|fix| fix.title).collect();
    assert_eq!(
        (report.findings[0].remedies, titles),
        (2, vec!["Apply with `-target=terraform_data.a` first".to_owned()])
    );
}
