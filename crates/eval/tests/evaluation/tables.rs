//! Each line of `tables/*.txt` is an expression, an arrow, and its outcome in a plan.
//!
//! The differential tester puts the same expressions to Terraform. `UPDATE_TABLES=1` rewrites the
//! outcomes.

use std::fmt::Write;
use std::fs;

const ARROW: &str = "  ->  ";

#[test]
fn expressions_give_the_outcomes_in_the_tables() {
    let mut changes = String::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tables")).unwrap() {
        let (path, mut updated) = (entry.unwrap().path(), String::new());
        for line in fs::read_to_string(&path).unwrap().lines() {
            let source = line.split(ARROW).next().unwrap();
            let is_comment = source.is_empty() || source.starts_with('#');
            let actual = if is_comment {
                line.into()
            } else {
                [source, &crate::fixture::plan(source).outcome()].join(ARROW)
            };
            if actual != line {
                writeln!(changes, "- {line}\n+ {actual}").unwrap();
            }
            writeln!(updated, "{actual}").unwrap();
        }
        if std::env::var_os("UPDATE_TABLES").is_some() {
            fs::write(path, updated).unwrap();
        }
    }
    assert!(changes.is_empty(), "\n{changes}");
}
