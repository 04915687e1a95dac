use planscope_scenario::Scenario;
use planscope_scenario::report::{Completions, Request, Response};

use crate::{ask, cursor, run};

const OTHER_FILE: &str = r#"
variable "site" {
  default = { host = "example.com", port = 443 }
}
locals {
  zones = { a = { cidr = "10.0.1.0/24" } }
  vault = sensitive({ secret_key = 1 })
}
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}
data "aws_region" "here" {}
module "dns" {
  source = "./dns"
  domain = "example.com"
}
"#;
const MODULE: &str = "variable \"domain\" {}\noutput \"zone_id\" {\n  value = 1\n}\n";

/// Completes text that was typed after the last run.
fn completer() -> impl FnMut(&str) -> Completions {
    let (mut session, _) =
        run(Scenario::from_files([("main.tf", ""), ("other.tf", OTHER_FILE), ("dns/main.tf", MODULE)]));
    move |marked| match ask(&mut session, &Request::Complete(cursor(marked))) {
        Response::Completions(completions) => completions,
        other => panic!("{other:?}"),
    }
}

/// Each row is a text, then labels that must be offered, or with a `!`, must not.
fn check(rows: &[(&str, &str)]) {
    let mut complete = completer();
    for (marked, expected) in rows {
        let labels: Vec<_> = complete(marked).items.into_iter().map(|item| item.label).collect();
        assert_eq!(labels.is_empty(), expected.is_empty(), "{marked}: {labels:?}");
        for label in expected.split_whitespace() {
            let is_offered = labels.iter().any(|offered| offered == label.trim_start_matches('!'));
            assert_eq!(is_offered, !label.starts_with('!'), "{label} in {marked}");
        }
    }
}

#[test]
fn block_types_and_labels() {
    check(&[
        ("¦", "resource variable locals"),
        ("res¦", "resource"),
        ("resource \"aws_v¦", "aws_vpc terraform_data random_ !random_id !aws_region"),
        ("resource \"random_¦\" \"x\" {}", "random_id"),
        ("data \"¦\"", "aws_region !aws_vpc_dhcp_options_association"),
        ("provider \"¦\" {}", "aws random"),
        ("resource \"aws_vpc\" \"¦\" {}", ""),
    ]);
}

#[test]
fn arguments_and_blocks() {
    check(&[
        (
            "resource \"aws_vpc\" \"x\" {\n  ¦\n  cidr_block = 1\n}",
            "tags count lifecycle !cidr_block !arn !id",
        ),
        ("resource \"aws_vpc\" \"x\" {\n  ta¦", "tags"),
        ("resource \"aws_vpc\" \"x\" {\n  lifecycle {\n    ¦\n  }\n}", "prevent_destroy !tags"),
        ("resource \"aws_security_group\" \"x\" {\n  ingress {\n    ¦", "from_port !count !vpc_id"),
        ("resource \"aws_security_group\" \"x\" {\n  ingress {}\n  ¦\n}", "ingress dynamic vpc_id"),
        ("resource \"aws_security_group\" \"x\" {\n  dynamic \"¦", "ingress !vpc_id"),
        (
            "resource \"aws_security_group\" \"x\" {\n  dynamic \"egress\" {\n ¦",
            "for_each content !from_port",
        ),
        ("resource \"aws_security_group\" \"x\" {\n  dynamic \"egress\" {\n content {\n ¦", "from_port"),
        ("provider \"aws\" {\n  ¦\n}", "region default_tags alias"),
        ("module \"x\" {\n  source = \"./dns\"\n  ¦\n}", "domain count !source"),
        ("locals {\n  a = \"open\n}\nresource \"aws_vpc\" \"x\" {\r\n  ¦\r\n}", "tags"),
        ("resource \"unheard_of\" \"x\" {\n  ¦\n}", "count"),
    ]);
}

#[test]
fn values() {
    check(&[
        ("resource \"aws_vpc\" \"x\" {\n  instance_tenancy = ¦\n}", "\"dedicated\" var.site"),
        ("resource \"aws_vpc\" \"x\" {\n  instance_tenancy = \"de¦\"\n}", "dedicated default !var.site"),
        ("resource \"aws_vpc\" \"x\" {\n  instance_tenancy = \"${¦", "var.site !\"dedicated\""),
        ("variable \"x\" {\n  type = list(¦", "string object !var.site"),
        ("locals {\n  a = \"plain ¦\"\n}", ""),
        ("locals {\n  a = 1 # var.¦\n}", ""),
        ("/* res¦ */", ""),
        ("# res¦", ""),
    ]);
}

#[test]
fn references_and_functions() {
    check(&[
        (
            "locals {\n  a = ¦",
            "var.site local.zones local.a aws_vpc.main data.aws_region.here module.dns join !each.key",
        ),
        ("locals {\n  a = merge({ b = var.¦", "site !zones"),
        ("locals {\n  a = var.site.h¦\n}", "host port"),
        ("locals {\n  a = \"x-${aws_vpc.main.¦", "id arn cidr_block"),
        ("locals {\n  a = aws_instance.unsaved[0].root_block_device[*].¦", "volume_size"),
        ("locals {\n  a = data.¦", "aws_region"),
        ("locals {\n  a = module.dns.¦", "zone_id"),
        ("locals {\n  a = local.zones[\"a\"].¦", "cidr"),
        ("locals {\n  a = local.vault.¦", ""),
        ("locals {\n  a = [for key, zone in local.zones : ¦", "key zone"),
        ("locals {\n  a = provider::aws::¦", "provider::aws::arn_parse"),
        ("resource \"aws_subnet\" \"x\" {\n  for_each = local.zones\n  cidr_block = each.value.¦", "cidr"),
        ("resource \"aws_subnet\" \"x\" {\n  count = 2\n  cidr_block = ¦", "count.index !aws_subnet.x"),
    ]);
}

#[test]
fn replaces_the_word_being_typed_counting_in_utf16() {
    let mut complete = completer();
    assert_eq!(complete("locals {\n  a = \"🙂${var.si¦}\"\n}").from, "locals {\n  a = \"..${var.".len());
    let first = complete("resource \"aws_subnet\" \"x\" {\n  ¦\n}").items.remove(0);
    assert_eq!((&*first.label, &*first.detail), ("vpc_id", "string, required"));
    assert_eq!(first.snippet.as_deref(), Some("vpc_id = ${}"));
}

#[test]
fn every_prefix_of_a_file_is_answered() {
    let (mut session, _) = run(Scenario::from_files([("main.tf", OTHER_FILE)]));
    let text = "\u{feff}locals {\r\n  é = <<-E\n ${[for x in local.zones : x.cidr][0]} 🙂\n E\n} /* a */ b \"c\" { d = f(1) } # e";
    for (end, _) in text.char_indices() {
        for rest in ["", &text[end..]] {
            let cursor = cursor(&format!("{}¦{rest}", &text[..end]));
            assert!(matches!(
                ask(&mut session, &Request::Complete(cursor.clone())),
                Response::Completions(_)
            ));
            assert!(matches!(ask(&mut session, &Request::Hover(cursor)), Response::Hover(_)));
        }
    }
}
