use planscope_value::{GoSyntax, Marks, Number, Type, Value, convert, unify};
use serde_json::json;

fn number(text: &str) -> Number {
    Number::parse(text).unwrap()
}

fn value(json: &serde_json::Value) -> Value {
    Value::from_plain_json(json).unwrap()
}

#[test]
fn numbers_print_at_their_own_precision() {
    assert_eq!(number("0.1").plus(&number("0.2")).unwrap().to_string(), "0.3");
    assert_eq!(Number::from(1).divided_by(&3.into()).unwrap().to_string(), "0.33333333333333333334");
    assert_eq!(number("1").divided_by(&3.into()).unwrap().to_string().len(), 157);
    assert_eq!(
        number("1e30").times(&number("-2.5")).unwrap().to_string(),
        "-2500000000000000000000000000000"
    );
    assert_eq!(number("-7").modulo(&number("3")).unwrap().to_string(), "-1");
    assert_eq!(number("0.00012").to_string(), "0.00012");
    assert_eq!(number("2.5").to_fixed(Some(0)), "2");
    assert_eq!(number("12345678901").to_general(Some(10)), "1.23456789e+10");
    assert_eq!(Number::from_f64(0.1).unwrap(), number("0.1"));
    assert!(Number::parse("1e999999999").is_err());
}

#[test]
fn sets_sort_and_merge_only_what_is_known() {
    let unknown = Value::unknown(Type::String);
    let items = [Value::null(Type::String), unknown.clone(), "b".into(), unknown, "a".into(), "b".into()];
    assert_eq!(
        GoSyntax(&Value::set(Type::String, items)).to_string(),
        r#"cty.SetVal([]cty.Value{cty.StringVal("a"), cty.StringVal("b"), cty.UnknownVal(cty.String), cty.UnknownVal(cty.String), cty.NullVal(cty.String)})"#
    );
    let objects = convert(&value(&json!([{"port": 80}, {"port": 443}])), &Type::set(Type::Dynamic)).unwrap();
    assert_eq!(objects.to_json(), json!([{"port": 443}, {"port": 80}]));
}

#[test]
fn a_set_takes_over_the_marks_of_its_elements() {
    let set = Value::set(Type::String, [Value::string("a").marked(Marks::SENSITIVE)]);
    assert!(set.is_sensitive() && !set.items()[0].is_sensitive());
}

#[test]
fn conversion_unifies_elements_and_names_the_place_that_fails() {
    let list = convert(&value(&json!([1, "a", null])), &Type::list(Type::Dynamic)).unwrap();
    assert_eq!((list.ty(), list.to_json()), (Type::list(Type::String), json!(["1", "a", null])));
    let error = convert(&value(&json!([{"a": "x"}])), &Type::list(Type::object([("a", Type::Number)])));
    assert_eq!(error.unwrap_err().to_string(), "[0].a: a number is required");
}

#[test]
fn unlike_structures_unify_as_collections() {
    let types = [value(&json!({"a": 1})).ty(), value(&json!({"b": "x"})).ty()];
    assert_eq!(unify(&types), Some(Type::map(Type::String)));
    assert_eq!(unify(&[Type::tuple([]), Type::list(Type::Bool)]), Some(Type::list(Type::Bool)));
    assert_eq!(unify(&[Type::Number, Type::Bool]), None);
}

#[test]
fn refinements_can_decide_equality() {
    let id = Value::unknown(Type::String);
    assert_eq!(id.equals(&Value::NULL), None);
    assert_eq!(id.clone().refined_not_null().equals(&Value::NULL), Some(false));
    assert_eq!(id.refined(|known| known.prefix = "vpc-".into()).equals(&"sg-1".into()), Some(false));
}

#[test]
fn state_json_keeps_the_type_behind_any() {
    let ty = Type::object([("input", Type::Dynamic)]);
    let original = Value::object([("input", Value::set(Type::String, ["a".into()]))]);
    let stored = original.to_typed_json(&ty);
    assert_eq!(stored, json!({"input": {"value": ["a"], "type": ["set", "string"]}}));
    assert_eq!(Value::from_json(&stored, &ty), Ok(original));
}

#[test]
fn a_saved_plan_keeps_512_bits_of_a_number() {
    let power = num_bigint::BigInt::from(1) << 600;
    let exact = Number::from_integer(&power + 1).unwrap();
    assert_eq!(exact.as_saved(), Number::from_integer(power).unwrap());
    assert_ne!(exact.as_saved(), exact);
}
