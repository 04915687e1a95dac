//! A run that starts from a state file.

#![no_main]

use planscope_fuzz::explore;
use planscope_scenario::Scenario;

const CONFIGURATION: &str = r#"
resource "terraform_data" "a" { input = { a = [1] } }
resource "aws_security_group" "a" { name = "a" }
output "o" { value = terraform_data.a.output }
"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut scenario =
        Scenario { state: Some(text.into()), ..Scenario::from_files([("main.tf", CONFIGURATION)]) };
    if text.contains("\"modules\"") {
        scenario.revisions[0].terraform = "0.11.14".parse().unwrap();
        scenario.revisions[0]
            .files
            .insert("main.tf".into(), "resource \"aws_security_group\" \"a\" {}".into());
    }
    explore(scenario);
});
