use planscope_scenario::report::PlanVerdict::{self, Incomplete, NoChanges, OnlyNoise, RealChanges};
use serde_json::{Value as Json, json};

use super::*;

fn updated(body: &str) -> String {
    format!(
        "  # shop_cart.a will be updated in-place\n  ~ resource \"shop_cart\" \"a\" {{\n{body}\n    }}\n\nPlan: 0 to add, 1 to change, 0 to destroy.\n"
    )
}

fn churned(removed: &str, added: &str) -> String {
    updated(&format!(
        "      - item {{\n          - name = \"x\" -> null\n{removed}\n        }}\n      + item {{\n          + name = \"x\"\n{added}\n        }}"
    ))
}

fn json_plan(change: &Json) -> String {
    let mut change = change.clone();
    change["actions"] = json!(["update"]);
    json!({ "format_version": "1.2", "resource_changes": [{ "address": "shop_cart.a", "change": change }] })
        .to_string()
}

#[track_caller]
fn verdict(paste: &str) -> PlanVerdict {
    explain(paste).plans[0].verdict
}

#[test]
fn recorded_plans() {
    for name in [
        "origins-plan.txt",
        "origins-plan.json",
        "waf-plan.txt",
        "waf-plan.json",
        "flat-plan-0.11.txt",
        "secret-plan.txt",
    ] {
        insta::assert_snapshot!(name, text(&recorded(name)));
    }
    insta::assert_snapshot!(
        "markdown",
        planscope_paste::markdown(&explain(&(recorded("acl-plan.txt") + &recorded("acl-error.txt"))))
    );
}

#[test]
fn a_pack_changes_nothing_where_the_text_says_enough() {
    for name in ["origins-plan.txt", "origins-plan.json", "acl-plan.txt"] {
        let without = planscope_paste::explain(&recorded(name), &|_| None).unwrap();
        assert_eq!(planscope_paste::markdown(&without), planscope_paste::markdown(&explain(&recorded(name))));
    }
}

#[test]
fn the_text_of_each_recorded_case_is_read_whole_and_agrees_with_its_json() {
    let folders = |path: std::path::PathBuf| {
        std::fs::read_dir(path).into_iter().flatten().map(|entry| entry.unwrap().path())
    };
    let files = folders(format!("{TESTS}/cases").into())
        .flat_map(folders)
        .flat_map(|case| folders(case.join("recorded")));
    let mut compared = 0;
    for path in files.filter(|path| path.to_string_lossy().ends_with("plan.txt")) {
        let Ok(json) = std::fs::read_to_string(path.with_extension("json")) else { continue };
        let json: Json = json.parse().unwrap();
        let Some(changes) = json["changes"].as_object().filter(|_| json["errors"] == json!([])) else {
            continue;
        };
        let plan = explain(&std::fs::read_to_string(&path).unwrap()).plans.pop().unwrap();
        assert_eq!(plan.notes, [""; 0], "{}", path.display());
        for change in plan.step.changes.iter().filter(|change| !change.address.contains("(deposed")) {
            let actions =
                changes[&change.address]["actions"].as_array().unwrap().iter().filter_map(Json::as_str);
            assert_eq!(
                json!(change.action),
                actions.collect::<Vec<_>>().join("-then-"),
                "{}",
                path.display()
            );
            compared += 1;
        }
    }
    assert!(compared > 100, "{compared}");
}

#[test]
fn only_blanks_that_can_be_seen_are_noise() {
    let hidden = |count: &str| format!("            # ({count} hidden)");
    for (paste, expected) in [
        (churned("", ""), OnlyNoise),
        (churned(&hidden("2 unchanged attributes"), &hidden("1 unchanged attribute")), OnlyNoise),
        (churned(&hidden("2 unchanged attributes"), &hidden("2 unchanged attributes")), RealChanges),
        (churned(&hidden("1 unchanged block"), &hidden("1 unchanged block")), RealChanges),
        (churned("- key = (sensitive value) -> null", "+ key = (sensitive value)"), RealChanges),
        (churned("- key = \"\" -> null", "+ key = (known after apply)"), RealChanges),
        (churned("- on = false -> null", ""), RealChanges),
        (churned("- on = false -> null\n- note = \"\" -> null", ""), OnlyNoise),
        (churned("...", ""), Incomplete),
        (churned("", "").replace("Plan: 0", "Plan: 1"), Incomplete),
        (churned("", "").replace("Plan:", "Cut"), Incomplete),
        (
            updated(
                "- item {\n# At least one attribute in this block is (or was) sensitive,\n}\n+ item {\n# At least one attribute in this block is (or was) sensitive,\n}",
            ),
            RealChanges,
        ),
        (updated("# (3 unchanged attributes hidden)"), RealChanges),
        (updated("- note = \"\" -> null"), RealChanges),
        (
            updated("~ order = [\n- {\n- a = 1\n},\n# (2 unchanged elements hidden)\n+ {\n+ a = 1\n},\n]"),
            RealChanges,
        ),
        ("No changes. Your infrastructure matches the configuration.".to_owned(), NoChanges),
    ] {
        assert_eq!(verdict(&paste), expected, "{paste}\n{}", text(&paste));
    }
}

#[test]
fn in_json_too() {
    let items =
        |note: Json| json!({ "item": [{ "name": "x", "note": note }, { "name": "y", "note": "kept" }] });
    let mask = json!({ "item": [{ "note": true }, {}] });
    let (before, after) = (items(json!("")), items(Json::Null));
    let swapped = json!({ "item": [before["item"][1], before["item"][0]] });
    for (change, expected) in [
        (json!({ "before": before, "after": after }), OnlyNoise),
        (json!({ "before": before, "after": after, "after_unknown": mask }), RealChanges),
        (json!({ "before": before, "after": after, "before_sensitive": mask }), RealChanges),
        (json!({ "before": before, "after": before, "after_sensitive": mask }), RealChanges),
        (json!({ "before": before, "after": swapped }), RealChanges),
    ] {
        assert_eq!(verdict(&json_plan(&change)), expected, "{change}");
    }
}

#[test]
fn says_what_forces_a_replacement() {
    let modern = "  # shop_cart.a must be replaced\n-/+ resource \"shop_cart\" \"a\" {\n      ~ id = \"1\" -> (known after apply)\n      ~ note = \"a\" -> \"b\"\n\n      ~ place {\n          ~ zone = \"n\" -> \"s\" # forces replacement\n        }\n    }\n";
    let flat = "-/+ shop_cart.a (new resource required)\n      id: \"1\" => <computed> (forces new resource)\n      note: \"a\" => \"b\"\n      place.0.zone: \"n\" => \"s\" (forces new resource)\n";
    for paste in [modern, flat] {
        check(
            paste,
            &[
                "replaced ~ place.zone = \"n\" -> \"s\" # forces replacement ~ note = \"a\" -> \"b\" # known after apply: id",
            ],
        );
    }
}

#[test]
fn reads_the_forms_of_each_era() {
    let heredoc =
        "      ~ script = <<~EOT\n            - kept\n          - old\n          + new\n        EOT";
    check(&updated(heredoc), &["these lines change - old + new", "!kept", "!missing"]);
    let policy = "      ~ policy = jsonencode(\n          ~ {\n              ~ Days = 1 -> 2\n                # (1 unchanged attribute hidden)\n            }\n        )";
    check(&updated(policy), &["policy.Days = 1 -> 2", "!missing"]);
    check(updated(policy).split("        )").next().unwrap(), &["policy.Days = 1 -> 2", "missing"]);
    let flipped =
        |from, to| format!("~ {{\n~ open = {from} -> {to}\n# (1 unchanged attribute hidden)\n}},\n");
    check(
        &updated(&format!("~ doors = [\n{}{}]", flipped(1, 2), flipped(3, 4))),
        &["open = 1 -> 2", "open = 3 -> 4", "!added"],
    );
    let spacing = "      ~ policy = jsonencode( # whitespace changes\n            {\n                Days = 1\n            }\n        )";
    check(&updated(spacing), &["only the white space", "!missing"]);
    check(
        &format!("`{}`", updated("~ a = 1 -> 2").trim_start()),
        &["shop_cart.a will be updated", "a = 1 -> 2"],
    );
    check(
        "~ shop_cart.a\n    tags.#:     \"1\" => \"2\"\n    tags.a.b:c: \"\" => \"x\"\n    pin: \"<sensitive>\" => \"<sensitive>\" (attribute changed)\n",
        &["tags[\"a.b:c\"] = \"x\"", "pin = (sensitive value)"],
    );
    check("~ shop_cart.a\n    item.#: \"2\" => \"1\"\n    item.12345.name: \"x\" => \"x\"\n", &["- item"]);
}

#[test]
fn a_replacement_is_told_even_from_a_scrap() {
    for scrap in [
        "It says:\n```  ~ zone = \"n\" -> \"s\" # forces replacement ```\nWhy?",
        "...\n    zone: \"n\" => \"s\" (forces new resource)\n",
    ] {
        check(scrap, &["1 to replace", "zone = \"n\" -> \"s\" # forces replacement", "address"]);
    }
}

#[test]
fn a_replacement_without_a_mark_says_so() {
    let modern = "# shop_cart.a must be replaced\n-/+ resource \"shop_cart\" \"a\" {\n~ zone = 1 -> 2\n}\n";
    let flat = "-/+ shop_cart.a\n    id: \"1\" => <computed> (forces new resource)\n";
    for paste in [modern, flat] {
        check(paste, &["does not mark what forces it"]);
    }
    check(&modern.replace("-> 2", "-> 2 # forces replacement"), &["!does not mark"]);
}

#[test]
fn an_old_apply_stands_in_for_its_plan() {
    let entry = "  size: \"1\" => \"2\"\n";
    let apply = format!("shop_cart.a: Modifying... (ID: 7)\n{entry}shop_cart.a: Modifications complete\n");
    check(
        &format!("resource \"shop_cart\" \"a\" {{}}\n{apply}"),
        &["size = \"1\" -> \"2\"", "Terraform 0.11.14"],
    );
    let plan = format!("~ shop_cart.a\n{entry}\nPlan: 0 to add, 1 to change, 0 to destroy.\n");
    assert_eq!(text(&format!("{plan}{apply}")), text(&plan));
}

#[test]
fn an_element_that_only_a_count_tells_of_is_nobody_s_twin() {
    let plan = "~ shop_cart.a\n    item.#: \"1\" => \"2\"\n    item.1111.name: \"x\" => \"\"\n    \
                item.2222.name: \"\" => \"x\"\n    item.2222.size: \"\" => \"3\"\n    item.33";
    check(plan, &["1 changed: `size`; 1 added", "only part of the change"]);
}

#[test]
fn a_heading_ends_where_its_line_break_was_lost() {
    let joined = updated("      ~ a = 1 -> 2").replacen('\n', "", 3);
    check(&joined, &["shop_cart.a will be updated in-place", "missing", "!resource"]);
}

#[test]
fn what_a_value_holds_is_neither_an_error_nor_a_configuration() {
    let plan = updated(
        "      ~ text = <<-EOT\n            Error: none\n            variable \"a\" {\n          + }\n        EOT",
    );
    let explanation = explain(&plan);
    assert_eq!((explanation.other_errors.len(), explanation.bug_report), (0, None));
    assert_eq!(explanation.plans[0].notes, [""; 0]);
}

#[test]
fn markdown_keeps_pasted_text_as_text() {
    let error = "When applying changes to a_b.c, provider \"a\" produced an unexpected new value: .a: odd [link](x) @team <b>";
    let markdown = planscope_paste::markdown(&explain(&format!(
        "{}{error}",
        updated("~ a = 1 -> 2").replace("cart.a will", "cart.a[\"```\u{7}\"] will")
    )));
    assert!(markdown.contains("\\[link\\](x) @\u{200b}team \\<b\\>"), "{markdown}");
    assert!(markdown.contains("````diff") && !markdown.contains('\u{7}'), "{markdown}");
}
