//! What the page asks about one resource, to draw its what-if switches and its remote object.

use std::collections::BTreeSet;

use planscope_core::{Attributes, Run, Step};
use planscope_explain::{Viewer, concealed};
use planscope_provider::schema::{Member, Nesting};
use planscope_provider::{Side, hash_set};
use planscope_scenario::report::{NodeKind, SchemaFacts};
use planscope_value::{Marks, Type, Value};

/// Some types have thousands. The deepest are reached from the tree of changes.
const MOST_PATHS: usize = 400;

pub fn schema_facts(run: &Run, step: &Step, address: &str, path: &str) -> Option<SchemaFacts> {
    let change = step.plan.as_ref()?.changes.iter().find(|change| change.address.to_string() == address)?;
    let paths = change.schema.block.paths(MOST_PATHS).into_iter().map(|(path, _)| path.to_string());
    let paths: BTreeSet<_> = paths.chain((!path.is_empty()).then(|| path.to_owned())).collect();
    let paths = paths.into_iter().collect();
    if path.is_empty() {
        return Some(SchemaFacts { paths, ..SchemaFacts::default() });
    }
    let names: Vec<_> = path.split('.').collect();
    let (last, parents) = names.split_last()?;
    let holder =
        parents.iter().try_fold(&change.schema.block, |block, name| Some(block.member(name)?.inner()?.1))?;
    let member = holder.member(last)?;
    let kind = match (member, member.ty()) {
        (_, Type::Set(_)) => NodeKind::Set,
        (_, Type::List(_)) => NodeKind::List,
        (_, Type::Map(_)) => NodeKind::Map,
        (Member::Block(block), _) if block.nesting == Nesting::List => NodeKind::List,
        (Member::Block(_), _) => NodeKind::Block,
        (_, Type::Object(_)) => NodeKind::Object,
        _ => NodeKind::Leaf,
    };
    let inner = member.inner().map(|(_, block)| block);
    let fields = inner.iter().flat_map(|block| block.members()).map(|field| field.name().to_string());
    Some(SchemaFacts {
        kind,
        computed: match member {
            Member::Attribute(attribute) => attribute.computed,
            Member::Block(block) => block.computed,
        },
        force_new: member.facts().force_new,
        default: member.facts().default.as_ref().map(|default| Viewer { run, step }.shown(default)),
        fields: fields.collect(),
        paths,
        hashed: inner.map_or_else(Vec::new, |block| {
            let element = sample(block.implied_type(), SAMPLE_DEPTH);
            let hashed = hash_set(&change.schema, &names, &Value::set(element.ty(), [element]), Side::State);
            let parts =
                hashed.into_iter().flat_map(|hashed| hashed.elements).flat_map(|element| element.parts);
            let taken: BTreeSet<_> = parts.map(|part| part.field.to_string()).collect();
            taken.into_iter().filter(|field| !field.is_empty()).collect()
        }),
    })
}

/// Enough for each field of a set's element to hold something.
const SAMPLE_DEPTH: usize = 4;

/// A value with nothing blank in it, since a recipe may skip blank fields.
fn sample(ty: &Type, depth: usize) -> Value {
    match (ty, depth.checked_sub(1)) {
        (Type::String, _) => Value::string("a"),
        (Type::Number, _) => Value::number(1),
        (Type::Bool, _) => Value::bool(true),
        (Type::Object(fields), Some(depth)) => {
            Value::object(fields.iter().map(|(name, ty)| (name.clone(), sample(ty, depth))))
        }
        (Type::Map(element), Some(depth)) => {
            Value::mapping(ty.clone(), vec![("a".into(), sample(element, depth))])
        }
        (Type::List(element) | Type::Set(element), Some(depth)) => {
            Value::sequence(ty.clone(), vec![sample(element, depth)])
        }
        _ => Value::null(ty.clone()),
    }
}

/// The object as an apply left it, or as a plan's refresh found it.
pub fn remote_object(run: &Run, step: &Step, address: &str) -> Option<String> {
    let state =
        step.applied.as_ref().map(|applied| &applied.state).or(Some(&step.plan.as_ref()?.prior_state))?;
    let (_, object) =
        state.objects.iter().find(|(key, _)| key.deposed.is_none() && key.address.to_string() == address)?;
    let Attributes::Decoded { value, .. } = &object.attributes else { return None };
    Some(editable_json(run, value))
}

/// Indented, and without the attributes that are null or hold something sensitive or unknown.
pub fn editable_json(run: &Run, object: &Value) -> String {
    let is_open = |value: &Value| {
        !value.is_null()
            && value.is_wholly_known()
            && !(object.marks() | concealed(run, value, object).deep_marks()).contains(Marks::SENSITIVE)
    };
    let open = object.entries().iter().filter(|(_, value)| is_open(value));
    format!("{:#}", Value::object(open.cloned()).to_json())
}
