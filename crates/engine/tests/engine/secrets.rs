//! A sensitive variable is led to every place that might repeat it, and every question is asked about the run.

use std::fmt::Write;

use planscope_scenario::report::{Assist, Cursor, GraphQuery, Reach, Request, Response};
use planscope_scenario::{Scenario, ShareRequest};

use crate::{ask, run, scenario};

/// `SECRET` differs between the two revisions.
const START: &str = r#"
variable "s" {
  sensitive = true
  default   = "SECRET"
}
resource "terraform_data" "copy" {
  input = var.s
}
"#;

fn two_steps(text: &str) -> Scenario {
    let [first, second] = ["zqxv-one", "zqxv-two"].map(|secret| START.replace("SECRET", secret) + text);
    scenario(&[&first, &second])
}

/// All that the page could show, but for Terraform's own text and the edited files of a fix.
fn everything_shown(scenario: &Scenario) -> String {
    let (mut session, mut report) = run(scenario.clone());
    let mut questions = vec![];
    for (step, shown) in report.steps.iter_mut().enumerate() {
        shown.text.clear();
        questions.push(Request::Graph(GraphQuery { step, ..GraphQuery::default() }));
        questions.extend(shown.sets.iter().map(|link| Request::Trace(link.set.clone())));
        for address in shown.changes.iter().map(|change| change.address.clone()) {
            for expression in [address.clone(), format!("upper(jsonencode({address}))")] {
                questions.push(Request::Assist(Assist::Evaluate { step, scope: String::new(), expression }));
            }
            questions
                .extend([Request::Remote { step, address: address.clone() }, Request::Why { step, address }]);
        }
    }
    for (finding, found) in report.findings.iter().enumerate() {
        questions.extend((0..found.remedies).map(|remedy| Request::Assist(Assist::Fix { finding, remedy })));
    }
    for (revision, text) in scenario.revisions.iter().map(|revision| &revision.files["main.tf"]).enumerate() {
        let word_ends = text.match_indices([' ', '.', '\n']).map(|(offset, _)| offset.saturating_sub(1));
        let cursor = |offset| Cursor { revision, file: "main.tf".into(), text: text.clone(), offset };
        questions.extend(word_ends.map(cursor).map(Request::Hover));
    }
    questions.push(Request::Share(Box::new(ShareRequest {
        scenario: scenario.clone(),
        ..ShareRequest::default()
    })));

    let mut shown = format!("{report:?}");
    for question in &questions {
        let mut answer = ask(&mut session, question);
        if let Response::Assistance(assistance) = &mut answer
            && let planscope_scenario::report::Assistance::Fix(Some(fix)) = &mut **assistance
        {
            fix.scenario = Scenario::default();
        }
        write!(shown, "\n{answer:?}").unwrap();
    }
    shown
}

#[track_caller]
fn assert_hidden(shown: &str) {
    let shown = shown.to_lowercase();
    let leak = shown.find("zqxv").map(|at| &shown[shown.floor_char_boundary(at.saturating_sub(400))..at + 8]);
    assert_eq!(leak, None);
    assert!(shown.contains("(sensitive value)"));
}

#[test]
fn a_copy_without_its_mark_stays_hidden_in_other_resources_locals_and_outputs() {
    assert_hidden(&everything_shown(&two_steps(
        r#"resource "terraform_data" "next" {
  triggers_replace = terraform_data.copy.output
  input            = { (terraform_data.copy.output) = 1 }
}
locals {
  url = "https://${terraform_data.copy.output}/"
}
output "url" {
  value = local.url
}
"#,
    )));
}

#[test]
fn ids_sets_and_hashed_strings_that_hold_it_stay_hidden() {
    assert_hidden(&everything_shown(&two_steps(
        r#"resource "aws_iam_user" "named" {
  name = var.s
  tags = { a = var.s }
}
resource "aws_security_group" "a" {
  ingress {
    from_port   = 1
    to_port     = 1
    protocol    = "tcp"
    description = terraform_data.copy.output
  }
}
"#,
    )));
}

#[test]
fn a_finding_and_its_fixes_do_not_repeat_it() {
    let scenario = two_steps(
        r#"resource "terraform_data" "kept" {
  triggers_replace = terraform_data.copy.output
  lifecycle {
    prevent_destroy = true
  }
}
"#,
    );
    assert!(run(scenario.clone()).1.findings[0].remedies > 0);
    assert_hidden(&everything_shown(&scenario));
}

#[test]
fn a_providers_error_quotes_it_only_in_terraforms_own_text() {
    let scenario = two_steps("resource \"aws_vpc\" \"a\" {\n  cidr_block = var.s\n}\n");
    let (mut session, report) = run(scenario.clone());
    assert!(report.steps[1].text.contains("zqxv-one"));
    assert_hidden(&everything_shown(&scenario));

    let compare = Request::Compare(scenario, Reach::AtHand);
    let mut answers = std::iter::repeat_with(|| ask(&mut session, &compare));
    let timeline =
        answers.find(|answer| !matches!(answer, Response::Timeline(so_far) if !so_far.is_complete));
    assert_hidden(&format!("{timeline:?}"));
}
