//! A scenario as files that real Terraform runs.

use std::collections::BTreeMap;
use std::fmt::Write;

use planscope_scenario::{Behaviour, Files, Product, Revision, Scenario, Version, join_path, safe_path};

const STATE: &str = "terraform.tfstate";

/// By safe relative path: a folder for each step, and `run.sh`, which applies them in turn.
pub fn runnable_files(scenario: &Scenario) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    let mut script = String::from(
        "#!/bin/sh\n# Runs each step with real Terraform, which asks before it changes anything real.\n\
         cd \"$(dirname \"$0\")\" || exit\ntop=$PWD\n",
    );
    if !scenario.data.is_empty()
        || !scenario.tweaks.is_empty()
        || scenario.revisions.iter().any(|each| !each.drift.is_empty())
    {
        script += "# Planscope's data source values, what-if switches and drift have no effect here.\n";
    }
    let mut previous: Option<String> = None;
    for (index, revision) in scenario.revisions.iter().enumerate() {
        let folder = format!("step-{}", index + 1);
        let place = |path: &str| format!("{folder}/{}", safe_path(path));
        let top = Revision { root: String::new(), ..revision.clone() };
        for path in revision.files.keys().chain(revision.binary_files.keys()) {
            files.insert(place(path), top.read(path).unwrap_or_default().into_owned());
        }
        let in_root = |name: &str| place(&join_path(&revision.root, name));
        if let Some(state) = scenario.state.as_ref().filter(|_| index == 0) {
            files.insert(in_root(STATE), state.clone().into_bytes());
        }
        if let Some(pins) = pins(revision) {
            files.insert(in_root("planscope_override.tf"), pins.into_bytes());
        }
        let root = in_root(STATE).trim_end_matches(STATE).to_owned();
        let _ = write!(
            script,
            "\n# Step {}, on {}\ncd \"$top\"/{} || exit\n",
            index + 1,
            revision.terraform.title(),
            quoted(&root)
        );
        if let Some(previous) = previous.replace(root) {
            let _ = writeln!(script, "cp \"$top\"/{} .", quoted(&(previous + STATE)));
        }
        script += &commands(revision);
    }
    files.insert("run.sh".into(), script.into_bytes());
    files
}

/// An override that holds the providers to their versions, and keeps the state out of any real backend.
fn pins(revision: &Revision) -> Option<String> {
    let has_sources = revision.terraform.version >= Version::new(0, 13, 0);
    let mut text = String::from("terraform {\n  backend \"local\" {}\n\n  required_providers {\n");
    for (name, version) in
        revision.providers.iter().filter(|(name, _)| name.chars().all(char::is_alphanumeric))
    {
        let _ = if has_sources {
            writeln!(text, "    {name} = {{ source = \"hashicorp/{name}\", version = \"{version}\" }}")
        } else {
            writeln!(text, "    {name} = \"{version}\"")
        };
    }
    revision.terraform.has(Behaviour::Hcl2).then(|| text + "  }\n}\n")
}

fn commands(revision: &Revision) -> String {
    let program = if revision.terraform.product == Product::OpenTofu { "tofu" } else { "terraform" };
    let options = &revision.options;
    let variables = revision.environment_variables.iter().chain(&revision.variables);
    let mut inputs: Vec<String> =
        revision.variable_files.iter().map(|path| format!("-var-file={path}")).collect();
    inputs.extend(variables.map(|(name, value)| format!("-var={name}={value}")));
    inputs.extend((!options.refresh).then(|| "-refresh=false".to_owned()));
    inputs.extend(options.target.iter().map(|address| format!("-target={address}")));
    let flags = |flags: &[String]| flags.iter().fold(String::new(), |line, flag| line + " " + &quoted(flag));
    let replaced: Vec<_> = options.replace.iter().map(|address| format!("-replace={address}")).collect();

    let mut text = format!("{program} init || exit\n");
    if options.workspace != "default" {
        let _ = writeln!(text, "{program} workspace new -state={STATE} {}", quoted(&options.workspace));
    }
    let (inputs, replaced) = (flags(&inputs), flags(&replaced));
    let _ = if options.destroy {
        writeln!(text, "{program} destroy{inputs}")
    } else {
        writeln!(text, "{program} apply{inputs}{replaced} && {program} plan{inputs}")
    };
    if options.workspace != "default" {
        let _ = writeln!(text, "{program} state pull > {STATE}");
    }
    text
}

fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', "'\\''"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leaves_the_folder_and_no_value_becomes_a_command() {
        let mut scenario = Scenario::from_files([("../../etc/x", "a"), ("/abs", "b"), ("C:\\..\\y", "c")]);
        scenario.revisions[0].variables.insert("name".into(), "'; rm -rf ~; '".into());
        let files = runnable_files(&scenario);
        let names: Vec<_> = files.keys().map(String::as_str).collect();
        assert_eq!(
            names,
            ["run.sh", "step-1/C_/_/y", "step-1/_/_/etc/x", "step-1/abs", "step-1/planscope_override.tf"]
        );
        assert!(
            String::from_utf8_lossy(&files["run.sh"]).contains(r"apply '-var=name='\''; rm -rf ~; '\''' &&")
        );
    }
}
