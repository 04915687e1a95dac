//! The providers that have no API.

use serde_json::json;

use crate::support::{check, output, scenario};

#[track_caller]
fn check_value(type_name: &str, arguments: &str, expression: &str, expected: &serde_json::Value) {
    let text = format!(
        "resource {type_name:?} \"x\" {{\n{}\n}}\nlocals {{ x = {type_name}.x }}\noutput \"it\" {{\nvalue = {expression}\nsensitive = true\n}}",
        arguments.replace("; ", "\n")
    );
    assert_eq!(output(&scenario(&[&text])), *expected);
    check(&scenario(&[&text]), &[]);
}

#[test]
fn random_values_keep_to_their_arguments() {
    let yes = &json!(true);
    check_value(
        "random_string",
        "length = 40; special = false; upper = false",
        r#"can(regex("^[a-z0-9]{40}$", local.x.id))"#,
        yes,
    );
    check_value(
        "random_password",
        "length = 4; min_special = 4; override_special = \"!\"",
        "local.x.result",
        &json!("!!!!"),
    );
    check_value("random_integer", "min = 7; max = 7", "[local.x.result, local.x.id]", &json!([7, "7"]));
    check_value(
        "random_id",
        "byte_length = 4; prefix = \"p\"",
        r#"local.x.hex == format("p%08x", substr(local.x.dec, 1, -1))"#,
        yes,
    );
    check_value(
        "random_id",
        "byte_length = 4",
        "[length(local.x.id), length(local.x.b64_std)]",
        &json!([6, 8]),
    );
    check_value("random_pet", "length = 3; prefix = \"p\"", r#"length(split("-", local.x.id))"#, &json!(4));
    check_value(
        "random_shuffle",
        "input = [\"b\", \"a\"]; result_count = 4",
        "sort(local.x.result)",
        &json!(["a", "a", "b", "b"]),
    );
}

#[test]
fn times_are_worked_out() {
    check_value(
        "time_static",
        "rfc3339 = \"2001-09-09T01:46:40Z\"",
        "[local.x.unix, local.x.day]",
        &json!([1_000_000_000, 9]),
    );
    let offset = "base_rfc3339 = \"2023-01-31T00:00:00Z\"; offset_months = 1; offset_hours = 2";
    check_value("time_offset", offset, "local.x.rfc3339", &json!("2023-03-03T02:00:00Z"));
}

#[test]
fn a_local_file_is_known_by_its_content() {
    check_value(
        "local_file",
        "filename = \"a\"; content = \"text\"",
        "local.x.id == sha1(\"text\")",
        &json!(true),
    );
}

#[test]
fn a_huge_random_string_is_refused() {
    let text = "resource \"random_string\" \"x\" { length = 1e9 }";
    check(&scenario(&[text]), &["apply: Planscope makes up at most 65536 random characters for one value"]);
}

#[test]
fn data_sources_read_the_scenarios_files() {
    let mut scenario = scenario(&[r#"
        data "local_file" "f" { filename = "note.txt" }
        data "terraform_remote_state" "s" {
          backend  = "local"
          config   = { path = "other.tfstate" }
          defaults = { a = 0, b = 0 }
        }
        output "it" { value = [data.local_file.f.content, data.terraform_remote_state.s.outputs] }"#]);
    let state = r#"{"version": 4, "outputs": {"a": {"value": ["x"], "type": ["list", "string"]}}}"#;
    scenario.revisions[0]
        .files
        .extend([("note.txt".into(), "hi".into()), ("other.tfstate".into(), state.into())]);
    assert_eq!(output(&scenario), json!(["hi", { "a": ["x"], "b": 0 }]));
}
