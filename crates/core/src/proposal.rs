//! The new state that Terraform proposes to a provider: the configuration, with the prior state's
//! values wherever a computed attribute is left out.

use planscope_provider::schema::{Attribute, Block, Member, Nesting};
use planscope_scenario::{Behaviour, Terraform};
use planscope_value::{Data, Step, Value};

/// The values have no marks.
pub fn propose(terraform: Terraform, schema: &Block, prior: &Value, config: &Value) -> Value {
    if !config.is_present() {
        return if config.is_null() { config.clone() } else { prior.clone() };
    }
    Value::object(schema.members().map(|member| {
        let (prior, config) = (prior.attribute(member.name()), config.attribute(member.name()));
        let proposed = match (member, nested_schema(member)) {
            (Member::Attribute(attribute), _) if attribute.computed && config.is_null() => {
                if was_configured(attribute, &prior) { config } else { prior }
            }
            (_, Some((nesting, block))) => propose_nested(terraform, nesting, block, &prior, &config),
            (_, None) => config,
        };
        (member.name().clone(), proposed)
    }))
}

/// For each configured element of a set, the index of the prior element that it takes over: the
/// first unused one that fits.
pub fn pair_set_elements(
    terraform: Terraform,
    block: &Block,
    prior: &[Value],
    config: &[Value],
) -> Vec<Option<usize>> {
    let mut unused: Vec<usize> = (0..prior.len()).rev().collect();
    let fits = |prior: &Value, config: &Value| {
        if terraform.has(Behaviour::SetElementsMatchByConfiguredLeaves) {
            could_come_from(block, prior, config)
        } else {
            without_computed(block, prior).is_equal(config)
        }
    };
    let take =
        |config| unused.iter().rposition(|index| fits(&prior[*index], config)).map(|at| unused.remove(at));
    config.iter().map(take).collect()
}

/// The schema of a member's elements, where Terraform knows it.
pub(crate) fn nested_schema(member: Member<'_>) -> Option<(Nesting, &Block)> {
    match member {
        Member::Attribute(attribute) => {
            attribute.nested.as_ref().map(|nested| (nested.nesting, &*nested.block))
        }
        Member::Block(nested) => Some((nested.nesting, &nested.block)),
    }
}

/// Changes each object of a nested block type or nested attribute.
pub(crate) fn map_objects(nesting: Nesting, value: &Value, change: &mut dyn FnMut(&Value) -> Value) -> Value {
    match nesting {
        _ if !value.is_present() => value.clone(),
        Nesting::Single | Nesting::Group => change(value),
        Nesting::List | Nesting::Set | Nesting::Map => value.map_children(&mut |_, element| change(element)),
    }
}

fn propose_nested(
    terraform: Terraform,
    nesting: Nesting,
    block: &Block,
    prior: &Value,
    config: &Value,
) -> Value {
    match nesting {
        _ if !config.is_present() => config.clone(),
        Nesting::Single | Nesting::Group => propose(terraform, block, prior, config),
        Nesting::List if !prior.is_known() => {
            let unknown = Value::unknown(block.implied_type().clone());
            config.map_children(&mut |_, element| propose(terraform, block, &unknown, element))
        }
        _ if prior.element_count() == 0 => config.clone(),
        Nesting::List | Nesting::Map => config.map_children(&mut |step, element| match prior.child(&step) {
            Some(prior) => propose(terraform, block, prior, element),
            None => element.clone(),
        }),
        Nesting::Set => {
            let mut pairs = pair_set_elements(terraform, block, prior.items(), config.items()).into_iter();
            config.map_children(&mut |_, element| match pairs.next().flatten() {
                Some(index) => propose(terraform, block, &prior.items()[index], element),
                None => element.clone(),
            })
        }
    }
}

/// Whether the prior value of an optional, computed, nested attribute holds something that only a
/// configuration could have put there.
fn was_configured(attribute: &Attribute, prior: &Value) -> bool {
    let Some(nested) = attribute.nested.as_ref().filter(|_| attribute.optional) else { return false };
    let holds_argument = |object: &Value| {
        nested.block.attributes.iter().any(|inner| {
            let value = object.attribute(&inner.name);
            value.is_present() && (!inner.computed || was_configured(inner, &value))
        })
    };
    match nested.nesting {
        Nesting::Single | Nesting::Group => holds_argument(prior),
        _ => prior.values().any(holds_argument),
    }
}

/// Whether the two objects differ only in computed attributes that the configuration leaves out.
/// A set among them must be equal as a whole.
fn could_come_from(block: &Block, prior: &Value, config: &Value) -> bool {
    prior.entries().iter().all(|(name, prior)| {
        let (Some(config), Some(member)) = (config.get(name), block.member(name)) else { return false };
        match (nested_schema(member), member) {
            _ if prior == config => true,
            _ if matches!(config.ty(), planscope_value::Type::Set(_)) => false,
            (Some((Nesting::Single | Nesting::Group, inner)), _) => could_come_from(inner, prior, config),
            (Some((_, inner)), _) => prior.children().all(|(step, prior): (Step, _)| {
                config.child(&step).is_some_and(|config| could_come_from(inner, prior, config))
            }),
            (None, Member::Attribute(attribute)) => attribute.computed && config.is_null(),
            (None, Member::Block(_)) => false,
        }
    })
}

fn without_computed(block: &Block, object: &Value) -> Value {
    if !matches!(object.data(), Data::Object(_)) {
        return object.clone();
    }
    object.map_children(&mut |step, value| match step.name().and_then(|name| block.member(name)) {
        Some(Member::Attribute(attribute)) if attribute.computed => Value::null(attribute.ty.clone()),
        Some(Member::Block(nested)) => {
            map_objects(nested.nesting, value, &mut |element| without_computed(&nested.block, element))
        }
        _ => value.clone(),
    })
}
