//! Findings, fixes, cause chains, the console and snippets.

use std::fs;

use crate::Project;

#[test]
fn findings_come_with_fixes_and_chains_and_change_no_file() {
    let text = "resource \"terraform_data\" \"a\" {\n  count = 2\n}\nresource \"terraform_data\" \"b\" {\n  for_each = toset(terraform_data.a[*].id)\n}\n";
    let project = Project::new(&[("main.tf", text)]);
    project.check("run", 1, "plan: error", "+   for_each = { for position, item in terraform_data.a[*].id");
    assert_eq!(project.json("run --json")["findings"][0]["fixes"].as_array().map(Vec::len), Some(2));
    assert!(!project.run("run --no-fixes").err.contains("Fix:"));
    project.check("why . terraform_data.b", 0, "`for_each` uses `terraform_data.a`. (main.tf:5)", "");
    project.check("why . terraform_data.c", 1, "", "no change, unknown or failure for terraform_data.c");
    project.check("console . length(terraform_data.a)", 0, "2\n", "");
    project.check("console . local.a", 1, "", "Reference to undeclared local value");
    assert_eq!(fs::read_to_string(project.0.path().join("main.tf")).unwrap(), text);
}

#[test]
fn a_snippet_is_completed_in_a_new_folder_only() {
    let project = Project::new(&[("snippet/main.tf", "output \"a\" {\n  value = var.port + 1\n}\n")]);
    project.check("fill snippet", 0, "type    = number", "");
    project.check("fill snippet --out snippet", 1, "", "cannot make the new folder");
    project.check("plan snippet", 1, "", "Reference to undeclared input variable");
    project.check("fill snippet --out whole", 0, "Filled in `var.port`.", "");
    project.check("plan whole", 0, "a = 444", "");
}
