use std::fmt::Write;

use insta::assert_snapshot;
use planscope_scenario::Scenario;
use planscope_scenario::report::{Assist, Assistance, Filled, Status};

use crate::{assist, run, scenario};

fn filled(scenario: Scenario, request: Assist) -> Filled {
    match assist(&mut run(scenario).0, request) {
        Assistance::Filled(filled) => filled,
        other => panic!("{other:?}"),
    }
}

/// The notes and the files, after checking that the result plans and has nothing more to fill in.
fn completed(snippet: &str) -> String {
    let Filled { scenario, notes } = filled(scenario(&[snippet]), Assist::FillIn(0));
    let mut text = notes.join("; ") + "\n";
    for (name, content) in scenario.revisions[0].files.iter().filter(|(_, content)| *content != snippet) {
        write!(text, "── {name}\n{}\n", content.trim()).unwrap();
    }
    let (_, report) = run(scenario.clone());
    assert_eq!(
        report.steps.get(1).map(|plan| plan.status),
        Some(Status::Changes),
        "{text}{}",
        report.steps.last().unwrap().text
    );
    assert_eq!(filled(scenario, Assist::FillIn(0)).notes, Vec::<String>::new());
    text
}

#[test]
fn each_kind_of_name_gets_a_stub_of_its_kind_and_type() {
    assert_snapshot!(completed(
        r#"
variable "sizes" {
  type = map(number)
}
locals {
  rules = [for rule in var.rules : rule if rule.enabled]
}
resource "aws_security_group" "app" {
  provider = aws.west
  name     = "${var.project}-${local.stage}"
  vpc_id   = module.network.vpc_id
  tags     = merge(var.tags, { size = var.sizes["large"], owner = data.aws_caller_identity.me.account_id })

  dynamic "ingress" {
    for_each = var.rules
    content {
      from_port       = ingress.value.port
      to_port         = ingress.value.port + 1
      protocol        = ingress.value.protocol
      cidr_blocks     = [cidrsubnet(var.network, 8, 1)]
      security_groups = aws_security_group.peers[*].id
    }
  }
}
resource "aws_route_table_association" "private" {
  subnet_id      = aws_subnet.private[each.key].id
  route_table_id = each.value.table
}
"#
    ));
}

#[test]
fn dots_and_missing_braces_give_way_to_what_is_required() {
    assert_snapshot!(completed(
        r#"
resource "aws_iam_role" "task" {
  assume_role_policy = "..."
  tags               = { ... }
}
resource "aws_cloudfront_distribution" "site" {
  ...
  aliases = ["a.example.com", ...]
  enabled = ...
  origin {
    domain_name = "a.example.com"
    [...]
  }
  default_cache_behavior {
    allowed_methods = concat([["GET"], ["HEAD"]]...)
"#
    ));
}

#[test]
fn a_lone_block_gets_the_resource_that_has_it() {
    let snippets = [
        "  ingress {\n    from_port   = var.port\n    to_port     = var.port\n    cidr_blocks = var.offices\n  }\n",
        "custom_header {\n  name  = \"x-token\"\n  value = random_id.token.hex\n}\n",
    ];
    assert_snapshot!(snippets.map(completed).join("\n"));
}

#[test]
fn optional_lookups_conflicts_and_provisioners_are_allowed_for() {
    assert_snapshot!(completed(
        r#"
resource "aws_network_acl_rule" "inbound" {
  count           = length(var.rules)
  network_acl_id  = one(aws_network_acl.edge[*].id)
  rule_action     = length(var.action) > 0 ? var.action : "deny"
  cidr_block      = lookup(var.rules[count.index], "cidr_block", null)
  ipv6_cidr_block = lookup(var.rules[count.index], "ipv6_cidr_block", null)
  provisioner "local-exec" {
    command = "echo ${local.message}"
  }
}
"#
    ));
}

#[test]
fn files_and_computed_keys_are_made_up_too() {
    assert_snapshot!(completed(
        r#"
locals {
  settings = yamldecode(file("${path.module}/settings/${var.stage}.yaml"))
}
resource "aws_iam_policy" "read" {
  policy = templatefile("read.json.tpl", { bucket = local.settings.bucket })
}
resource "aws_sqs_queue" "zone" {
  for_each      = toset(["east", "west"])
  delay_seconds = var.delays[each.key] * local.settings.factor
}
"#
    ));
}

#[test]
fn every_kind_of_stub_switches_between_known_and_unknown_and_back() {
    let snippet = r#"
output "all" {
  value = {
    "var.a" = var.a, "local.b" = local.b, "module.c" = module.c.id
    "data.aws_region.d" = data.aws_region.d.id, "aws_sns_topic.e" = aws_sns_topic.e[0].arn
  }
}
"#;
    let start = filled(scenario(&[snippet]), Assist::FillIn(0)).scenario;
    let known = |scenario: &Scenario, name: &str| {
        let (mut session, report) = run(scenario.clone());
        assert_ne!(report.steps[1].status, Status::Error, "{}", report.steps[1].text);
        let Assistance::Stubs(stubs) = assist(&mut session, Assist::Stubs(0)) else { panic!() };
        let scope = if scenario.revisions[0].root.is_empty() { "" } else { "module.snippet" };
        let Assistance::Evaluated(value) =
            assist(&mut session, Assist::Evaluate { step: 1, scope: scope.into(), expression: name.into() })
        else {
            panic!()
        };
        let is_known = stubs.iter().find(|stub| stub.name == name).unwrap().is_known;
        assert_eq!(is_known, !value.text.contains("(known after apply)"), "{name} is {value:?}");
        is_known
    };
    for name in ["var.a", "local.b", "module.c", "data.aws_region.d", "aws_sns_topic.e"] {
        let switch = |scenario: &Scenario| {
            filled(scenario.clone(), Assist::SwitchStub { revision: 0, name: name.into() }).scenario
        };
        let switched = switch(&start);
        assert_eq!(
            (known(&start, name), known(&switched, name)),
            (name != "aws_sns_topic.e", name == "aws_sns_topic.e")
        );
        assert_eq!(known(&switch(&switched), name), known(&start, name));
        assert_eq!(
            switch(&switched).revisions[0].files.keys().collect::<Vec<_>>(),
            start.revisions[0].files.keys().collect::<Vec<_>>()
        );
    }
}

#[test]
fn any_start_of_a_snippet_is_answered() {
    let text = "resource \"terraform_data\" \"é\" { input = [var.a[0].b, …, {... }]\r\n  x = <<EOT\n${local.c}...\nEOT\n} }\n...";
    for (end, _) in text.char_indices() {
        let Filled { scenario, notes } = filled(scenario(&[&text[..end]]), Assist::FillIn(0));
        assert_eq!(notes.is_empty(), scenario == crate::scenario(&[&text[..end]]), "{:?}", &text[..end]);
    }
}
