//! The findings and fixes of the recorded cases in `tests/cases`.

use std::fs;
use std::path::{Path, PathBuf};

use planscope_scenario::report::{FindingLevel, Status, StepKind};
use planscope_scenario::{Revision, Scenario};
use serde_json::Value as Json;

use crate::findings::printed;
use crate::fixes::printed_fixes;
use crate::run;

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn add_files(folder: &Path, prefix: &str, revision: &mut Revision) {
    for path in entries(folder) {
        let name = format!("{prefix}{}", path.file_name().unwrap().display());
        if path.is_dir() {
            add_files(&path, &format!("{name}/"), revision);
        } else {
            revision.files.extend(fs::read_to_string(path).ok().map(|text| (name, text)));
        }
    }
}

fn scenario(folder: &Path, settings: &Json) -> Scenario {
    let revision = |folder: PathBuf| {
        let mut revision = Revision {
            terraform: settings["terraform"].as_str().unwrap().parse().unwrap(),
            ..Revision::default()
        };
        for (name, version) in settings["providers"].as_object().into_iter().flatten() {
            revision
                .providers
                .extend(version.as_str().unwrap().parse().ok().map(|version| (name.clone(), version)));
        }
        // An edit is recorded without a refresh unless the case asks for one, or goes on to apply it.
        revision.options.refresh = !folder.ends_with("edit")
            || settings["refresh"] == true
            || settings["expect"]["edit-apply"].is_string();
        add_files(&folder, "", &mut revision);
        revision
    };
    let data: Json = fs::read(folder.join("recorded/plan-data.json"))
        .map_or(Json::Null, |bytes| serde_json::from_slice(&bytes).unwrap());
    Scenario {
        revisions: ["config", "edit"]
            .map(|name| folder.join(name))
            .into_iter()
            .filter(|path| path.is_dir())
            .map(revision)
            .collect(),
        data: data
            .as_object()
            .into_iter()
            .flatten()
            .map(|(address, value)| (address.clone(), value.to_string()))
            .collect(),
        ..Scenario::default()
    }
}

/// A case that fails, or whose diff comes back, has a finding for it on top. Any other has no error.
fn explained(group: &str) -> String {
    let explain = |folder: PathBuf| {
        let settings: Json = serde_json::from_slice(&fs::read(folder.join("case.json")).unwrap()).unwrap();
        let name = folder.file_name().unwrap().display().to_string();
        let (mut session, report) = run(scenario(&folder, &settings));
        let top = report.findings.first().map(|finding| finding.level);
        if report.steps.iter().any(|step| step.status == Status::Error) {
            assert_eq!(top, Some(FindingLevel::Error), "{name}");
        } else if report
            .steps
            .iter()
            .any(|step| (step.kind, step.status) == (StepKind::Replan, Status::Changes))
        {
            assert_eq!(top, Some(FindingLevel::Warning), "{name}");
        } else {
            assert_ne!(top, Some(FindingLevel::Error), "{name}");
        }
        if top.is_none() {
            return String::new();
        }
        format!("## {name}\n{}{}\n", printed(&report), printed_fixes(&mut session, &report))
    };
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases").join(group);
    entries(&folder).into_iter().map(explain).collect()
}

#[test]
fn sets() {
    insta::assert_snapshot!(explained("sets"));
}

#[test]
fn legacy() {
    insta::assert_snapshot!(explained("legacy"));
}

#[test]
fn reports() {
    insta::assert_snapshot!(explained("reports"));
}
