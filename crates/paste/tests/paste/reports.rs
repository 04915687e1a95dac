use planscope_scenario::Terraform;

use super::*;

#[test]
fn a_report_splits_alike_as_markdown_and_as_text_from_its_page() {
    let markdown = recorded("report-0.6.15.md");
    let copied: String = markdown
        .lines()
        .filter(|line| !line.starts_with("```"))
        .flat_map(|line| [line.trim_start_matches("### "), "\n"])
        .collect();
    let explanation = explain(&markdown);
    assert_eq!(explain(&copied), explanation);
    let revisions = &explanation.bug_report.as_ref().unwrap().scenario.revisions;
    assert_eq!((revisions.len(), revisions[0].terraform), (1, Terraform::new(0, 6, 15)));
    assert!(markdown.contains(&format!("```hcl\n{}```", revisions[0].files["main.tf"])));
    assert_eq!((explanation.failures.len(), explanation.plans.len()), (1, 0));
}

#[test]
fn versions_are_found_as_people_write_them() {
    for (heading, expected) in [
        (
            "Terraform v1.5.7\non linux_amd64\n+ provider registry.terraform.io/hashicorp/aws v4.57.1\n\nYour version of Terraform is out of date! The latest version is 1.9.0.",
            "Terraform 1.5.7, aws 4.57.1",
        ),
        (
            "### Terraform Core Version\n\n1.3.9\n\n### AWS Provider Version\n\n```\n5.1.0\n```",
            "Terraform 1.3.9, aws 5.1.0",
        ),
        ("Terraform v0.11.10\n+ provider.aws v1.60.0", "Terraform 0.11.10, aws 1.60.0"),
        ("OpenTofu v1.9.1\n- Installed hashicorp/random v3.9.0 (signed)", "OpenTofu 1.9.1, random 3.9.0"),
        ("It ran for 2.5 hours on 10.0.0.1.", ""),
    ] {
        assert_eq!(explain(&format!("{heading}\n\nlocals {{}}\n")).versions(), expected, "{heading}");
    }
}

#[test]
fn a_block_that_is_shown_twice_makes_a_second_step() {
    let block =
        |size| format!("resource \"a_b\" \"c\" {{\n  size = {size} # }}\n  text = <<EOT\n}}\nEOT\n}}\n");
    let report = explain(&format!("variable \"v\" {{}}\n{}Then change it to:\n{}", block(1), block(2)))
        .bug_report
        .unwrap();
    let files: Vec<_> =
        report.scenario.revisions.iter().map(|revision| revision.files["main.tf"].clone()).collect();
    assert_eq!(files, [1, 2].map(|size| format!("variable \"v\" {{}}\n\n{}", block(size))));
}

#[test]
fn a_plan_is_no_configuration() {
    let moved = "  # a_b.c has moved to a_b.d\n    resource \"a_b\" \"d\" {\n        id = \"1\"\n    }\n\nPlan: 0 to add, 0 to change, 0 to destroy.\n";
    assert!(explain(moved).bug_report.is_none());
    check(moved, &["a_b.d has moved (moved from a_b.c)"]);
}
