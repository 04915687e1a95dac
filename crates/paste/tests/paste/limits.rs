//! No input may overflow the stack, or take time out of proportion to its length.

use proptest::prelude::*;
use serde_json::json;

use super::*;

const ERROR: &str =
    "When applying changes to a_b.c, provider \"a\" produced an unexpected new value: .a: was ";
const PLAN: &str = "  # a_b.c will be updated in-place\n  ~ resource \"a_b\" \"c\" {\n";

#[test]
fn deep_nesting_counts_as_cut_off() {
    let deep = |opening: &str| opening.repeat(20_000);
    check(&format!("{ERROR}{}", deep("cty.ListVal([]cty.Value{")), &["cut off"]);
    check(&format!("{ERROR}cty.NullVal({}", deep("cty.List(")), &["cut off"]);
    check(&format!("{PLAN}{}", deep("~ a {\n")), &["can't be read"]);
    check(&format!("~ a_b.c\n  {}a: \"1\" => \"2\"\n", deep("a.0.")), &["\"1\" -> \"2\""]);
    let value = deep("[") + &deep("]");
    let change = format!(r#"{{"actions":["update"],"before":{{"a":{value}}},"after":{{"a":[{value}]}}}}"#);
    check(&format!(r#"{{"resource_changes":[{{"address":"a_b.c","change":{change}}}]}}"#), &["too deep"]);
}

#[test]
fn a_paste_past_the_limit_is_refused() {
    check(&"a".repeat(planscope_paste::MAX_BYTES + 1), &["larger than 128 MB"]);
}

#[test]
fn only_the_first_failures_are_explained() {
    let log: String = (0..80)
        .flat_map(|index| {
            [ERROR.replace(".a:", &format!(".a{index}:")), "null, but now cty.True.\n╵\n".into()]
        })
        .collect();
    assert_eq!(explain(&log).failures.len(), 50);
    check(&log, &["Only the first 50"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_mangling_panics(
        name in prop::sample::select(&["acl-error.txt", "acl-plan.txt", "secret-plan.txt", "secret-plan.json", "flat-plan-0.11.txt", "stream.txt", "report-0.6.15.md"][..]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..60_usize, "[\\]\\[{}()\"\\\\é│\n\r\x1b.:=<#~ 0m-]{0,4}"), 1..8),
    ) {
        let mut paste = recorded(name);
        for (at, length, insertion) in edits {
            let start = paste.floor_char_boundary(at.index(paste.len()));
            paste.replace_range(start..paste.ceil_char_boundary(start + length), &insertion);
        }
        prop_assert!(!text(&paste).is_empty());
        drop((planscope_paste::read(&paste, &packs), planscope_paste::scenario(&paste, &packs)));
    }
}

#[test]
fn noise_is_told_from_real_changes_past_the_trees_that_are_shown() {
    let change = |index: usize, note: Option<&str>| {
        let items = |note| json!({ "item": [{ "name": "x", "note": note }, { "name": "y" }] });
        json!({ "address": format!("a_b.c[{index}]"), "change": { "actions": ["update"], "before": items(Some("")), "after": items(note) } })
    };
    let changes: Vec<_> = (0..1500).map(|index| change(index, (index % 10 > 0).then_some("new"))).collect();
    let json = json!({ "resource_changes": changes }).to_string();
    let block = |symbol: char, note: &str| {
        format!("{symbol} item {{\n{symbol} name = \"x\"\n{symbol} note = {note}\n}}\n")
    };
    let printed = (0..1500).flat_map(|index| {
        let (old, new) =
            (block('-', "\"\" -> null"), block('+', if index % 10 > 0 { "\"new\"" } else { "null" }));
        [PLAN.replace("c will", &format!("c[{index}] will")), old, new, "}\n".into()]
    });
    for plan in [json, printed.collect()] {
        check(
            &plan,
            &[
                "1350 to update. Noise only: 150 updates",
                "Past the first 1000",
                "a_b.c[1499] will be updated",
            ],
        );
    }
}

#[test]
fn a_real_change_does_not_pass_for_the_noise_that_it_resembles() {
    let update = |index: usize, ports: [usize; 2], key: &str| {
        let item = |symbol: char, name: usize, port: usize| {
            format!(
                "{symbol} item {{\n{symbol} name = \"n{name}\"\n{symbol} port = {port}\n{symbol} key = {key}\n}}\n"
            )
        };
        let items = [
            item('-', index, 80),
            item('-', index + 1, 443),
            item('+', index, ports[0]),
            item('+', index + 1, ports[1]),
        ];
        PLAN.replace("c will", &format!("c[{index}] will")) + &items.concat() + "}\n"
    };
    let mut plan: String = (0..1100).map(|index| update(index, [80, 443], "\"k\"")).collect();
    plan.extend([update(2000, [443, 80], "\"k\""), update(2001, [80, 443], "(sensitive value)")]);
    check(
        &plan,
        &["2 to update. Noise only: 1100 updates", "a_b.c[1099] will be updated in-place (only noise)"],
    );
}

#[test]
fn nor_does_one_in_plan_json() {
    let update = |index: usize, ports: [usize; 2], is_sensitive: bool| {
        let items = |ports: [usize; 2], note: Option<&str>| {
            let item =
                |at: usize| json!({ "name": format!("n{}", index + at), "port": ports[at], "note": note });
            json!({ "item": [item(0), item(1)] })
        };
        let change = json!({
            "actions": ["update"],
            "before": items([80, 443], Some("")),
            "after": items(ports, None),
            "after_sensitive": { "item": [{ "port": is_sensitive }, {}] },
        });
        json!({ "address": format!("a_b.c[{index}]"), "change": change })
    };
    let mut changes: Vec<_> = (0..1100).map(|index| update(index, [80, 443], false)).collect();
    changes.extend([update(2000, [443, 80], false), update(2001, [80, 443], true)]);
    check(&json!({ "resource_changes": changes }).to_string(), &["2 to update. Noise only: 1100 updates"]);
}

#[test]
fn the_page_gets_every_resource_and_asks_for_a_tree() {
    let update =
        |index: usize, lines: &str| PLAN.replace("c will", &format!("c[{index}] will")) + lines + "}\n";
    let many: String = (0..20_000).flat_map(|key| [format!("~ a{key} = 1 -> 2"), "\n".into()]).collect();
    let plan: String =
        (0..3000).map(|index| update(index, if index == 0 { &many } else { "~ size = 1 -> 2\n" })).collect();
    let changes = planscope_paste::read(&plan, &packs).explanation.unwrap().plans.remove(0).step.changes;
    assert_eq!(changes.len(), 3000);
    assert_eq!([0, 1, 2999].map(|index| changes[index].attributes.is_some()), [false, true, false]);
    let tree = |address| planscope_paste::change(&plan, &packs, 0, false, address);
    assert_eq!(tree("a_b.c[2999]").ok(), changes[1].attributes);
    assert_eq!(tree("a_b.c[0]").unwrap().last().unwrap().name, "and 19500 more, too many to show");
    assert!(tree("a_b.d").is_err());
}
