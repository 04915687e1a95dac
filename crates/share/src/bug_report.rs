//! A bug report in Markdown.

use std::fmt::Write;

use planscope_render::markdown::{self, code, prose};
use planscope_scenario::report::{Report, Status};
use planscope_scenario::{Revision, Scenario};

/// GitHub refuses an issue of more than 65,536 characters.
const MAX_BLOCK: usize = 12_000;

/// With no link, it asks for the scenario file to be attached.
pub fn bug_report(scenario: &Scenario, report: &Report, link: Option<&str>) -> String {
    let mut text = String::from("### Versions\n\n");
    let versions = scenario.revisions.iter().map(versions);
    text += &fenced("text", &distinct_in_turn(versions).join("\nthen:\n"));

    text += "### Configuration\n\n";
    for (index, revision) in scenario.revisions.iter().enumerate() {
        let earlier = scenario.revisions[..index].last();
        if earlier.is_some() {
            let _ = write!(text, "Then, in step {}:\n\n", index + 1);
        }
        write_files(&mut text, revision, earlier);
    }

    let steps = || report.steps.iter().rev();
    let finding = report.findings.first();
    let shown = steps().find(|step| step.status == Status::Error);
    let shown = shown.or_else(|| report.steps.get(finding?.step));
    if let Some(step) = shown.or_else(|| steps().find(|step| step.status == Status::Changes)) {
        let _ = write!(text, "### Output\n\nSimulated by Planscope, at the step {}:\n\n", code(&step.name));
        text += &fenced("text", step.text.trim_matches('\n'));
    }
    if let Some(finding) = finding {
        let _ = write!(text, "### Cause\n\n{}\n\n", prose(&finding.title));
        for reason in &finding.why {
            let _ = writeln!(text, "1. {}", prose(&reason.label));
        }
        text.push('\n');
    }
    text += "### Reproduce\n\n";
    text + &link.map_or("Drop the attached scenario file on Planscope.\n".into(), |link| {
        format!("[Open in Planscope](<{link}>)\n")
    })
}

/// As `terraform version` prints them.
fn versions(revision: &Revision) -> String {
    let mut text = format!("{} v{}", revision.terraform.product.name(), revision.terraform.version);
    for (name, version) in &revision.providers {
        let _ = write!(text, "\n+ provider registry.terraform.io/hashicorp/{name} v{version}");
    }
    text
}

fn distinct_in_turn(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut texts: Vec<_> = texts.collect();
    texts.dedup();
    texts
}

/// The files that differ from the step before. Installed modules and the state are in the link alone.
fn write_files(text: &mut String, revision: &Revision, earlier: Option<&Revision>) {
    let start = text.len();
    for (path, content) in &revision.files {
        let is_own = !path.contains(".terraform") && !path.contains(".tfstate");
        if is_own && earlier.is_none_or(|earlier| earlier.files.get(path) != Some(content)) {
            if text.len() - start > MAX_BLOCK {
                *text += "The other files are in the scenario.\n\n";
                return;
            }
            let language = if matches!(path.rsplit('.').next(), Some("tf" | "tfvars" | "tofu")) {
                "hcl"
            } else {
                "text"
            };
            let _ = write!(text, "{}\n\n{}", code(path), fenced(language, content));
        }
    }
    for path in earlier
        .iter()
        .flat_map(|earlier| earlier.files.keys())
        .filter(|path| !revision.files.contains_key(*path))
    {
        let _ = write!(text, "{} is deleted.\n\n", code(path));
    }
    if !revision.variables.is_empty() {
        let flags = revision.variables.iter().map(|(name, value)| format!("-var {name}={value}"));
        *text += &fenced("text", &flags.collect::<Vec<_>>().join("\n"));
    }
    if text.len() == start {
        *text += "The same files.\n\n";
    }
}

fn fenced(language: &str, text: &str) -> String {
    let shown = text[..text.floor_char_boundary(MAX_BLOCK)].replace("\r\n", "\n");
    let cut = if text.len() > MAX_BLOCK { "\n[cut]" } else { "" };
    markdown::fenced(language, &[shown.trim_end(), cut].concat()) + "\n\n"
}
