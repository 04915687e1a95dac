//! Random values, printed as Terraform prints them and then dirtied, are read back as they were.

use planscope_value::{GoSyntax, Number, Type, Value};
use proptest::prelude::*;

use super::dirt::DIRT;
use super::*;

/// Terraform's wrapping swallows a run of spaces, so no reader can bring back more than one.
const TEXT: &str = r#"([a-zé中"\\\n\t(){}\[\],:.#|>=-]{1,12} ?){0,12}"#;

fn ty() -> impl Strategy<Value = Type> {
    prop::sample::select(&[0, 1, 2][..])
        .prop_map(|kind| [Type::String, Type::Number, Type::Bool][kind].clone())
        .prop_recursive(3, 12, 4, |inner| {
            prop_oneof![
                inner.clone().prop_map(Type::list),
                inner.clone().prop_map(Type::set),
                inner.clone().prop_map(Type::map),
                prop::collection::vec(inner.clone(), 0..3).prop_map(Type::tuple),
                prop::collection::btree_map("[a-z_]{1,9}", inner, 0..4).prop_map(Type::object),
            ]
        })
}

fn value(ty: &Type) -> BoxedStrategy<Value> {
    let own = ty.clone();
    let present = match ty {
        Type::Bool => any::<bool>().prop_map(Value::bool).boxed(),
        Type::Number => prop_oneof![
            any::<i64>().prop_map(|number| Value::number(Number::parse(&number.to_string()).unwrap())),
            (-1e9..1e9).prop_map(|number| Value::number(Number::from_f64(number).unwrap())),
            Just(Value::number(Number::parse("0.1").unwrap())),
        ]
        .boxed(),
        Type::List(element) | Type::Set(element) => prop::collection::vec(value(element), 0..3)
            .prop_map(move |items| Value::sequence(own.clone(), items))
            .boxed(),
        Type::Map(element) => prop::collection::btree_map(TEXT, value(element), 0..3)
            .prop_map(move |entries| Value::map(own.element().unwrap().clone(), entries))
            .boxed(),
        Type::Tuple(types) => types.iter().map(value).collect::<Vec<_>>().prop_map(Value::tuple).boxed(),
        Type::Object(types) => types
            .iter()
            .map(|(name, ty)| (Just(name.clone()), value(ty)))
            .collect::<Vec<_>>()
            .prop_map(Value::object)
            .boxed(),
        _ => TEXT.prop_map(Value::string).boxed(),
    };
    let unknown = Value::unknown(ty.clone());
    prop_oneof![10 => present, 1 => Just(Value::null(ty.clone())), 1 => Just(unknown.clone()), 1 => Just(unknown.refined_not_null())].boxed()
}

fn error(element: &Value) -> String {
    let detail = format!(
        "When expanding the plan for a_b.c to include new values learned so far during apply, provider \"a\" produced an \
         invalid new value for .item: planned set element {} does not correlate with any element in actual.\n\n\
         This is a bug in the provider, which should be reported in the provider's own issue tracker.",
        GoSyntax(element)
    );
    let mut page = Page::default();
    page.push("╷\n│ Error: Provider produced inconsistent final plan\n│ \n").prose("│ ", &detail).push("╵\n");
    page.finish()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn values_survive_printing_and_dirt(element in ty().prop_flat_map(|ty| value(&ty)), (kind, dirty) in prop::sample::select(&DIRT[..])) {
        let paste = dirty(&error(&element));
        prop_assert_eq!(planscope_paste::quoted_values(&paste), [element], "{}:\n{}", kind, paste);
    }
}
