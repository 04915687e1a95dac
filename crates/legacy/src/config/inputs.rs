//! The values of the root module's variables.

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_scenario::{Files, Revision};
use planscope_syntax::{FileId, Sources, Span};
use planscope_value::Value;

use super::{Module, Reader, Shape, as_text, merged, tree};
use crate::hcl;
use crate::problem::{Origin, Problem};

pub fn read(
    root: &Module,
    revision: &Revision,
    files: &dyn Files,
    sources: &mut Sources,
) -> (BTreeMap<EcoString, Value>, Vec<Problem>) {
    let (mut given, mut problems) = (vec![], vec![]);
    given.extend(arguments(root, &revision.environment_variables));
    let automatic = files.list(".").into_iter().map(|entry| entry.name);
    let automatic =
        automatic.filter(|name| name.ends_with(".auto.tfvars") || name.ends_with(".auto.tfvars.json"));
    let standard = ["terraform.tfvars", "terraform.tfvars.json"].map(str::to_owned);
    for path in standard.into_iter().chain(automatic).chain(revision.variable_files.iter().cloned()) {
        match tree::open(files, &path, sources).map(|file| assignments(sources, file?)) {
            Some(Ok(values)) => given.extend(values.entries().iter().cloned()),
            Some(Err(problem)) => problems.push(problem.prefixed(format_args!("Error parsing {path}"))),
            None if revision.variable_files.contains(&path) => {
                problems.push(Problem::new(format!("Error reading {path}: no such file or directory"), None));
            }
            None => {}
        }
    }
    given.extend(arguments(root, &revision.variables));

    let defaults =
        root.variables.iter().filter_map(|(name, variable)| Some((name.clone(), variable.default.as_ref()?)));
    let mut values: BTreeMap<_, _> =
        defaults.map(|(name, default)| (name, as_text(&default.as_written()))).collect();
    for (name, value) in given {
        let Some(variable) = root.variables.get(&name) else { continue };
        match (variable.shape.admit(&value), values.remove(&name)) {
            // Maps are merged, even with the default.
            (Ok(value), Some(earlier)) if variable.shape == Shape::Map => {
                values.insert(name, merged(&[earlier, value]))
            }
            (Ok(value), _) => values.insert(name, value),
            (Err(why), _) => {
                problems.push(Problem::new(format!("variable {name} {why}"), variable.span));
                values.insert(name, Value::dynamic())
            }
        };
    }
    for (name, variable) in root.variables.iter().filter(|(name, _)| !values.contains_key(*name)) {
        let advice = format!("Give var.{name} a default, or a value in terraform.tfvars.");
        problems
            .push(Problem::new(format!("Required variable not set: {name}"), variable.span).advising(advice));
    }
    (values, problems.into_iter().map(|problem| problem.raised_by(Origin::Checking)).collect())
}

/// What `-var` or `TF_VAR_` give. The text for a list or a map is read as HCL.
fn arguments(root: &Module, texts: &BTreeMap<String, String>) -> Vec<(EcoString, Value)> {
    let value = |name: &str, text: &str| {
        let mut sources = Sources::default();
        let file = sources.add(name, format!("value = {text}\n"));
        let is_text = root.variables.get(name).is_none_or(|variable| variable.shape == Shape::String);
        let parsed = assignments(&sources, file).ok().filter(|_| !is_text);
        parsed.map_or_else(|| text.into(), |values| values.attribute("value"))
    };
    texts.iter().map(|(name, text)| (name.into(), value(name, text))).collect()
}

fn assignments(sources: &Sources, file: FileId) -> Result<Value, Problem> {
    let map = Reader { sources, terraform: None }
        .map(&hcl::parse(sources, file)?, Span { file, ..Span::default() })?;
    Ok(map.as_written())
}
