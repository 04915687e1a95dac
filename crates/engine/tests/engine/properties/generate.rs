//! Random well-typed source text.

use proptest::prelude::*;
use proptest::sample::select;

/// The ways to write each kind of expression. `<kind>` is a hole, and `?name` stands for an input.
const GRAMMAR: &[(&str, &str)] = &[
    (
        "string",
        r#""a" ¦ "b" ¦ "" ¦ ?text ¦ "a-${<string>}" ¦ "${<string>}é${<number>}" ¦ upper(<string>) ¦ join("-", <list>)
        ¦ (<bool> ? <string> : <string>) ¦ coalesce(<string>, "c") ¦ lookup(<map>, <string>, <string>)
        ¦ element(concat(<list>, ["d"]), <number>) ¦ format("x%s-%d", <string>, <number>) ¦ jsonencode(<map>)
        ¦ "%{for v in <list>}${v}%{endfor}" ¦ substr(<string>, 0, 2) ¦ replace(<string>, "a", <string>)"#,
    ),
    (
        "number",
        "0 ¦ 1 ¦ 2 ¦ ?count ¦ (<number> + <number>) ¦ (<number> * <number>) ¦ max(<number>, <number>)
        ¦ (<bool> ? <number> : <number>) ¦ length(<string>) ¦ length(<list>) ¦ length(<set>) ¦ length(<map>)",
    ),
    (
        "bool",
        r#"true ¦ false ¦ ?flag ¦ !<bool> ¦ (<bool> && <bool>) ¦ (<bool> || <bool>) ¦ (<number> < <number>)
        ¦ (<number> >= <number>) ¦ (<number> == <number>) ¦ (<string> == <string>) ¦ (<string> != null)
        ¦ (<list> == <list>) ¦ (<set> == <set>) ¦ contains(<list>, <string>) ¦ anytrue([<bool>, <bool>])
        ¦ alltrue([<bool>, <bool>]) ¦ startswith(<string>, "a")"#,
    ),
    (
        "list",
        r#"tolist(["a"]) ¦ tolist(["b", "a", "b"]) ¦ ?names ¦ tolist([<string>, <string>]) ¦ concat(<list>, <list>)
        ¦ (<bool> ? <list> : <list>) ¦ sort(<list>) ¦ distinct(<list>) ¦ compact(<list>) ¦ reverse(<list>)
        ¦ keys(<map>) ¦ values(<map>) ¦ split("-", <string>) ¦ formatlist("%s.", <list>) ¦ tolist(<set>)"#,
    ),
    (
        "set",
        r#"toset(["a", "b"]) ¦ toset(?names) ¦ toset([<string>, <string>]) ¦ toset(<list>) ¦ setunion(<set>, <set>)
        ¦ setsubtract(<set>, <set>) ¦ setintersection(<set>, <set>) ¦ (<bool> ? <set> : <set>)"#,
    ),
    (
        "map",
        r#"tomap({ a = "b" }) ¦ tomap({ a = <string>, b = <string> }) ¦ tomap({ (<string>) = <string> })
        ¦ merge(<map>, <map>) ¦ tomap({ for k, v in <map> : "${k}-" => <string> }) ¦ (<bool> ? <map> : <map>)"#,
    ),
];

/// Each input's name, and the values that it may have.
pub const INPUTS: [(&str, &[&str]); 4] = [
    ("text", &[r#""""#, r#""a""#, r#""a-b""#]),
    ("count", &["0", "1", "3"]),
    ("flag", &["true", "false"]),
    ("names", &[r#"compact([""])"#, r#"tolist(["a"])"#, r#"tolist(["b", "b", ""])"#]),
];

pub fn expression() -> impl Strategy<Value = String> {
    select(GRAMMAR).prop_flat_map(|(kind, _)| of_kind(kind, 3))
}

pub fn of_kind(kind: &str, depth: u32) -> BoxedStrategy<String> {
    let (_, ways) = GRAMMAR.iter().find(|(name, _)| *name == kind).unwrap();
    let ways: Vec<_> =
        ways.split('¦').map(str::trim).filter(|way| depth > 0 || hole(way).is_none()).collect();
    select(ways).prop_flat_map(move |way| filled(way, depth.saturating_sub(1))).boxed()
}

/// The first hole: the text before it, its kind, and the text after it.
fn hole(text: &'static str) -> Option<(&'static str, &'static str, &'static str)> {
    text.match_indices('<').find_map(|(start, _)| {
        let (kind, after) = text[start + 1..].split_once('>')?;
        GRAMMAR.iter().any(|(name, _)| *name == kind).then_some((&text[..start], kind, after))
    })
}

fn filled(text: &'static str, depth: u32) -> BoxedStrategy<String> {
    let Some((before, kind, after)) = hole(text) else { return Just(text.to_owned()).boxed() };
    (of_kind(kind, depth), filled(after, depth))
        .prop_map(move |(inner, rest)| [before, &inner, &rest].concat())
        .boxed()
}

/// A `terraform_data` for each input, whose output is unknown in a first plan.
pub fn input_blocks() -> impl Strategy<Value = Vec<String>> {
    let block = |(name, values): (&'static str, &'static [&str])| {
        select(values)
            .prop_map(move |value| format!("resource \"terraform_data\" \"{name}\" {{ input = {value} }}\n"))
    };
    INPUTS.map(block).to_vec()
}

/// The expression with each input read from this attribute of its resource.
pub fn reading(expression: &str, attribute: &str) -> String {
    INPUTS.iter().fold(expression.to_owned(), |text, (name, _)| {
        text.replace(&format!("?{name}"), &format!("terraform_data.{name}.{attribute}"))
    })
}

/// The top-level blocks of a configuration, in which each resource may use the one before it.
pub fn configuration() -> impl Strategy<Value = Vec<String>> {
    let known = |keyword, kind| {
        of_kind(kind, 1).prop_map(move |text| format!("{keyword} = {}", reading(&text, "input")))
    };
    let repetition = prop_oneof![
        Just(String::new()),
        known("count", "number"),
        known("for_each", "set"),
        known("for_each", "map")
    ];
    let lifecycle = select(&["", "", "create_before_destroy = true", "ignore_changes = [input]"][..]);
    let resource =
        (repetition, expression(), select(&["input", "triggers_replace"][..]), lifecycle, any::<bool>());
    (input_blocks(), prop::collection::vec(resource, 1..5)).prop_map(|(mut blocks, resources)| {
        for (index, (repetition, value, argument, lifecycle, is_chained)) in resources.into_iter().enumerate() {
            let earlier = if is_chained && index > 0 { format!("local.l{}, terraform_data.r{0}", index - 1) } else { String::new() };
            blocks.extend([
                format!("locals {{ l{index} = {} }}\n", reading(&value, "output")),
                format!("output \"o{index}\" {{ value = local.l{index} }}\n"),
                format!(
                    "resource \"terraform_data\" \"r{index}\" {{\n{repetition}\n{argument} = [local.l{index}, {earlier}]\n\
                     lifecycle {{ {lifecycle} }}\n}}\n"
                ),
            ]);
        }
        blocks
    })
}
