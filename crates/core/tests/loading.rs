//! Loads small broken configurations, and compares the headline and line of each diagnostic with what
//! real Terraform reported. `scripts/record-diagnostics.py` describes the files and records them.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;

use planscope_core::config::Config;
use planscope_scenario::Revision;

struct Case<'a> {
    title: &'a str,
    revision: Revision,
    recorded: BTreeSet<&'a str>,
}

fn parse_case(text: &str) -> Case<'_> {
    let (title, rest) = text.split_once('\n').unwrap_or((text, ""));
    let mut case = Case { title, revision: Revision::default(), recorded: BTreeSet::new() };
    let mut file = case.revision.files.entry("main.tf".into()).or_default();
    for line in rest.split_terminator('\n') {
        if let Some(name) = line.strip_prefix("--- ") {
            file = case.revision.files.entry(name.into()).or_default();
        } else if let Some(diagnostic) = line.strip_prefix(">>> ") {
            case.recorded.insert(diagnostic.trim_end());
        } else if line == "\\ no newline" {
            file.pop();
        } else {
            writeln!(file, "{line}").unwrap();
        }
    }
    case
}

fn diagnostics(case: &Case) -> BTreeSet<String> {
    let config = Config::load(&case.revision, &case.revision);
    let of_plan = config.input_diagnostics.iter().filter(|_| case.title.ends_with("(plan)"));
    let resolved = config.diagnostics.iter().chain(of_plan).map(|found| config.sources.resolve(found));
    resolved
        .map(|found| {
            let place =
                found.range.map_or("-".into(), |range| format!("{}:{}", range.filename, range.start.line));
            format!("{} {place} {}", format!("{:?}", found.severity).to_lowercase(), found.summary.trim_end())
        })
        .collect()
}

#[test]
fn reports_what_terraform_reports() {
    let (mut count, mut failures) = (0, vec![]);
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/loading")).unwrap() {
        let text = format!("\n{}", fs::read_to_string(entry.unwrap().path()).unwrap());
        for case in text.split("\n=== ").skip(1).map(parse_case) {
            count += 1;
            let ours = diagnostics(&case);
            let ours: BTreeSet<_> = ours.iter().map(String::as_str).collect();
            if ours != case.recorded {
                let (missing, extra) = (&case.recorded - &ours, &ours - &case.recorded);
                failures.push(format!("{}\n  missing {missing:?}\n  extra {extra:?}", case.title));
            }
        }
    }
    assert!(count > 0);
    assert!(failures.is_empty(), "{} of {count} differ:\n{}", failures.len(), failures.join("\n"));
}
