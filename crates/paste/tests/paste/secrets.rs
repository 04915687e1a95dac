use super::dirt::DIRT;
use super::*;

/// All that can be shown, copied, stored or shared of a paste.
fn everything(paste: &str) -> String {
    let read = planscope_paste::read(paste, &packs);
    let markdown = read.explanation.as_ref().map(planscope_paste::markdown);
    format!("{read:?} {markdown:?} {:?} {}", planscope_paste::scenario(paste, &packs), text(paste))
}

#[test]
fn no_form_of_a_plan_lets_a_sensitive_value_out() {
    let plan = recorded("secret-plan.json");
    let pretty = format!("{:#}", plan.parse::<serde_json::Value>().unwrap());
    let beside_its_text = format!("{}{plan}{}", recorded("secret-plan.txt"), recorded("secret-plan.txt"));
    let dirty = DIRT.iter().map(|(_, dirty)| dirty(&plan));
    for paste in [plan.clone(), pretty.clone(), plan.repeat(2), beside_its_text].into_iter().chain(dirty) {
        let all = everything(&paste);
        assert!(!all.contains("horse") && all.contains("(sensitive value)"), "{paste}\n{all}");
    }
}

#[test]
fn nor_does_a_plan_that_is_cut_anywhere() {
    let change = r#"{"address":"a_b.c","change":{"actions":["update"],"before":{"pin":"old horse"},"after":{"pin":"new horse"},"before_sensitive":{"pin":true},"after_sensitive":{"pin":true}}}"#;
    let plan = format!(r#"{{"format_version":"1.2","resource_changes":[{change},{change}]}}"#);
    for at in 0..plan.len() {
        for paste in
            [&plan[..at], &plan[at..], &format!("{}{}", &plan[..at], plan.get(at + 20..).unwrap_or_default())]
        {
            assert!(!everything(paste).contains("horse"), "{paste}");
        }
    }
}

#[test]
fn what_is_kept_has_the_same_explanation() {
    for name in ["secret-plan.json", "origins-plan.json", "waf-plan.json"] {
        let paste = recorded(name) + &recorded("acl-error.txt");
        let kept = planscope_paste::without_sensitive(&paste, &packs).unwrap();
        assert_eq!(text(&kept), text(&paste), "{name}");
        assert_eq!(
            planscope_paste::scenario(&kept, &packs),
            planscope_paste::scenario(&paste, &packs),
            "{name}"
        );
    }
}

#[test]
fn the_keys_of_a_sensitive_map_stay_hidden() {
    let plan = r#"{"format_version":"1.2","resource_changes":[{"address":"a_b.c","change":{"actions":["delete","create"],
        "before":{"pins":{"horse":"1"}},"after":{"pins":{}},"after_unknown":{"pins":{"horse":true}},
        "before_sensitive":{"pins":true},"replace_paths":[["pins","horse"]]}}]}"#;
    assert!(!everything(plan).contains("horse"));
    check(plan, &["pins = (sensitive value)", "forces replacement"]);
}

#[test]
fn nor_does_an_indented_plan_without_its_start() {
    let plan = recorded("secret-plan.json");
    let indented = plan.replace(",\"", ",\n  \"");
    for paste in [plan, indented] {
        let paste = recorded("acl-error.txt") + &paste[paste.find("\"planned_values").unwrap()..];
        assert!(!everything(&paste).contains("horse"), "{}", everything(&paste));
        check(&paste, &["terraform_data.copy must be replaced", "cut off", "FULL_CONTROL"]);
    }
}
