use planscope_scenario::Revision;

use crate::{CLEAN, assert_prints, assert_statuses, run, run_one, scenario};

#[test]
fn errors_have_terraforms_words_and_a_line() {
    for (text, line, message) in [
        ("\nlocals { a = { b: 1 } }", 2, "Error parsing main.tf: At 2:17: illegal char"),
        ("locals {\n a = [1 2] }", 2, "At 2:9: error parsing list, expected comma or list end, got: NUMBER"),
        ("locals {\n a = \"\\d\" }", 2, "At 2:8: illegal char escape"),
        ("\u{feff}locals {}", 1, "At 1:1: illegal char"),
        (
            "output \"a\" {\nvalue = \"${1 +}\" }",
            2,
            r#"output a: parse error at 1:6: expected expression but found "}""#,
        ),
        ("output \"a\" { value = <<E\n\n${var.b}\nE\n}", 3, "output 'a': unknown variable referenced: 'b'"),
        ("variable \"a\" {}", 1, "Required variable not set: a"),
        (
            "locals {\na = \"${nope(1)}\" }",
            2,
            "local.a: local.a: 1:3: unknown function called: nope in: ${nope(1)}",
        ),
        (
            "resource \"null_resource\" \"a\" {\ntriggers { a = \"${null_resource.a.id}\" } }",
            2,
            "self reference not allowed",
        ),
        ("resource \"aws_iam_user\" \"a\" {\nname = \"a\"\nid = \"b\" }", 3, "invalid or unknown key: id"),
        ("terraform {\nrequired_version = \">= 0.12\" }", 2, "Required version: >= 0.12"),
    ] {
        let step = &run_one("0.11.14", text).steps[0];
        assert_prints(step, message);
        assert_eq!(step.config.sources.range(step.diagnostics[0].span.unwrap()).start.line, line, "{text}");
    }
}

#[test]
fn each_version_has_its_own_language() {
    for (expression, old, before, new, after) in [
        ("2 + 3 * 4", "0.7.13", "a = 20", "0.8.0", "a = 14"),
        ("1 == 1 ? 2 : 3", "0.7.13", "parse error: syntax error", "0.8.0", "a = 2"),
        (r#"concat("x", "y")"#, "0.6.16", "a = xy", "0.11.0", "argument 1 should be type list"),
        (r#"substr("abc", 1, 1)"#, "0.9.1", "0 destroyed.", "0.9.2", "a = b"),
    ] {
        for (version, expected) in [(old, before), (new, after)] {
            let run = run_one(version, &format!("output \"a\" {{ value = \"${{{expression}}}\" }}"));
            assert_prints(&run.steps[2.min(run.steps.len() - 1)], expected);
        }
    }
    assert_prints(&run_one("0.10.2", "locals { a = 1 }").steps[0], "Unknown root level key: locals");
}

#[test]
fn the_plan_reports_schema_errors_before_0_10() {
    assert_statuses(&run_one("0.9.11", r#"resource "aws_iam_user" "a" {}"#), "Ok Error");
    assert_statuses(&run_one("0.10.0", r#"resource "aws_iam_user" "a" {}"#), "Error");
}

#[test]
fn reads_json_overrides_variables_files_and_crlf() {
    let files = [
        ("main.tf.json", r#"{"resource": {"aws_iam_user": {"a": {"name": "old", "tags": "${var.tags}"}}}}"#),
        ("override.tf", "resource \"aws_iam_user\" \"a\" {\r\n name = <<-E\r\n  new\r\n  E\r\n}\r\n"),
        ("variables.tf", r#"variable "tags" { default { a = 1, b = 2 } }"#),
        ("terraform.tfvars", "tags { b = true }"),
    ];
    let mut scenario = scenario("0.11.14", &[""]);
    scenario.revisions[0].files = Revision::from_files(files).files;
    scenario.revisions[0].variables.insert("tags".into(), r#"{ c = "3" }"#.into());
    let run = run(&scenario);
    assert_statuses(&run, CLEAN);
    assert_prints(
        &run.steps[1],
        r#"name: "new\n" path: "/" tags.%: "3" tags.a: "1" tags.b: "1" tags.c: "3""#,
    );
}

#[test]
fn oddities_seen_on_0_11_14() {
    let text = r#"
      variable "rows" { default = [["a"], ["b", "c"]] }
      resource "null_resource" "a" { triggers { "${length(var.rows)}" = "lost" } }
      resource "null_resource" "b" { triggers { a = "${true ? "a" : null_resource.a.id}" } }
      data "template_file" "t" { template = "$${n} rows" vars { n = "${length(var.rows)}" } }
      output "text" { value = "${data.template_file.t.rendered}" }"#;
    let run = run_one("0.11.14", text);
    assert_prints(
        &run.steps[1],
        r#"triggers.${length(var.rows)}: "" triggers.%: "1" + null_resource.b id: <computed> triggers.%: <computed>"#,
    );
    assert_prints(&run.steps[2], "text = 2 rows");
    assert_statuses(
        &run_one("0.11.14", r#"resource "null_resource" "a" { count = "${1 == 1}" }"#),
        "Ok Error",
    );
}

#[test]
fn what_has_no_schema_or_source_is_assumed_and_settles() {
    let text = r#"
      module "far" { source = "acme/far/aws" }
      resource "acme_thing" "a" {
        size = 2
        rule { ports = [80] }
      }
      data "template_file" "t" { template = "${aws_iam_user.a.arn}${module.far.name}" }
      resource "aws_iam_group" "a" { name = "${data.template_file.t.rendered}" }
      resource "aws_iam_user" "a" { name = "${module.far.name}-${acme_thing.a.url}" }"#;
    let run = run_one("0.11.14", text);
    assert_statuses(&run, CLEAN);
    assert_prints(&run.steps[1], r#"rule.0.ports.0: "80" size: "2""#);
    assert_eq!(run.steps[0].assumptions.len(), 2);
}

#[test]
fn a_finished_step_evaluates_interpolations() {
    let run = run_one("0.11.14", r#"resource "aws_iam_user" "a" { count = 2 name = "u${count.index}" }"#);
    let values = run.steps[1].legacy.as_ref().unwrap().values.as_ref().unwrap();
    let value = |text| values.evaluate(0, text).unwrap().1;
    assert_eq!(value(r#"join("+", aws_iam_user.a.*.name)"#), "u0+u1".into());
    assert_eq!(value(r#""${aws_iam_user.a.1.arn}""#).origin().unwrap().to_string(), "aws_iam_user.a[1].arn");
}

#[test]
fn no_cut_of_a_file_panics() {
    let parses = |text: &str| {
        !crate::text(&run_one("0.11.14", text).steps[0]).to_lowercase().contains("error parsing")
    };
    let text = "output \"é\" { value = [\"${f(-1.5, \"\\\"é${x.y.*.z[0]}\") ? !é : 0}\", <<-E\n é\n E\n, 0x1, {c = 1e+2}] /* é */ }";
    assert!(parses(text));
    for (at, _) in text.char_indices().skip(1) {
        assert!(!parses(&text[..at]));
        parses(&format!("locals {{ a = <<E\n${{{}\nE\n}}", &text[at..]));
    }
}
