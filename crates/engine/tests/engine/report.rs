use std::fmt::Write;

use planscope_engine::Session;
use planscope_scenario::Scenario;
use planscope_scenario::report::{
    ChangeAction, ChangeNode, NodeKind, Request, Response, SetStepKind, Shown, Status,
};

use crate::configurations::DYNAMIC_OVER_UNKNOWN;
use crate::traces::{elements, trace};
use crate::{ask, cursor, run, scenario};

/// The nodes that change, with the line of each.
fn print(text: &mut String, nodes: &[ChangeNode], depth: usize) {
    let value = |value: &Shown| match &value.origin {
        _ if value.invented => "(invented)".to_owned(),
        Some(origin) => format!("{} from {}", value.text, origin.label),
        None => value.text.clone(),
    };
    for node in nodes.iter().filter(|node| node.action != ChangeAction::NoOp) {
        let values: Vec<_> = node.before.iter().chain(&node.after).map(value).collect();
        write!(text, "{}{:?} {} {}", "  ".repeat(depth), node.action, node.name, values.join(" -> "))
            .unwrap();
        node.range.iter().for_each(|range| write!(text, " [line {}]", range.start.line).unwrap());
        node.set.iter().for_each(|set| write!(text, " [set {set}]").unwrap());
        text.push_str(if node.forces_replacement { " [forces replacement]\n" } else { "\n" });
        print(text, &node.children, depth + 1);
    }
}

#[test]
fn the_tree_links_changes_to_their_source() {
    let text = r#"
resource "terraform_data" "base" {}
resource "terraform_data" "main" {
  triggers_replace = 1
  input = {
    base   = terraform_data.base.id
    policy = jsonencode({ allow = ["read"] })
    ports  = toset([80, 443])
  }
}
output "id" {
  value = "id-${terraform_data.main.id}"
}
"#;
    let (_, report) = run(scenario(&[text, &text.replace("= 1", "= 2").replace("80", "8080")]));
    let mut printed = String::new();
    for step in report.steps.iter().filter(|step| ["plan", "apply", "edit-plan"].contains(&&*step.name)) {
        let change = step.changes.iter().find(|change| change.address == "terraform_data.main").unwrap();
        writeln!(printed, "{}: {} {}", step.name, change.address, change.headline).unwrap();
        let mut nodes = change.attributes.clone().unwrap();
        nodes.retain(|node| node.name != "output");
        print(&mut printed, &nodes, 1);
        print(&mut printed, &step.outputs, 0);
    }
    insta::assert_snapshot!(printed);
}

#[test]
fn asks_for_packs_before_it_runs() {
    let mut session = Session::default();
    let Response::NeedPacks(packs) = session.handle(Request::Run(scenario(&[DYNAMIC_OVER_UNKNOWN]))) else {
        panic!()
    };
    assert_eq!(packs.iter().map(|pack| &*pack.file).collect::<Vec<_>>(), ["aws-6.46.0.pack"]);
    assert!(matches!(session.handle(Request::AddPack(b"<html>".into())), Response::Failed(_)));
    let report = planscope_engine::run(&scenario(&[DYNAMIC_OVER_UNKNOWN]), &planscope_packs::all()).unwrap();
    let statuses: Vec<_> = report.steps.iter().map(|step| step.status).collect();
    assert_eq!(statuses, [Status::Ok, Status::Changes, Status::Error]);
}

#[test]
fn a_large_plan_gives_its_later_trees_on_request() {
    let (mut session, report) =
        run(scenario(&["resource \"terraform_data\" \"n\" {\n count = 99\n input = count.index\n}"]));
    let last = report.steps[1].changes.last().unwrap();
    assert_eq!(last.attributes, None);
    let request = Request::Change { step: 1, address: last.address.clone() };
    let Response::Change(nodes) = ask(&mut session, &request) else { panic!() };
    assert_eq!(nodes.iter().find(|node| node.name == "input").unwrap().after.as_ref().unwrap().text, "98");
}

#[test]
fn ranges_suit_an_editor() {
    let mut scenario =
        Scenario::from_files([("env/main.tf", "\u{feff}locals {\r\n  a = [\"🙂é\", nope.x]\r\n}\r\n")]);
    scenario.revisions[0].root = "env".into();
    let range = run(scenario).1.steps[0].diagnostics[0].range.clone().unwrap();
    assert_eq!(
        (&*range.filename, range.start.line, range.start.column, range.end.column),
        ("env/main.tf", 2, 15, 21)
    );
}

#[test]
fn a_dropped_schema_travels_in_the_scenario() {
    let json = r#"{"provider_schemas": {"example.com/acme/acme": {"provider": {"block": {}}, "resource_schemas":
        {"acme_box": {"block": {"attributes": {"size": {"type": "number", "required": true}}}}}}}}"#;
    let Response::Schemas(schemas) = Session::default().handle(Request::ReadSchemas(json.into())) else {
        panic!()
    };
    let (_, report) = run(Scenario { schemas, ..scenario(&["resource \"acme_box\" \"a\" {}"]) });
    assert_eq!(report.steps[0].diagnostics[0].summary, "Missing required argument");
    assert!(matches!(Session::default().handle(Request::ReadSchemas(b"{}".into())), Response::Failed(_)));
}

#[test]
fn tells_what_a_switch_would_change() {
    let (mut session, _) = run(scenario(&[DYNAMIC_OVER_UNKNOWN]));
    let request =
        Request::Schema { step: 1, address: "aws_security_group.out".into(), path: "egress".into() };
    let Response::Schema(facts) = ask(&mut session, &request) else { panic!() };
    assert_eq!((facts.kind, facts.computed), (NodeKind::Set, true));
    assert!(
        facts.hashed.contains(&"from_port".into()) && facts.hashed.contains(&"cidr_blocks".into()),
        "{facts:?}"
    );
}

#[test]
fn a_sensitive_value_is_only_in_the_state() {
    let text = r#"
variable "secret" {
  default   = "hunter2"
  sensitive = true
}
resource "aws_security_group" "main" {
  description = "changes"
  ingress {
    from_port   = 1
    to_port     = 1
    protocol    = "tcp"
    description = var.secret
  }
}
resource "aws_ssm_parameter" "token" {
  name  = "token"
  type  = "SecureString"
  value = "hunter2-by-schema"
}
resource "terraform_data" "stamp" {
  triggers_replace = [var.secret, jsonencode({ a = var.secret }), timestamp()]
}
output "secret" {
  value     = { inner = var.secret }
  sensitive = true
}
"#;
    let (mut session, report) = run(scenario(&[text, &text.replace("hunter2", "hunter3")]));
    assert_eq!(report.steps.len(), 8, "{}", report.steps.last().unwrap().text);
    let mut seen = format!("{report:?}");
    for link in report.steps.iter().flat_map(|step| &step.sets) {
        let trace = trace(&mut session, &link.set);
        let codes =
            elements(&trace, SetStepKind::Hashing).map(|element| &element.hash.as_ref().unwrap().code);
        assert_eq!(codes.collect::<Vec<_>>(), [&None]);
        write!(seen, "{trace:?}").unwrap();
    }
    for change in &report.steps[2].changes {
        write!(
            seen,
            "{:?}",
            ask(&mut session, &Request::Remote { step: 2, address: change.address.clone() })
        )
        .unwrap();
    }
    assert_eq!(seen.find("hunter").map(|at| &seen[at.saturating_sub(300)..at + 10]), None);
    assert!(
        matches!(ask(&mut session, &Request::State(2)), Response::State(state) if state.contains("hunter2"))
    );
}

/// Terraform itself prints `tags_all` in the clear.
#[test]
fn a_copy_that_lost_its_mark_is_hidden_too() {
    let marked = r#"
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  tags       = { token = sensitive("hunter2") }
}
locals {
  tags = aws_vpc.main.tags_a¦ll
}
"#;
    let (mut session, _) = run(scenario(&[&cursor(marked).text]));
    let Response::Hover(Some(hover)) = ask(&mut session, &Request::Hover(cursor(marked))) else { panic!() };
    assert_eq!(hover.facts.last().unwrap().text, "(sensitive value)");
    let request = Request::Remote { step: 2, address: "aws_vpc.main".into() };
    let Response::Remote(json) = ask(&mut session, &request) else { panic!() };
    assert!(json.contains("10.0.0.0/16") && !json.contains("hunter2"), "{json}");
}
