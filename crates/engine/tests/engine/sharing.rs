use planscope_scenario::report::StepKind;
use planscope_scenario::{Outcome, SecretKind, ShareRequest, Shared};

use super::*;

const FAILING: &str = r#"variable "master" {
  sensitive = true
  default   = "correct horse"
}

locals {
  logins = { app = { word = "through each.value" } }
}

# Nothing here has to do with the failure.
resource "aws_db_instance" "main" {
  for_each       = local.logins
  instance_class = "db.t3.micro"
  password       = each.value.word
}

resource "aws_ssm_parameter" "key" {
  name  = "/app/key"
  type  = "SecureString"
  value = "by the schema"
}

resource "aws_eip" "office" {
  count = 2
  tags  = { Note = var.master }
}

resource "aws_security_group" "web" {
  description = "The shop"

  dynamic "ingress" {
    for_each = { for ip in aws_eip.office : ip.public_ip => 22 }
    content {
      from_port   = 22
      to_port     = 22
      protocol    = "tcp"
      cidr_blocks = ["${ingress.key}/32"]
      description = "An office"
    }
  }
}
"#;

fn share(scenario: Scenario, keep_secrets: bool) -> Shared {
    let request = ShareRequest {
        scenario,
        base: "https://example.org/#old".into(),
        keep_secrets,
        ..Default::default()
    };
    match ask(&mut Session::default(), &Request::Share(Box::new(request))) {
        Response::Shared(shared) => shared,
        other => panic!("{other:?}"),
    }
}

fn open(text: &str) -> planscope_scenario::Link {
    match Session::default().handle(Request::OpenLink(text.into())) {
        Response::Link(link) => *link,
        other => panic!("{other:?}"),
    }
}

fn minimise(scenario: &Scenario) -> Scenario {
    let mut session = Session::default();
    loop {
        match ask(&mut session, &Request::Minimise(scenario.clone())) {
            Response::Minimising(progress) if let Some(smallest) = progress.smallest.clone() => {
                return smallest;
            }
            Response::Minimising(_) => {}
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn a_link_keeps_the_failure_and_the_versions_but_no_secret() {
    let shared = share(scenario(&[FAILING]), false);
    let link = open(&shared.link);
    assert_eq!(link, open(&shared.file));
    assert_eq!((shared.difference.as_deref(), shared.has_failure), (None, true));
    assert_eq!(link.outcome, Outcome::of(&run(scenario(&[FAILING])).1));
    assert!(link.scenario.revisions[0].providers.contains_key("aws"));
    assert!(shared.link.starts_with("https://example.org/#1.") && shared.link.len() < 2000);
    assert!(shared.bug_report.contains("Provider produced inconsistent final plan"));

    let Response::Files(files) = ask(&mut Session::default(), &Request::Runnable(shared.file.clone())) else {
        panic!()
    };
    assert!(files.contains_key("run.sh") && files.contains_key("step-1/main.tf"));
    let runnable = files.values().map(|bytes| String::from_utf8_lossy(bytes)).collect::<String>();
    let everything = format!("{link:?} {shared:?} {runnable}");
    for secret in ["correct horse", "through each.value", "by the schema"] {
        assert!(!everything.contains(secret), "{secret}");
        assert!(share(scenario(&[FAILING]), true).file.contains(secret));
    }
    assert_eq!(shared.replaced.iter().map(|each| each.kind).collect::<Vec<_>>(), [SecretKind::Sensitive; 3]);
}

#[test]
fn a_syntax_error_lets_no_secret_through() {
    let shared = share(scenario(&[&FAILING.replace("count = 2", "count = = 2 }")]), false);
    assert!(!shared.file.contains("correct horse") && !shared.file.contains("by the schema"));
}

#[test]
fn says_when_the_failure_needs_the_secret() {
    let text = "variable \"v\" {\n sensitive = true\n default = \"short\"\n validation {\n \
                condition = length(var.v) > 8\n error_message = \"Longer.\"\n }\n}";
    let difference = share(scenario(&[text]), false).difference.unwrap();
    assert!(difference.contains("failed with “Invalid value for variable”"), "{difference}");
}

#[test]
fn minimising_leaves_only_what_the_failure_needs() {
    let mut large = scenario(&["", FAILING]);
    large.revisions[1].files.insert("notes.txt".into(), "unused".into());
    large.revisions[1].variables.insert("master".into(), "other".into());
    let smallest = minimise(&large);
    let [revision] = &smallest.revisions[..] else { panic!("{smallest:?}") };
    assert!(revision.variables.is_empty() && revision.files.len() == 1);
    insta::assert_snapshot!(revision.files["main.tf"]);
}

#[test]
fn minimising_takes_the_same_lines_from_every_step_and_keeps_the_same_error() {
    let step = |name: &str| {
        format!(
            "locals {{\n  unused = 1\n}}\n\nresource \"terraform_data\" \"kept\" {{\n  input = [1, 2, 3]\n  \
             triggers_replace = \"{name}\"\n  lifecycle {{\n    prevent_destroy = true\n  }}\n}}\n"
        )
    };
    let smallest = minimise(&scenario(&[&step("a"), &step("b")]));
    assert!(smallest.revisions.iter().all(|each| !each.files["main.tf"].contains("input")));
    let (_, report) = run(smallest);
    let last = report.steps.last().unwrap();
    assert_eq!((last.revision, last.kind), (1, StepKind::Plan));
    assert_eq!(last.diagnostics[0].summary, "Instance cannot be destroyed");
}

#[test]
fn a_paste_travels_without_its_sensitive_values_even_when_secrets_are_kept() {
    let plan = r#"{"format_version":"1.2","resource_changes":[{"address":"a_b.c","change":{"actions":["update"],
        "before":{"pin":"old horse","size":1},"after":{"pin":"new horse","size":2},"after_sensitive":{"pin":true}}}]}"#;
    for keep_secrets in [false, true] {
        let shared = share(Scenario { paste: Some(plan.into()), ..scenario(&[""]) }, keep_secrets);
        let paste = open(&shared.link).scenario.paste.unwrap();
        assert!(paste.contains("a_b.c") && paste.contains("\"size\":2"), "{paste}");
        assert!(!format!("{paste} {shared:?}").contains("horse"));
    }
}
