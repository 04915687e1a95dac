//! Terraform's output for programs.

mod checks;
mod masks;
mod plan;
mod values;

use planscope_core::Step;
use planscope_scenario::report::Status;
use serde_json::{Value as Json, json};

use crate::snippet::Snippets;

/// In the shape of `terraform validate -json`.
pub fn validation_json(step: &Step) -> Json {
    let errors = step.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    object([
        ("format_version", Some("1.0".into())),
        ("valid", Some((errors == 0).into())),
        ("error_count", Some(errors.into())),
        ("warning_count", Some((step.diagnostics.len() - errors).into())),
        ("diagnostics", Some(diagnostics_json(step))),
    ])
}

/// In the shape of `terraform show -json`, without `configuration` and `timestamp`, and with `diagnostics`.
pub fn plan_json(step: &Step) -> Json {
    let errored = step.status() == Status::Error;
    let version = step.terraform.version.to_string();
    let run = [
        ("format_version", Some("1.2".into())),
        ("terraform_version", Some(version.as_str().into())),
        ("applyable", Some((step.status() == Status::Changes).into())),
        ("complete", Some((!errored && step.options.target.is_empty()).into())),
        ("errored", Some(errored.into())),
        ("diagnostics", Some(diagnostics_json(step))),
    ];
    object(run.into_iter().chain(step.plan.iter().flat_map(|plan| plan::fields(plan, &version))))
}

pub fn diagnostics_json(step: &Step) -> Json {
    let sources = &step.config.sources;
    let mut snippets = Snippets::new(step);
    let diagnostics = step.diagnostics.iter().map(|diagnostic| {
        let resolved = sources.resolve(diagnostic);
        let mut json = json!(resolved);
        if let Some((span, range)) = diagnostic.span.zip(resolved.range) {
            let snippet = snippets.around(span);
            let values =
                snippet.values.iter().map(|(name, phrase)| json!({ "traversal": name, "statement": phrase }));
            json["snippet"] = json!({
                "context": snippet.context,
                "code": snippet.code,
                "start_line": range.start.line,
                "highlight_start_offset": snippet.highlight.start,
                "highlight_end_offset": snippet.highlight.end,
                "values": values.collect::<Json>(),
            });
        }
        json
    });
    diagnostics.collect()
}

/// A property that is left out if it has no value.
type Field = (&'static str, Option<Json>);

fn object(fields: impl IntoIterator<Item = Field>) -> Json {
    fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// Terraform leaves out an empty array or object.
fn filled(json: Json) -> Option<Json> {
    let is_empty =
        json.as_array().is_some_and(Vec::is_empty) || json.as_object().is_some_and(serde_json::Map::is_empty);
    (!is_empty).then_some(json)
}
