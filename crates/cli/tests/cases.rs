//! Runs the command on every case in `tests/cases`, and compares with what real Terraform did.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Failed, Trial};
use serde_json::{Value as Json, json};

fn main() -> ExitCode {
    let groups = subfolders(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases"));
    let trials: Vec<_> = groups.iter().flat_map(|group| subfolders(group)).map(trial).collect();
    assert!(!trials.is_empty(), "no cases found");
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn subfolders(folder: &Path) -> BTreeSet<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect()
}

fn trial(folder: PathBuf) -> Trial {
    let name = |path: &Path| path.file_name().unwrap().display().to_string();
    Trial::test(format!("{}/{}", name(folder.parent().unwrap()), name(&folder)), move || {
        let case = Case { settings: serde_json::from_slice(&fs::read(folder.join("case.json"))?)?, folder };
        case.check_validate()?;
        case.check_plan("plan", "config", &[])?;
        case.check_plan("edit-plan", "edit", &["--state", "recorded/state.json"])?;
        case.check_run()
    })
}

struct Case {
    folder: PathBuf,
    settings: Json,
}

impl Case {
    fn check_validate(&self) -> Result<(), Failed> {
        let Some(want) = self.recorded("validate.json") else { return Ok(()) };
        let got = self.json(&["validate", "config"])?;
        compare("validate", &serde_json::from_str(&want)?, &json!({ "errors": errors(&got) }))
    }

    fn check_plan(&self, step: &str, revision: &str, flags: &[&str]) -> Result<(), Failed> {
        let data = self.data_flag(step);
        let arguments = [&["plan", revision], flags, data.as_deref().as_slice()].concat();
        // Terraform 0.11 and older have only the text.
        let Some(want) = self.recorded(&format!("{step}.json")) else {
            return self
                .recorded(&format!("{step}.txt"))
                .map_or(Ok(()), |want| self.check_text(step, &want, &arguments));
        };
        let want: Json = serde_json::from_str(&want)?;
        let got = self.json(&arguments)?;
        compare(&format!("{step} errors"), &want["errors"], &errors(&got))?;
        if want["errors"] != json!([]) {
            return Ok(());
        }
        compare(step, &want["changes"], &changes(&got))?;
        let want = self.recorded(&format!("{step}.txt")).ok_or("the plan's text is not recorded")?;
        self.check_text(step, &want, &arguments)
    }

    fn check_text(&self, step: &str, want: &str, arguments: &[&str]) -> Result<(), Failed> {
        let lines = |text: &str| {
            text.trim().lines().enumerate().map(|(at, line)| (format!("{at:05}"), line)).collect()
        };
        compare(&format!("{step} line"), &lines(want), &lines(&self.text(arguments)?))
    }

    fn check_run(&self) -> Result<(), Failed> {
        let Some(expected) = self.settings["expect"].as_object() else { return Ok(()) };
        let edit = self.folder.join("edit").is_dir().then_some("--edit=edit");
        let data = self.data_flag("plan");
        let got = self.json(&[&["run", "config"], edit.as_slice(), data.as_deref().as_slice()].concat())?;
        for (name, status) in expected.iter().filter(|(name, _)| *name != "contains") {
            let step = items(&got["steps"]).find(|step| step["step"] == **name).unwrap_or(&Json::Null);
            compare(&format!("status of {name}"), status, &step["status"])?;
        }
        let text: String = items(&got["steps"]).map(|step| unwrapped(&step["text"]) + " ").collect();
        match items(&self.settings["expect"]["contains"]).find(|want| !text.contains(&unwrapped(want))) {
            Some(absent) => Err(format!("the text lacks {absent}").into()),
            None => Ok(()),
        }
    }

    fn recorded(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.folder.join("recorded").join(name)).ok()
    }

    fn data_flag(&self, step: &str) -> Option<String> {
        let path = format!("recorded/{step}-data.json");
        self.folder.join(&path).exists().then(|| format!("--data={path}"))
    }

    fn json(&self, arguments: &[&str]) -> Result<Json, Failed> {
        Ok(serde_json::from_str(&self.text(&[arguments, &["--json"]].concat())?)?)
    }

    fn text(&self, arguments: &[&str]) -> Result<String, Failed> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_planscope"));
        command.env_clear().current_dir(&self.folder).args(arguments);
        command.arg("--terraform").args(self.settings["terraform"].as_str());
        let providers = self.settings["providers"].as_object().into_iter().flatten();
        for (name, version) in providers.filter(|(_, version)| *version != "builtin") {
            command.arg(format!("--provider={name}={}", version.as_str().unwrap()));
        }
        command.args(self.folder.join("schema.json").exists().then_some("--schema=schema.json"));
        let output = command.output()?;
        if output.stdout.is_empty() {
            return Err(
                format!("{arguments:?} printed only {}", String::from_utf8_lossy(&output.stderr)).into()
            );
        }
        Ok(String::from_utf8(output.stdout)?)
    }
}

fn items(array: &Json) -> impl Iterator<Item = &Json> {
    array.as_array().into_iter().flatten()
}

fn unwrapped(text: &Json) -> String {
    text.as_str().unwrap().replace('│', " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each distinct error as its headline, file and line.
fn errors(report: &Json) -> Json {
    let errors = items(&report["diagnostics"]).filter(|diagnostic| diagnostic["severity"] == "error");
    let places = errors.map(|error| {
        let (file, line) = (error["range"]["filename"].as_str(), error["range"]["start"]["line"].as_u64());
        (error["summary"].as_str(), file.unwrap_or_default(), line.unwrap_or_default())
    });
    json!(places.collect::<BTreeSet<_>>())
}

/// What is compared of each resource and output, without the fields that are null.
fn changes(report: &Json) -> Json {
    let essentials = |change: &Json, reason: &Json| -> Json {
        let mut paths = change["replace_paths"].clone();
        paths.as_array_mut().into_iter().for_each(|paths| paths.sort_by_key(Json::to_string));
        let fields = ["actions", "before", "after", "after_unknown"].map(|name| (name, change[name].clone()));
        let fields = fields.into_iter().chain([("replace_paths", paths), ("reason", reason.clone())]);
        fields.filter(|(_, value)| !value.is_null()).collect()
    };
    let resources = items(&report["resource_changes"]).map(|entry| {
        let deposed = entry["deposed"].as_str().map(|key| format!(" {key}")).unwrap_or_default();
        (
            format!("{}{deposed}", entry["address"].as_str().unwrap()),
            essentials(&entry["change"], &entry["action_reason"]),
        )
    });
    let outputs = report["output_changes"].as_object().into_iter().flatten();
    resources
        .chain(outputs.map(|(name, change)| (format!("output.{name}"), essentials(change, &Json::Null))))
        .collect()
}

/// Fails with the first difference.
fn compare(path: &str, want: &Json, got: &Json) -> Result<(), Failed> {
    match (want, got) {
        (Json::Object(want), Json::Object(got)) => {
            want.keys().chain(got.keys()).collect::<BTreeSet<_>>().into_iter().try_for_each(|key| {
                match (want.get(key), got.get(key)) {
                    (Some(want), Some(got)) => compare(&format!("{path}.{key}"), want, got),
                    (Some(_), None) => Err(format!("{path}.{key} is missing").into()),
                    _ => Err(format!("{path}.{key} is extra").into()),
                }
            })
        }
        (Json::Array(want), Json::Array(got)) if want.len() == got.len() => (0..want.len())
            .try_for_each(|index| compare(&format!("{path}[{index}]"), &want[index], &got[index])),
        // The recorder holds fractions as 64-bit floats. The plan's text has every digit.
        (Json::Number(want), Json::Number(got)) if want.is_f64() && want.as_f64() == got.as_f64() => Ok(()),
        _ if want == got => Ok(()),
        _ => Err(format!("{path}: want {want}, got {got}").into()),
    }
}
