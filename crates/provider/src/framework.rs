//! How the plugin framework plans: defaults, computed attributes made unknown, then plan modifiers.

use planscope_value::{Path, Step, Value};

use crate::Planned;
use crate::objects::{map_members, map_objects, without_write_only};
use crate::overlay::Context;
use crate::request::Request;
use crate::schema::{Block, Member, Nesting};

pub(crate) fn plan(request: &Request) -> Planned {
    let Request { schema, prior, proposed, config, .. } = *request;
    let block = &*schema.block;
    let mut value = without_write_only(block, &with_defaults(block, proposed, config));
    if value != *prior {
        value = with_computed_unknown(block, &value, config);
    }
    let names = |name: &str| request.name(proposed, name);
    let mut modifiers =
        Modifiers { context: Context::new(&names), path: Path::default(), requires_replace: vec![] };
    if !prior.is_null() {
        value = modifiers.object(block, &value, prior, config);
    }
    let is_changed = |value: &Value, name: &str| value.attribute(name) != prior.attribute(name);
    let changed: Vec<_> = block.members().filter(|member| is_changed(&value, member.name())).collect();
    let customisation = request.customise(&value, &changed);
    let mut requires_replace = modifiers.requires_replace;
    for (name, planned) in customisation.values {
        value = value.with_entry(&name, planned);
        requires_replace.retain(|path| path[0].name() != Some(&name));
        let member = block.member(&name).filter(|_| !prior.is_null());
        if member.is_some_and(|member| {
            is_replaced(modifiers.context, member, &prior.attribute(&name), &value.attribute(&name))
        }) {
            requires_replace.push(Path::attribute(name));
        }
    }
    Planned { value, requires_replace, legacy_type_system: false, problems: customisation.problems }
}

fn is_replaced(context: Context, member: Member, old: &Value, new: &Value) -> bool {
    let condition = member.facts().rule(|rules| &rules.replace_if);
    old != new
        && (member.facts().force_new
            || condition.is_some_and(|formula| formula.holds(context, &[("old", old), ("new", new)])))
}

/// The framework finds a set element's configuration by the element's whole value. Once the element differs
/// from what was written, nothing is found, and every attribute counts as left out.
fn with_defaults(block: &Block, object: &Value, config: &Value) -> Value {
    map_members(block, object, &mut |member, value| {
        let config = config.attribute(member.name());
        match (&member.facts().default, member.inner()) {
            (Some(default), _) if config.is_null() => default.clone(),
            (_, Some((nesting, inner))) => map_objects(nesting, value, &mut |step, object| {
                with_defaults(inner, object, counterpart(&config, step.as_ref()).unwrap_or(&Value::NULL))
            }),
            _ => value.clone(),
        }
    })
}

/// Here a set element that is not found in the configuration is left alone.
fn with_computed_unknown(block: &Block, object: &Value, config: &Value) -> Value {
    map_members(block, object, &mut |member, value| {
        let config = config.attribute(member.name());
        match (member, member.inner()) {
            (Member::Attribute(attribute), _) if config.is_null() => {
                let is_unknown = attribute.computed && attribute.facts.default.is_none();
                if is_unknown { Value::unknown(attribute.ty.clone()) } else { value.clone() }
            }
            (_, Some((nesting, inner))) => map_objects(nesting, value, &mut |step, object| {
                counterpart(&config, step.as_ref())
                    .map_or_else(|| object.clone(), |config| with_computed_unknown(inner, object, config))
            }),
            _ => value.clone(),
        }
    })
}

fn counterpart<'a>(container: &'a Value, step: Option<&Step>) -> Option<&'a Value> {
    step.map_or(Some(container), |step| container.child(step))
}

struct Modifiers<'a> {
    context: Context<'a>,
    path: Path,
    requires_replace: Vec<Path>,
}

impl Modifiers<'_> {
    fn object(&mut self, block: &Block, object: &Value, prior: &Value, config: &Value) -> Value {
        map_members(block, object, &mut |member, value| {
            self.path.push(Step::Attribute(member.name().clone()));
            let value = self.member(member, value, prior, &config.attribute(member.name()));
            self.path.pop();
            value
        })
    }

    fn member(&mut self, member: Member, value: &Value, prior_parent: &Value, config: &Value) -> Value {
        let facts = member.facts();
        let prior = prior_parent.get(member.name()).cloned().unwrap_or_else(|| Value::null(member.ty()));
        let keeps_prior =
            facts.keeps_prior && !value.is_known() && config.is_known() && !prior_parent.is_null();
        let value = if keeps_prior { &prior } else { value };
        if is_replaced(self.context, member, &prior, value)
            && !(facts.force_new_only_if_configured && config.is_null())
        {
            self.requires_replace.push(self.path.clone());
        }
        let Some((nesting, inner)) = member.inner() else { return value.clone() };
        let mut position = 0;
        map_objects(nesting, value, &mut |step, object| {
            // Modifiers pair the elements of a set by their position, whatever they hold.
            let pairing = if nesting == Nesting::Set { Some(Step::Index(position)) } else { step.clone() };
            position += 1;
            let [prior, config] = [&prior, config]
                .map(|side| counterpart(side, pairing.as_ref()).cloned().unwrap_or(Value::NULL));
            let depth = self.path.len();
            self.path.extend(step);
            let object = self.object(inner, object, &prior, &config);
            self.path.truncate(depth);
            object
        })
    }
}
