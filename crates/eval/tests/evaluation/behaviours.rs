//! What a table of plan-time outcomes can't show: limits, origins, versions, the apply, and wording.

use crate::fixture::{plan, run};
use planscope_eval::{Phase, evaluate_constant, function_help};
use planscope_scenario::{Span, Terraform};
use planscope_syntax::parse_expression;

fn check(source: &str, expected: &str) {
    assert_eq!(plan(source).outcome(), expected, "{source}");
}

fn apply(source: &str, round: u32) -> String {
    run(source, Terraform::LATEST, Phase::Apply, round).outcome()
}

#[test]
fn many_matches_are_not_refused_if_each_search_ends_soon() {
    let lines = r#"replace(format("%10000s", ""), " ", "kéy = a;b\n")"#;
    check(&format!(r#"length(regexall("(\\S+) = (.*);", {lines}))"#), "10000");
}

#[test]
fn refuses_what_would_grow_past_a_limit() {
    let doubled = |seed: &str, twice: &str| {
        (0..40).fold(seed.to_owned(), |inner, _| format!("[for x in {inner} : {twice}]"))
    };
    let aliases: String = (1..40)
        .map(|level| format!("\\na{level}: &a{level} [*a{0}, *a{0}]", level - 1))
        .collect::<Vec<_>>()
        .concat();
    for source in [
        doubled(r#"["a"]"#, r#""${x}${x}""#),
        doubled("[1]", "[x, x]"),
        doubled("[[1]]", "concat(x, x)"),
        doubled(r#"["aa"]"#, r#"replace(x, "a", x)"#),
        format!("yamldecode(\"a0: &a0 1{aliases}\")"),
        format!("yamldecode(\"{}\")", "- ".repeat(10_000)),
        "setproduct(range(1000), range(1000), range(1000))".into(),
        r#"format("%99999999999s", "a")"#.into(),
        r#"format("%.99999999999f", 1)"#.into(),
        r#"indent(99999999999, "\n")"#.into(),
        r#"regexall(" *b| ", format("%200000s", ""))"#.into(),
        r#"replace(format("%200000s", ""), "/(?s).*b|/", "")"#.into(),
        r#"regex("( {1,100}){1,10}b", format("%200000s", ""))"#.into(),
        r#"try(join(format("%9999999s", ""), range(1000)), "hidden")"#.into(),
    ] {
        check(&source, "error: Too large to simulate");
    }
    check(r#"tonumber("1e999999999")"#, "error: Invalid function argument");
}

#[test]
fn evaluates_a_long_chain_of_operators() {
    check(&["1"; 128].join(" + "), "128");
}

#[test]
fn an_unknown_names_the_operand_that_caused_it() {
    for (source, origin) in [
        (r#"upper("a${local.string}")"#, "local.string"),
        ("local.bool ? local.number : 1", "local.bool"),
        ("true ? local.number : local.any", "local.number"),
        ("length([local.string]) + local.number", "local.number"),
        ("{ a = local.string, b = local.number }.b", "local.number"),
        ("[for v in [local.string, 1] : v if local.bool]", "local.bool"),
        (r#"{ for v in [1, 2] : (v == 1 ? "a" : local.string) => local.number }"#, "local.string"),
        ("jsonencode({ a = [local.object.n] })", "local.object"),
        (r#"formatlist("%s", [local.string])"#, "local.string"),
        ("try(local.objects[*].a, 1)", "local.objects"),
        (r#"templatefile("files/greeting.tftpl", { a = local.number, b = 1 })"#, "local.number"),
        ("md5(timestamp())", "timestamp()"),
    ] {
        assert_eq!(
            plan(source).value.origin().map(|found| found.to_string()).as_deref(),
            Some(origin),
            "{source}"
        );
    }
}

#[test]
fn older_versions_neither_refine_nor_short_circuit() {
    for (source, expected) in [
        ("false && [][0]", "error: Invalid index"),
        ("false && local.bool", "unknown(bool)"),
        (r#""a-${local.string}" == null"#, "unknown(bool)"),
        ("local.bool ? 1 : 1", "unknown(number)"),
    ] {
        assert_eq!(run(source, Terraform::new(1, 5, 7), Phase::Plan, 0).outcome(), expected, "{source}");
    }
}

#[test]
fn validation_checks_references_that_are_never_reached() {
    let validated = run("[for v in [] : local.missing]", Terraform::LATEST, Phase::Validate, 0);
    assert_eq!(validated.outcome(), "error: Reference to undeclared local value");
}

#[test]
fn the_apply_repeats_itself_but_no_call_or_round_repeats_another() {
    for call in ["timestamp()", "uuid()", r#"bcrypt("a")"#] {
        assert_eq!(apply(call, 0), apply(call, 0));
        assert_ne!(apply(call, 0), apply(call, 1));
        assert_eq!(apply(&format!("{call} == {call}"), 0), "false");
    }
    assert_eq!(apply("plantimestamp()", 0), plan("plantimestamp()").outcome());
    assert_eq!(apply("timecmp(plantimestamp(), timestamp())", 3), "-1");
    assert_eq!(apply(r#"can(regex("^\\$2a\\$12\\$[./A-Za-z0-9]{53}$", bcrypt("a", 12)))"#, 0), "true");
}

#[test]
fn says_when_a_result_is_not_terraforms() {
    for (source, is_approximate) in [
        ("plantimestamp()", true),
        (r#"abspath("a")"#, true),
        (r#"abspath("/a")"#, false),
        (r#"pathexpand("~/a")"#, true),
        (r#"textencodebase64("a", "Shift_JIS")"#, true),
        (r#"regexall("(?i)ω", "Ω")"#, true),
        (r#"regexall("\\pL", "Ω")"#, false),
        (r#"provider::google::region_from_zone("a")"#, true),
    ] {
        let run = plan(source);
        assert_eq!((run.errors.len(), run.approximations.len()), (0, is_approximate.into()), "{source}");
    }
}

#[test]
fn errors_never_quote_a_sensitive_value() {
    for source in [
        r#"cidrhost(sensitive("hunter2"), 1)"#,
        r#"lookup({}, sensitive("hunter2"))"#,
        r#"{ a = 1 }[sensitive("hunter2")]"#,
        r"sensitive({ hunter2 = 1 }).hunter3",
        r#"{ for v in [1, 2] : sensitive("hunter2") => v }"#,
        r#"tonumber(sensitive("hunter2"))"#,
        r#"regex(sensitive("hunter2("), "")"#,
        r"convert(sensitive({ hunter2 = [] }), map(string))",
        r"transpose(sensitive({ hunter2 = 1 }))",
        r"[for k, v in sensitive({ hunter2 = 1 }) : {}[k]]",
        r#"[for t in ["$${{}[a]}"] : templatestring(t, { a = sensitive("hunter2") })]"#,
    ] {
        let errors = plan(source).errors;
        assert!(errors.len() == 1 && !errors[0].detail.contains("hunter2"), "{source}: {errors:?}");
    }
}

#[test]
fn errors_point_where_terraform_does_and_suggest_names() {
    for (source, place, advice) in [
        ("lenght([])", "lenght", r#"Did you mean "length"?"#),
        ("{ name = 1 }.nmae", ".nmae", r#"Did you mean "name"?"#),
        (r#"join("", concat([[]], []))"#, "concat(", "string required"),
        (r#"substr("a", 1)"#, ")", "substr(str string, offset number, length number) string"),
        (r#"true ? { a = [] } : { a = "x" }"#, r#"{ a = [] } : { a = "x" }"#, r#"in the attribute "a""#),
        (r#"templatefile("files/greeting.tftpl", { b = 1 })"#, "{", "line 1 of the template"),
    ] {
        let error = &plan(source).errors[0];
        let span = error.span.unwrap();
        assert_eq!(&source[span.start as usize..span.end as usize], place);
        assert!(error.detail.contains(advice), "{}", error.detail);
    }
}

#[test]
fn a_constant_uses_no_variables_or_functions() {
    for (source, summary) in
        [("var.a", "Variables not allowed"), (r#"upper("a")"#, "Function calls not allowed")]
    {
        let mut errors = vec![];
        evaluate_constant(&parse_expression(source, Span::default()).unwrap(), &mut errors);
        assert_eq!(errors[0].summary, summary);
    }
}

#[test]
fn has_the_aws_providers_functions() {
    check(
        r#"provider::aws::arn_parse("arn:aws:iam::1:role/a:b")"#,
        r#"{account_id = "1", partition = "aws", region = "", resource = "role/a:b", service = "iam"}"#,
    );
    check(r#"provider::aws::arn_parse("arn:aws:iam")"#, "error: Error in function call");
    check(r#"provider::aws::arn_build("aws", "s3", "", "", "b")"#, r#""arn:aws:s3:::b""#);
    check(r#"provider::aws::trim_iam_role_path("arn:aws:iam::1:role/x/y/a")"#, r#""arn:aws:iam::1:role/a""#);
    check(r#"provider::aws::user_agent("a", "1", "b")"#, r#""a/1 (b)""#);
}

#[test]
fn offers_each_function_of_terraform_once_with_help() {
    let help = function_help();
    assert_eq!(help.iter().filter(|function| !function.name.contains("::")).count(), 119);
    assert!(
        help.is_sorted_by(|a, b| a.name < b.name) && help.iter().all(|function| function.help.ends_with('.'))
    );
}
