//! The command as a user meets it: options, streams, files and exit statuses.

mod docs;
mod explanations;
mod links;

use std::fs;
use std::process::{Command, Stdio};

use serde_json::Value as Json;
use tempfile::TempDir;

const ONE_RESOURCE: (&str, &str) = ("main.tf", "resource \"terraform_data\" \"a\" {\n  input = 1\n}\n");
const TYPO: (&str, &str) = ("main.tf", "resource \"terraform_data\" \"a\" {\n  inptu = 1\n}\n");

struct Project(TempDir);

#[derive(Debug, PartialEq)]
struct Outcome {
    status: i32,
    out: String,
    err: String,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        for (name, text) in files {
            let path = project.0.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        project
    }

    /// Leading words with an `=` set environment variables.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_planscope"));
        let settings: Vec<_> = line.split(' ').map_while(|word| word.split_once('=')).collect();
        command.args(line.split(' ').skip(settings.len())).env_clear().envs(settings).current_dir(&self.0);
        command
    }

    fn run(&self, line: &str) -> Outcome {
        let output = self.command(line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    fn json(&self, line: &str) -> Json {
        serde_json::from_str(&self.run(line).out).unwrap()
    }

    /// Checks the exit status, and a piece of each stream. An empty piece means an empty stream.
    #[track_caller]
    fn check(&self, line: &str, status: i32, out: &str, err: &str) {
        let got = self.run(line);
        let holds = |text: &str, piece: &str| text.contains(piece) && text.is_empty() == piece.is_empty();
        let agrees = got.status == status && holds(&got.out, out) && holds(&got.err, err);
        assert!(agrees, "`{line}` exited with {}\n--- out\n{}--- err\n{}", got.status, got.out, got.err);
    }
}

#[test]
fn exit_statuses() {
    let project = Project::new(&[ONE_RESOURCE, ("always/main.tf", "output \"now\" { value = uuid() }")]);
    project.check("validate", 0, "Success! The configuration is valid.\n", "");
    project.check("plan", 0, "Plan: 1 to add, 0 to change, 0 to destroy.\n", "");
    project.check("plan -detailed-exitcode", 2, "1 to add", "");
    project.check("run --detailed-exitcode", 0, "No changes.", "");
    project.check("run always --detailed-exitcode", 2, "replan: changes", "");
    project.check("plan --help", 0, "--var-file <FILE>", "");
    project.check("plan --detailed-exitcode --frobnicate", 1, "", "--frobnicate");
}

#[test]
fn errors_show_their_source() {
    let shown = "\nError: Unsupported argument\n\n  on main.tf line 2, in resource \"terraform_data\" \"a\":\n   \
                 2:   inptu = 1\n\n";
    let project = Project::new(&[TYPO]);
    project.check("validate", 1, "", shown);
    project.check("plan", 1, "", shown);
    project.check("run", 1, shown, "");
    let report = project.json("validate --json");
    assert_eq!((&report["valid"], &report["error_count"]), (&false.into(), &1.into()));
    assert_eq!(report["diagnostics"][0]["snippet"]["code"], "  inptu = 1");

    let from_windows = format!("\u{feff}{}", TYPO.1.replace('\n', "\r\n"));
    assert_eq!(Project::new(&[("main.tf", &from_windows)]).run("validate"), project.run("validate"));
}

#[test]
fn bad_arguments_are_named() {
    let project = Project::new(&[ONE_RESOURCE, ("list.json", "[1]")]);
    fs::write(project.0.path().join("wide.json"), b"\xff\xfe{\0}\0").unwrap();
    for (line, message) in [
        ("plan nowhere", "cannot open the folder nowhere"),
        ("plan main.tf", "main.tf is a file"),
        ("run --edit nowhere", "cannot open the folder nowhere"),
        ("plan --state absent", "cannot read absent"),
        ("plan --state wide.json", "wide.json is not UTF-8"),
        ("plan --data list.json", "list.json must be a JSON object"),
        ("plan --schema list.json", "not the output of `terraform providers schema -json`"),
        ("plan --provider aws", "an equals sign"),
        ("plan --terraform latest", "not a version such as 1.15.5"),
    ] {
        project.check(line, 1, "", message);
    }
}

#[test]
fn variables_rank_as_in_terraform() {
    let declared = ["a", "b", "c", "d"].map(|name| format!("variable \"{name}\" {{}}\n")).concat();
    let project = Project::new(&[
        (
            "infra/main.tf",
            &format!("{declared}output \"all\" {{ value = join(\" \", [var.a, var.b, var.c, var.d]) }}"),
        ),
        ("infra/terraform.tfvars", "b = \"auto\"\nc = \"auto\""),
        ("more.tfvars", "c = \"file\"\nd = \"file\""),
    ]);
    let line = "TF_VAR_a=env TF_VAR_b=env TF_VAR_other=env plan infra -var-file=more.tfvars -var d=flag=1";
    project.check(line, 0, "\"env auto file flag=1\"", "");
}

#[test]
fn edits_and_plan_options() {
    let two = "resource \"terraform_data\" \"a\" { input = 1 }\nresource \"terraform_data\" \"b\" {}";
    let project = Project::new(&[ONE_RESOURCE, ("two/main.tf", two)]);
    project.check("run --edit two", 0, "terraform_data.b: Creating...\n", "");
    project.check("run --edit two --edit . --destroy", 0, "Resources: 0 added, 0 changed, 2 destroyed.", "");
    project.check("run --edit . --replace terraform_data.a", 0, "will be replaced, as requested", "");
    project.check("plan two --target terraform_data.b", 0, "1 to add", "Resource targeting is in effect");
    let steps = &project.json("run --edit two --json")["steps"];
    assert_eq!((&steps[5]["step"], &steps[5]["status"]), (&"edit-plan".into(), &"changes".into()));
    assert_eq!(steps[5]["resource_changes"][1]["address"], "terraform_data.b");
}

#[test]
fn state_is_saved_only_on_request_and_never_over_a_file() {
    let project = Project::new(&[ONE_RESOURCE]);
    let state = project.0.path().join("terraform.tfstate");
    project.check("run", 0, "Apply complete!", "");
    assert!(!state.exists());

    project.check("run --state-out terraform.tfstate", 0, "Apply complete!", "");
    let saved = fs::read(&state).unwrap();
    project.check("plan", 0, "No changes.", "");
    project.check("plan --workspace other", 0, "1 to add", "");
    project.check("plan --workspace other --state terraform.tfstate", 0, "No changes.", "");
    project.check("run --destroy --state-out terraform.tfstate", 1, "", "terraform.tfstate exists");
    assert_eq!(fs::read(&state).unwrap(), saved);

    project.check("run --destroy --state-out terraform.tfstate --overwrite", 0, "1 destroyed", "");
    project.check("plan", 0, "1 to add", "");
}

#[test]
fn modules_come_from_above_and_from_init() {
    let calls = "module \"up\" { source = \"../../\" }\nmodule \"remote\" { source = \"acme/thing/aws\" }";
    let manifest = r#"{"Modules": [
        {"Key": "remote", "Source": "registry.terraform.io/acme/thing/aws", "Dir": ".terraform/modules/remote"}]}"#;
    let project = Project::new(&[
        ONE_RESOURCE,
        ("examples/one/main.tf", calls),
        ("examples/one/.terraform/modules/modules.json", manifest),
        ("examples/one/.terraform/modules/remote/main.tf", ONE_RESOURCE.1),
        ("examples/two/main.tf", calls),
    ]);
    project.check("plan examples/one", 0, "2 to add", "");
    project.check("plan examples/two", 0, "1 to add", "module.remote");
    assert_eq!(project.json("plan examples/two --json")["assumptions"][0]["kind"], "missing-module");
}

#[test]
fn git_data_and_provider_binaries_stay_unread() {
    let output = "output \"seen\" { value = [for f in [\".git/HEAD\", \".terraform/providers/p\", \"x\"] : \
                  try(file(f), \"unread\")] }";
    let files = [("main.tf", output), (".git/HEAD", "a"), (".terraform/providers/p", "b"), ("x", "c")];
    let seen = &Project::new(&files).json("plan --json")["output_changes"]["seen"]["after"];
    assert_eq!(*seen, serde_json::json!(["unread", "unread", "c"]));
}

#[test]
fn colour_is_only_for_terminals_and_users_cannot_add_any() {
    let project = Project::new(&[("main.tf", "output \"a\" { value = \"\\u001b[2J\\u009b\\nb\" }")]);
    project.check("CLICOLOR_FORCE=1 plan", 0, "\x1b[32m+\x1b[0m a", "");
    for line in
        ["plan", "run", "plan --json", "CLICOLOR_FORCE=1 NO_COLOR=1 plan", "CLICOLOR_FORCE=1 plan -no-color"]
    {
        let out = project.run(line).out;
        assert!(out.contains("[2J") && !out.contains(['\x1b', '\u{9b}']), "`{line}` printed {out:?}");
    }
}

#[test]
fn no_command_lets_a_name_or_a_value_drive_the_terminal() {
    let text = r#"resource "aws_security_group" "a" {
  for_each = toset(["\u001b[2J"])
}
resource "aws_security_group" "b" {
  name = "\u001b[2J${aws_security_group.a["\u001b[2J"].id}"
  ingress = [{ from_port = 1, to_port = 1, protocol = "tcp", description = null, self = null, cidr_blocks = null
    ipv6_cidr_blocks = null, prefix_list_ids = ["\u009b[2J"], security_groups = null }]
}
"#;
    let project = Project::new(&[
        ("\x1b[2J.tf", text),
        ("snippet/main.tf", "output \"a\" { value = local.a[\"\\u001b[2J\"] }"),
        ("old/main.tf", "output \"a\" { value = \"\x1b[2J\" }"),
    ]);
    for line in [
        "run",
        "run old --terraform 0.11.14",
        "why . aws_security_group.b",
        "console . aws_security_group.a",
        "trace . aws_security_group.b ingress",
        "fill snippet",
        "fill snippet --json",
        "link --form report",
        "link --form file",
        "plan \x1b[2J",
    ] {
        let Outcome { out, err, .. } = project.run(line);
        let printed = out + &err;
        assert!(
            printed.contains("[2J") && !printed.contains(['\x1b', '\u{9b}']),
            "`{line}` printed {printed:?}"
        );
    }
}

#[test]
fn files_as_windows_saves_them_plan_the_same_or_say_why_not() {
    let state = r#"{"version": 4,
  "outputs": {"a": {"value": "old é", "type": "string"}}}"#;
    let files = [
        ("main.tf", "variable \"v\" {}\noutput \"a\" {\n  value = \"${var.v} ${local.l}\"\n}\n"),
        ("more.tf.json", "{\n  \"locals\": {\"l\": \"ü\"}\n}\n"),
        ("terraform.tfvars", "# é\nv = \"é\"\n"),
        ("terraform.tfstate", state),
    ];
    let clean = Project::new(&files).run("plan");
    assert!(clean.out.contains("\"old é\" -> \"é ü\""), "{clean:?}");
    for (name, text) in files {
        let project = Project::new(&files);
        let save = |bytes: Vec<u8>| fs::write(project.0.path().join(name), bytes).unwrap();
        save(text.replace('\n', "\r\n").into());
        assert_eq!(project.run("plan"), clean, "{name}");
        save(format!("\u{feff}{text}").into());
        // Terraform itself refuses the mark in JSON.
        let marked = project.run("plan");
        assert!(
            marked == clean || (name == "more.tf.json" && marked.err.contains("byte order mark")),
            "{name}"
        );
        save(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect());
        let refused = project.run("plan");
        assert!(refused.status == 1 && refused.err.contains("UTF-8"), "{name}: {refused:?}");
    }
}

#[test]
fn an_empty_state_file_is_no_state_as_in_terraform_and_is_pointed_out() {
    let project = Project::new(&[ONE_RESOURCE, ("empty", ""), ("blank", "\n")]);
    project.check("plan --state empty", 0, "1 to add", "The state file is empty");
    project.check("plan --state blank", 1, "", "not valid JSON");
    Project::new(&[ONE_RESOURCE, ("terraform.tfstate", "")]).check(
        "plan",
        0,
        "1 to add",
        "The state file is empty",
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let project = Project::new(&[ONE_RESOURCE]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = project.command("plan").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn cutting_keeps_the_types_in_use_and_spares_whole_packs() {
    let project = Project::new(&[("modules/a/main.tf", "resource \"random_pet\" \"a\" {}")]);
    let whole = planscope_packs::bytes("random-3.9.0.pack").unwrap();
    fs::write(project.0.path().join("random-3.9.0.pack"), whole).unwrap();
    project.check("cut random-3.9.0.pack --for . --out .", 1, "", "is not a partial pack");
    project.check("cut random-3.9.0.pack --type random_pat --out cut", 1, "", "a type named random_pat");
    for (wanted, is_known) in [("--for .", true), ("--type random_id", false)] {
        project.check(&format!("cut random-3.9.0.pack {wanted} --out cut"), 0, "Wrote", "");
        let plan = project.run("plan modules/a --schema cut/random-3.9.0.pack");
        assert_eq!((plan.out.contains("separator"), plan.err.contains("cut down")), (is_known, !is_known));
    }
}

#[test]
fn a_trace_finds_the_plan_that_matters_and_names_what_there_is() {
    let group = |port: u16| {
        format!(
            "resource \"aws_security_group\" \"web\" {{\n  ingress {{\n    from_port = {port}\n    to_port = 443\n    \
             protocol = \"tcp\"\n    cidr_blocks = [\"0.0.0.0/0\"]\n  }}\n}}\n"
        )
    };
    let project = Project::new(&[("main.tf", &group(443)), ("edit/main.tf", &group(80))]);
    let trace = "trace . aws_security_group.web";
    project.check(&format!("{trace} ingress"), 0, "code 2617001939 from 443-443-tcp-false-0.0.0.0/0-", "");
    project.check(&format!("{trace} ingress --edit edit"), 0, "~ from_port: 443 -> 80", "");
    project.check(&format!("{trace} ingress --step replan"), 0, "replan: aws_security_group.web.ingress", "");
    let json = project.json(&format!("{trace} ingress --edit edit --json"));
    assert_eq!((&json["plan"], &json["steps"][0]["kind"]), (&"edit-plan".into(), &"configuration".into()));
    project.check(&format!("{trace} name"), 1, "", "has no set at name; it has ingress");
    project.check(&format!("{trace} ingress --step apply"), 1, "", "it has plan, replan");
    project.check("trace . aws_security_group.api ingress", 1, "", "that hold sets: aws_security_group.web");
    Project::new(&[TYPO]).check("trace . a.b c", 1, "", "validate fails");
}

#[test]
fn explain_tells_real_changes_from_noise() {
    let plan = |added: &str| {
        format!(
            "# a_b.c will be updated in-place\n~ resource \"a_b\" \"c\" {{\n- item {{\n- name = \"x\" -> null\n}}\n\
             + item {{\n+ name = \"x\"\n{added}\n}}\n}}\nPlan: 0 to add, 1 to change, 0 to destroy.\n"
        )
    };
    let (noise, real) = (plan(""), plan("+ size = 1"));
    let project = Project::new(&[
        ("noise", &noise),
        ("real", &real),
        ("cut", &noise[..noise.len() - 45]),
        ("other", "hello"),
    ]);
    project.check("explain noise --detailed-exitcode", 0, "only noise", "");
    project.check("explain real --detailed-exitcode", 2, "size = 1", "");
    project.check("explain real --markdown", 0, "```diff", "");
    project.check("explain cut --detailed-exitcode", 1, "incomplete", "");
    project.check("explain other", 1, "", "terraform show -json");
    assert_eq!(project.json("explain noise --json")["plans"][0]["verdict"], "only-noise");

    let path = project.0.path().join("utf-16");
    fs::write(&path, format!("\u{feff}{real}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        .unwrap();
    let piped = project.command("explain -").stdin(fs::File::open(path).unwrap()).output().unwrap();
    assert_eq!(String::from_utf8(piped.stdout).unwrap(), project.run("explain real").out);
}

#[test]
fn explain_runs_a_bug_report_on_its_version() {
    let report = include_str!("../../../../tests/pastes/report-0.6.15.md");
    let project = Project::new(&[("old", report), ("new", &report.replace("v0.6.15", "v0.8.0"))]);
    project.check("explain old", 0, "The run reproduces the report", "");
    project.check("explain new", 0, "The run does not reproduce the report", "");
}
