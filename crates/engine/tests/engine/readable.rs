//! The plan as it should read.

use planscope_explain::{Comparing, compare_values, hidden};
use planscope_scenario::report::{ChangeAction, ChangeNode};
use planscope_value::{Marks, Path, Step, Value};

use crate::configurations::{deferred_read, edited_header};
use crate::run;

fn origins(scenario: planscope_scenario::Scenario) -> ChangeNode {
    let plan = run(scenario).1.steps.into_iter().find(|step| step.name == "edit-plan").unwrap();
    let nodes = plan.changes.into_iter().filter_map(|change| change.attributes).flatten();
    nodes.into_iter().find(|node| node.name == "origin").unwrap()
}

fn summary(node: &ChangeNode) -> &str {
    node.reading.as_ref().map_or("", |reading| &reading.summary)
}

#[test]
fn removed_and_added_elements_read_as_what_changed() {
    use ChangeAction::{Create, Delete};
    let origin = origins(edited_header());
    assert_eq!(
        origin.children.iter().map(|node| node.action).collect::<Vec<_>>(),
        [Delete, Delete, Create, Create]
    );
    assert_eq!(summary(&origin), "1 changed: `value`; 1 unchanged, shown only because `\"\"` became `null`");
    let elements =
        origin.readable_children().iter().map(|node| (node.label.as_deref().unwrap(), node.is_noise));
    assert_eq!(
        elements.collect::<Vec<_>>(),
        [("origin_id = \"images\"", false), ("origin_id = \"pages\"", true)]
    );
    let header =
        origin.readable_children()[0].children.iter().find(|node| node.name == "custom_header").unwrap();
    assert_eq!(summary(header), "1 changed: `value`");
}

#[test]
fn an_element_with_an_unknown_only_may_change() {
    assert!(summary(&origins(deferred_read())).starts_with("1 may change: `value` and"));
}

fn rule(name: &str, port: i64, note: Value) -> Value {
    Value::object([("name", Value::string(name)), ("port", Value::number(port)), ("note", note)])
}

fn pasted(olds: Vec<Value>, news: Vec<Value>, comparing: Comparing) -> ChangeNode {
    let [before, after] = [olds, news].map(|rules| Value::object([("rule", Value::tuple(rules))]));
    compare_values(&before, &after, &comparing).remove(0)
}

const SDK: Comparing = Comparing { schema: None, replace_paths: &[], blanks_are_noise: true };

#[test]
fn values_without_a_schema_are_paired_too() {
    let empty = || Value::string("");
    let olds = || vec![rule("a", 1, empty()), rule("b", 2, empty()), rule("c", 3, empty())];
    let news = || vec![rule("b", 5, Value::NULL), rule("a", 1, Value::NULL), rule("d", 4, Value::NULL)];
    let expected =
        "1 changed: `port`; 1 added; 1 removed; 1 unchanged, shown only because `\"\"` became `null`";
    assert_eq!(summary(&pasted(olds(), news(), SDK)), expected);
    assert!(!summary(&pasted(olds(), news(), Comparing::default())).contains("unchanged"));
    let replace_paths = &[Path(vec![Step::Attribute("rule".into())])];
    assert!(pasted(olds(), news(), Comparing { replace_paths, ..SDK }).forces_replacement);
}

#[test]
fn what_cannot_be_seen_is_never_noise() {
    let secret = || Value::string("hunter2").marked(Marks::SENSITIVE);
    let with = |blank: Value, other: Value| {
        vec![
            rule("a", 1, Value::NULL),
            Value::object([("name", Value::string("b")), ("blank", blank), ("other", other)]),
        ]
    };
    let noise = |before, after| pasted(with(Value::string(""), before), with(Value::NULL, after), SDK);
    assert!(noise(Value::number(1), Value::number(1)).is_noise);
    for (before, after) in [
        (secret(), secret()),
        (hidden(1), hidden(1)),
        (hidden(1), hidden(2)),
        (Value::string(""), Value::dynamic()),
    ] {
        let node = noise(before, after);
        assert!(!node.is_noise && summary(&node).starts_with("1 may change"), "{node:?}");
        assert!(!format!("{node:?}").contains("hunter2"));
    }
}

#[test]
fn elements_that_change_places_stay_a_list() {
    let (a, b) = (rule("a", 1, Value::NULL), rule("b", 2, Value::NULL));
    let node = pasted(vec![a.clone(), b.clone()], vec![b, a], SDK);
    assert!(node.reading.is_none() && !node.is_noise && node.action == ChangeAction::Update);
}

#[test]
fn the_tree_hides_a_copy_that_lost_its_mark() {
    let text = "resource \"terraform_data\" \"a\" {\n  input = sensitive(\"hunter2\")\n}\n";
    let applied = format!("{:?}", run(crate::scenario(&[text])).1.steps[2].changes);
    assert!(applied.contains("\"output\"") && !applied.contains("hunter2"), "{applied}");
}
