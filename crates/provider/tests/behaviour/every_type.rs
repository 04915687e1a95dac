//! With a well-behaved configuration, the plan after an apply is empty, whatever the resource type.

use std::rc::Rc;

use planscope_core::propose;
use planscope_provider::pack::catalogue::CATALOGUE;
use planscope_provider::schema::{Block, Check, Member, Nesting, Plugin, ResourceSchema, SchemaKind};
use planscope_provider::{Cloud, Configured, Provider};
use planscope_scenario::{Revision, Terraform};
use planscope_value::{Type, Value};

/// How deep optional blocks are written. The WAF types have thousands of blocks below this.
const DEPTH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Arguments {
    Required,
    All,
}

fn sample(member: Member, ty: &Type, variant: usize) -> Value {
    let facts = member.facts();
    let checks =
        facts.validators.iter().chain(&facts.element_validators).flat_map(|validator| &validator.any_of);
    let mut allowed = checks.filter_map(|check| match check {
        Check::OneOf { values, .. } => values.get(variant % values.len().max(1)),
        _ => None,
    });
    match ty {
        Type::Bool => Value::bool(variant == 0),
        Type::Number => Value::number(variant + 1),
        Type::List(element) | Type::Set(element) => Value::sequence(
            ty.clone(),
            (0..3).map(|index| sample(member, element, variant + index)).collect(),
        ),
        Type::Map(element) => {
            Value::mapping(ty.clone(), vec![("key".into(), sample(member, element, variant))])
        }
        Type::Object(fields) => {
            Value::object(fields.iter().map(|(name, ty)| (name.clone(), sample(member, ty, variant))))
        }
        _ if member.name().ends_with("kms_key_id") => "arn:aws:kms:us-east-1:123456789012:key/one".into(),
        _ if member.name() == "task_definition" => "web:1".into(),
        _ if member.name() == "minimum_protocol_version" => "TLSv1".into(),
        _ => allowed
            .next()
            .map_or_else(|| Value::string(format!("v{variant}")), |value| Value::string(value.clone())),
    }
}

fn generated(block: &Block, arguments: Arguments, variant: usize, depth: usize) -> Value {
    Value::object(block.members().map(|member| {
        let (is_required, is_optional, most) = match member {
            Member::Attribute(attribute) => {
                (attribute.required, attribute.optional && attribute.name != "id", 2)
            }
            Member::Block(nested) => (nested.min_items > 0, true, if nested.max_items == 1 { 1 } else { 2 }),
        };
        let is_provider_owned = ["tags_all", "region"].contains(&member.name().as_str());
        let is_too_deep = depth >= DEPTH && member.inner().is_some();
        let is_wanted = arguments == Arguments::All && is_optional && !is_provider_owned && !is_too_deep;
        let value = match member.inner() {
            _ if !(is_required || is_wanted) => member.empty_value(),
            None => sample(member, &member.ty(), variant),
            Some((nesting, inner)) => {
                // In the SDK, a set's element with nothing in it matches none in the state.
                let is_bare = nesting == Nesting::Set && !inner.attributes.iter().any(|each| each.required);
                let arguments = if is_bare { Arguments::All } else { arguments };
                let object = |index| generated(inner, arguments, variant + index, depth + 1);
                match nesting {
                    Nesting::Single | Nesting::Group => object(0),
                    Nesting::Map => Value::mapping(member.ty(), vec![("key".into(), object(0))]),
                    _ => Value::sequence(
                        member.ty(),
                        (0..if depth == 0 { most } else { 1 }).map(object).collect(),
                    ),
                }
            }
        };
        (member.name().clone(), value)
    }))
}

/// `None` if the provider's own checks refuse the made-up arguments.
fn unsettled(provider: &Configured, schema: &ResourceSchema, config: &Value) -> Option<Vec<String>> {
    let plan = |prior: &Value| {
        let proposed = propose(Terraform::LATEST, &schema.block, prior, config);
        Some(provider.plan(schema, prior, &proposed, config)).filter(|planned| planned.problems.is_empty())
    };
    let (nothing, mut cloud) = (Value::null(schema.block.implied_type().clone()), Cloud::default());
    let planned = plan(&nothing)?.value;
    let applied = provider.apply(schema, "it", &nothing, &planned, config, &mut cloud).ok()?;
    assert!(applied.is_wholly_known(), "{}", schema.name);
    assert!(applied.ty().conforms_to(schema.block.implied_type()), "{}", schema.name);
    if schema.plugin == Plugin::Framework {
        assert_eq!(
            planscope_core::incompatibilities(&schema.block, &planned, &applied).len(),
            0,
            "{}",
            schema.name
        );
    }
    let refreshed = provider.read(schema, "it", &applied, &cloud);
    let again = plan(&refreshed)?.value;
    let changed = again.entries().iter().filter(|(name, value)| refreshed.get(name) != Some(value));
    Some(changed.map(|(name, _)| name.to_string()).collect())
}

#[test]
fn the_plan_after_an_apply_is_empty() {
    let (mut faults, mut tried, mut refused) = (vec![], 0, 0);
    for listing in CATALOGUE {
        let provider = Provider::new(Rc::new(planscope_packs::open(*listing)), &[]);
        let configured = provider.configure(&provider.config_schema().unwrap().block.empty_value());
        for name in provider.names(SchemaKind::Resource) {
            let schema = provider.schema(SchemaKind::Resource, &name).unwrap();
            for arguments in [Arguments::Required, Arguments::All] {
                tried += 1;
                match unsettled(&configured, &schema, &generated(&schema.block, arguments, 0, 0)) {
                    None => refused += 1,
                    Some(changed) if changed.is_empty() => {}
                    Some(changed) => {
                        faults.push(format!("{} {name} with {arguments:?}: {changed:?}", listing.version));
                    }
                }
            }
        }
    }
    assert!(faults.is_empty(), "{} of {tried}:\n{}", faults.len(), faults.join("\n"));
    assert!(refused * 100 < tried, "{refused} of {tried} were refused");
}

#[test]
fn every_data_source_gives_the_same_known_answer_twice() {
    for listing in CATALOGUE {
        let provider = Provider::new(Rc::new(planscope_packs::open(*listing)), &[]);
        let configured = provider.configure(&provider.config_schema().unwrap().block.empty_value());
        let mut cloud = Cloud::default();
        for name in provider.names(SchemaKind::DataSource) {
            let schema = provider.schema(SchemaKind::DataSource, &name).unwrap();
            let config = generated(&schema.block, Arguments::Required, 0, 0);
            let mut read = || {
                configured.read_data(&schema, &config, None, &Revision::default(), &mut cloud).unwrap().value
            };
            let value = read();
            assert!(value.is_wholly_known() && value.ty().conforms_to(schema.block.implied_type()), "{name}");
            assert_eq!(value, read(), "{name}");
        }
    }
}
