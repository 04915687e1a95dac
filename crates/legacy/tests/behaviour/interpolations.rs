//! Random interpolations, against what Terraform 0.11.14 made of them.

use serde_json::{Value as Json, json};

use crate::run_one;

/// Their details are the modern engine's.
const SHARED: [&str; 3] = ["cidrhost: ", "cidrsubnet: ", "transpose: "];

fn outcome(expression: &str) -> Json {
    let text =
        format!("{}output \"o\" {{ value = \"${{{expression}}}\" }}", include_str!("interpolations.tf"));
    let run = run_one("0.11.14", &text);
    match run.steps.iter().find_map(|step| Some((step, step.diagnostics.first()?))) {
        Some((step, error)) => json!([step.name(), error.summary.trim_start_matches("output.o: ")]),
        None => json!(["value", run.steps[2].applied.as_ref().unwrap().state.outputs["o"].to_json()]),
    }
}

fn comparable(outcome: Json) -> Json {
    let Some(message) = outcome[1].as_str().filter(|_| outcome[0] != "value") else { return outcome };
    let shared = SHARED.into_iter().find(|name| message.starts_with(name));
    json!([outcome[0], shared.unwrap_or(message).replace('\n', " ")])
}

#[test]
fn values_and_errors_are_those_recorded() {
    let differences = include_str!("interpolations.jsonl").lines().filter_map(|line| {
        let (expression, kind, result): (String, Json, Json) = serde_json::from_str(line).unwrap();
        let [want, got] = [json!([kind, result]), outcome(&expression)].map(comparable);
        (want != got).then(|| format!("{expression}\n  want {want}\n   got {got}"))
    });
    let differences: Vec<_> = differences.collect();
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
}
