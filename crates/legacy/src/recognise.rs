//! Telling which language a file is written in, without running it.

use planscope_scenario::Terraform;
use planscope_syntax::{FileId, ParsedFile, Sources, Span};

use crate::config::{Raw, Reader};
use crate::hcl::{self, Item};

const LAST: Terraform = Terraform::new(0, 11, 15);

/// Whether Terraform 0.11 could read this file, interpolations included.
pub fn parses_as_hcl1(text: &str) -> bool {
    let (sources, file) = alone(text);
    read(&sources, file).is_some()
}

/// Whether Terraform 0.11 could read this file and today's could not: for its syntax, a quoted variable type,
/// or a call to `list` or `map`.
pub fn is_hcl1_only(text: &str) -> bool {
    let (sources, file) = alone(text);
    let Some((items, all)) = read(&sources, file) else { return false };
    let has_quoted_type = |item: &Item| {
        item.name() == "variable" && item.value.get("type").is_some_and(|ty| ty.text().is_some())
    };
    let is_native = !hcl::is_json(&sources, file);
    all.templates().iter().any(|template| template.calls(|name| matches!(name, "list" | "map")))
        || (is_native
            && (items.iter().any(has_quoted_type) || !ParsedFile::new(&sources, file).errors.is_empty()))
}

fn alone(text: &str) -> (Sources, FileId) {
    let mut sources = Sources::default();
    let file = sources.add("main.tf", text);
    (sources, file)
}

fn read(sources: &Sources, file: FileId) -> Option<(Vec<Item>, Raw)> {
    let items = hcl::parse(sources, file).ok()?;
    let all = Reader { sources, terraform: Some(LAST) }.map(&items, Span::default()).ok()?;
    Some((items, all))
}
