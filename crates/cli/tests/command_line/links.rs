use super::*;

fn link(project: &Project, options: &str) -> String {
    let made = project.run(&format!("{options} --base https://example.org/p/"));
    assert_eq!(made.status, 0, "{}", made.err);
    made.out.trim().to_owned()
}

#[test]
fn a_link_runs_as_its_folder_does_and_holds_only_what_was_read() {
    let project = Project::new(&[
        (
            "live/main.tf",
            "variable \"a\" {}\nvariable \"b\" {}\nmodule \"m\" {\n  source = \"../common\"\n  text = \"${var.a} ${var.b}\"\n}\n",
        ),
        ("live/.env", "unrelated"),
        (
            "common/main.tf",
            "variable \"text\" {}\nresource \"terraform_data\" \"a\" {\n  input = [var.text, file(\"${path.module}/note.txt\")]\n}\n",
        ),
        ("common/note.txt", "from a file"),
        ("prod.tfvars", "a = \"from tfvars\""),
    ]);
    let environment = "TF_VAR_b=declared TF_VAR_other=unrelated";
    let link = link(&project, &format!("{environment} link live --var-file prod.tfvars"));
    assert!(link.starts_with("https://example.org/p/#1."));
    let from_link = Project::new(&[]).run(&format!("run {link}"));
    assert_eq!(from_link, project.run(&format!("{environment} run live --var-file prod.tfvars")));
    assert!(from_link.out.contains("from tfvars declared") && from_link.out.contains("from a file"));

    let file = project.run(&format!("{environment} link live --var-file prod.tfvars --form file")).out;
    assert!(!file.contains("unrelated") && !file.contains(project.0.path().to_str().unwrap()));
    assert_eq!(Project::new(&[("s.json", &file)]).run("run s.json"), from_link);
}

#[test]
fn a_link_reaches_no_file_and_no_variable_of_whoever_runs_it() {
    let victim = Project::new(&[
        ("private.txt", "private"),
        ("child/main.tf", "output \"o\" { value = \"private\" }"),
    ]);
    let folder = victim.0.path().to_str().unwrap();
    for text in [
        "output \"o\" { value = file(\"private.txt\") }".to_owned(),
        "output \"o\" { value = file(\"~/private.txt\") }".to_owned(),
        format!("output \"o\" {{ value = file(\"{folder}/private.txt\") }}"),
        "module \"m\" { source = \"./child\" }\noutput \"o\" { value = module.m.o }".to_owned(),
        "variable \"v\" {}\noutput \"o\" { value = var.v }".to_owned(),
    ] {
        let link = link(&Project::new(&[("main.tf", &text)]), "link");
        let outcome = victim.run(&format!("HOME={folder} TF_VAR_v=private run {link}"));
        assert!(!outcome.out.contains("= \"private\""), "{text}");
        assert_eq!(
            victim.run(&format!("HOME={folder} TF_VAR_v=private run {link} --json")).status,
            1,
            "{text}"
        );
    }
}

#[test]
fn link_says_what_it_replaced_and_can_minimise() {
    let text = "resource \"terraform_data\" \"fine\" {}\nlocals {\n  password = \"hunter22\"\n}\noutput \"o\" {\n  value = local.typo\n}\n";
    let project = Project::new(&[("main.tf", text)]);
    project.check(
        "link --form report",
        0,
        "password = \"Secret1",
        "Replaced the value of `password` in main.tf.",
    );
    project.check("link --form report --keep-secrets", 0, "hunter22", "");
    project.check(
        "link --form report --minimise",
        0,
        "```hcl\noutput \"o\" {\n  value = local.typo\n}\n```",
        "",
    );
}

#[test]
fn options_override_a_link_and_a_broken_one_is_named() {
    let project = Project::new(&[ONE_RESOURCE]);
    let one = link(&project, "link --terraform 1.3.9");
    project.check(&format!("plan {one}"), 1, "", "Invalid resource type");
    project.check(&format!("plan {one} --terraform 1.5.7"), 0, "1 to add", "");
    project.check(&format!("plan {}", link(&project, "link . --edit .")), 1, "", "several steps");
    project.check(&format!("run {}", &one[..one.len() - 20]), 1, "", "cut off");
    project.check("run 1.x", 1, "", "cannot open the folder");
}

#[test]
fn links_and_files_of_format_1_open_whole() {
    let file = include_str!("../../../../tests/stored/format-1.planscope.json");
    let stored: Json = serde_json::from_str(file).unwrap();
    for text in [file, include_str!("../../../../tests/stored/format-1.link")] {
        let link = planscope_share::link::open(text).unwrap();
        assert_eq!(serde_json::from_str::<Json>(&planscope_share::link::to_file(&link)).unwrap(), stored);
        let run = Project::new(&[("stored", text)]).json("run stored --json");
        assert!(
            run["steps"][1]["text"].as_str().unwrap().contains("given from a file from the environment /wA=")
        );
        assert_eq!(run["steps"][7]["status"], "empty");
    }
}

#[test]
fn prints_shell_completions() {
    Project::new(&[]).check("completions bash", 0, "--detailed-exitcode", "");
}

#[test]
fn filling_a_link_writes_only_inside_the_new_folder() {
    let project = Project::new(&[("inner/keep", "")]);
    let absolute = project.0.path().join("absolute.txt");
    let files = serde_json::json!({ "main.tf": "", "../../above.txt": "a", absolute.to_str().unwrap(): "b" });
    let file = serde_json::json!({ "planscope": 1, "scenario": { "revisions": [{ "files": files }] } });
    fs::write(project.0.path().join("s.json"), file.to_string()).unwrap();
    project.check("fill s.json --out inner/new", 0, "Nothing is missing", "");
    assert!(!absolute.exists() && !project.0.path().join("above.txt").exists());
    assert!(project.0.path().join("inner/new/_/_/above.txt").exists());
}

#[test]
fn a_link_lists_no_folder_and_names_no_path_of_whoever_runs_it() {
    let user = Project::new(&[("private.tfvars", "v = \"private\""), ("terraform.tfstate", "private")]);
    let folder = user.0.path().to_str().unwrap();
    let text = format!(
        "variable \"v\" {{ default = 1 }}\noutput \"o\" {{\nvalue = [var.v, fileset(\".\", \"**\"), fileset({folder:?}, \"*\"), \
         fileexists(\"private.tfvars\"), path.cwd, abspath(\".\"), pathexpand(\"~\")]\n}}"
    );
    for (variable_files, status) in [(vec![], 0), (vec!["private.tfvars"], 1)] {
        let revision = serde_json::json!({ "files": { "main.tf": text }, "variable_files": variable_files });
        let file = serde_json::json!({ "planscope": 1, "scenario": { "revisions": [revision] } });
        fs::write(user.0.path().join("s.json"), file.to_string()).unwrap();
        let Outcome { status: got, out, .. } = user.run(&format!("HOME={folder} plan s.json"));
        assert!(got == status && ["private", "true", folder].iter().all(|own| !out.contains(own)), "{out}");
    }
}
