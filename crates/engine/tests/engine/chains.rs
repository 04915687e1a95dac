//! Cause chains, and the console.

use std::fmt::Write;

use insta::assert_snapshot;
use planscope_engine::Session;
use planscope_scenario::report::{Assist, Assistance, Chain, Evaluated, Request, Response};
use planscope_scenario::{Revision, Scenario};

use crate::{ask, assist, run, scenario};

fn printed(chains: &[Chain]) -> String {
    let mut text = String::new();
    for chain in chains {
        writeln!(text, "{}", chain.question).unwrap();
        for link in &chain.links {
            let place =
                link.range.as_ref().map(|range| format!(" [{}:{}]", range.filename, range.start.line));
            writeln!(text, "  {}{}", link.label, place.unwrap_or_default()).unwrap();
        }
    }
    text
}

fn why(session: &mut Session, step: usize, address: &str) -> String {
    let Response::Chains(chains) = ask(session, &Request::Why { step, address: address.into() }) else {
        panic!()
    };
    format!("# {address}\n{}", printed(&chains))
}

fn evaluate(session: &mut Session, step: usize, scope: &str, expression: &str) -> Evaluated {
    match assist(session, Assist::Evaluate { step, scope: scope.into(), expression: expression.into() }) {
        Assistance::Evaluated(evaluated) => evaluated,
        other => panic!("{other:?}"),
    }
}

fn layered() -> Scenario {
    let main = r#"
locals {
  range = "10.1.0.0/16"
}
module "network" {
  source   = "./network"
  for_each = { east = local.range }
  range    = each.value
}
data "aws_vpc" "chosen" {
  id = module.network["east"].id
}
resource "aws_security_group" "web" {
  for_each    = { a = upper(module.network["east"].id) }
  description = "in ${each.value}"
  tags        = { owner = data.aws_vpc.chosen.owner_id, built = timestamp() }
}
output "description" {
  value = aws_security_group.web["a"].description
}
"#;
    let module = "variable \"range\" {}\nresource \"aws_vpc\" \"this\" {\n  cidr_block = var.range\n}\noutput \"id\" {\n  value = aws_vpc.this.id\n}\n";
    let revision = |main: &str| {
        Revision::from_files([("main.tf", main), ("network/main.tf", module), ("motd.txt", "hello")])
    };
    Scenario {
        revisions: vec![revision(main), revision(&main.replace("10.1.", "10.2."))],
        ..Scenario::default()
    }
}

#[test]
fn chains_lead_through_modules_locals_and_resources() {
    let (mut session, _) = run(layered());
    let questions = [
        (1, "output.description"),
        (3, "aws_security_group.web[\"a\"]"),
        (5, "aws_security_group.web[\"a\"]"),
        (5, "data.aws_vpc.chosen"),
    ];
    assert_snapshot!(questions.map(|(step, address)| why(&mut session, step, address)).join("\n"));
}

#[test]
fn a_cycle_through_a_module_is_found() {
    let main = "module \"app\" {\n  source     = \"./app\"\n  depends_on = [terraform_data.gate]\n}\nlocals {\n  id = module.app.id\n}\nresource \"terraform_data\" \"gate\" {\n  input = local.id\n}\n";
    let module =
        "resource \"terraform_data\" \"this\" {}\noutput \"id\" {\n  value = terraform_data.this.id\n}\n";
    let (mut session, _) = run(Scenario::from_files([("main.tf", main), ("app/main.tf", module)]));
    assert_snapshot!(why(&mut session, 0, "terraform_data.gate"));
}

#[test]
fn the_console_evaluates_in_the_chosen_step_and_scope() {
    let (mut session, _) = run(layered());
    let planned = evaluate(&mut session, 1, "", "\"${module.network[\"east\"].id}!\"");
    assert_eq!((&*planned.text, &*planned.type_name), ("(known after apply)", "string"));
    assert!(printed(&[planned.chain.unwrap()]).contains("does not exist yet. [network/main.tf:2]"));
    let applied = evaluate(&mut session, 2, "module.network[\"east\"]", "aws_vpc.this.id");
    assert!(applied.text.starts_with("\"vpc-") && applied.invented, "{applied:?}");
    assert_eq!(evaluate(&mut session, 1, "aws_security_group.web[\"a\"]", "each.key").text, "\"a\"");
    assert_eq!(evaluate(&mut session, 1, "", "file(\"motd.txt\")").text, "\"hello\"");
    assert_eq!(evaluate(&mut session, 1, "", "uuid()").text, "(known after apply)");
    for (scope, expression, headline) in [
        ("", "local.nope", "Reference to undeclared local value"),
        ("", "1 +", "Missing expression"),
        ("module.gone", "1", "Nothing to evaluate in"),
    ] {
        assert_eq!(evaluate(&mut session, 1, scope, expression).error.as_deref(), Some(headline));
    }
}

#[test]
fn no_secret_shows_in_the_console_or_a_chain() {
    let text = r#"
variable "token" {
  default   = "hunter2"
  sensitive = true
}
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  tags       = { token = var.token }
}
resource "aws_sqs_queue" "named" {
  name = var.token
}
"#;
    let (mut session, report) = run(scenario(&[text, &text.replace("hunter2", "hunter3")]));
    let mut seen = format!("{:?}", report.findings)
        + &why(&mut session, 5, "aws_vpc.main")
        + &why(&mut session, 5, "aws_sqs_queue.named");
    for expression in [
        "var.token",
        "nonsensitive(var.token)",
        "[var.token, nonsensitive(\"x${var.token}\")]",
        "tonumber(nonsensitive(var.token))",
        "aws_vpc.main",
        "upper(aws_vpc.main.tags_all.token)",
    ] {
        write!(seen, "{:?}", evaluate(&mut session, 2, "", expression)).unwrap();
    }
    assert!(seen.contains("10.0.0.0/16") && seen.contains("sensitive = true"), "{seen}");
    assert!(!seen.to_lowercase().contains("hunter"), "{seen}");
}
