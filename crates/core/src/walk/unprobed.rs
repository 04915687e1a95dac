//! Says where a plan rests on something that the probe did not learn.

use std::collections::BTreeSet;

use planscope_provider::schema::{Block, Member, Nesting, Probing};
use planscope_scenario::AssumptionKind;
use planscope_value::Value;

use super::Walk;
use super::resource::Instance;
use crate::{Action, ResourceChange, Stages};

/// How many arguments a message names.
const MAX_NAMED: usize = 6;

impl Walk<'_> {
    pub(super) fn note_unprobed(&mut self, instance: &Instance, change: &ResourceChange) {
        let Some(stages) = change.stages.as_ref().filter(|_| change.action != Action::NoOp) else { return };
        let note = match instance.schema.probing {
            _ if instance.node.is_schemaless => instance.provider.provider.pack().map(|_| {
                let message = "The schema at hand was cut down to other types, so this one is planned from what \
                               the configuration says. Add the provider's whole schema again for more.";
                (AssumptionKind::MissingSchema, message.to_owned())
            }),
            Probing::SchemaOnly => {
                let message = "Only its schema is known: the plan may lack defaults, and may miss a replacement.";
                Some((AssumptionKind::Unprobed, message.to_owned()))
            }
            Probing::Partial => {
                doubt(&instance.schema.block, stages).map(|message| (AssumptionKind::Unprobed, message))
            }
            Probing::Full => None,
        };
        if let Some((kind, message)) = note {
            self.assume(kind, &instance.schema.name, message, Some(instance.declaration.type_span));
        }
    }
}

/// A new object rests on the defaults of what is left out, and an update on what the changes may replace.
fn doubt(block: &Block, stages: &Stages) -> Option<String> {
    let mut paths = BTreeSet::new();
    if stages.prior.is_null() {
        left_out(block, &stages.config, "", &mut paths);
        Some(format!("It is not known whether the provider has a default for {}.", listed(&paths)?))
    } else {
        changed(block, &[&stages.prior], &[&stages.planned], "", &mut paths);
        Some(format!(
            "It is not known for sure whether a change to {} forces a replacement.",
            listed(&paths)?
        ))
    }
}

fn left_out(block: &Block, config: &Value, prefix: &str, paths: &mut BTreeSet<String>) {
    for member in block.members().filter(|member| is_argument(*member)) {
        let Some(value) = config.get(member.name()) else { continue };
        if value.is_null() && !member.facts().probed.create {
            paths.insert([prefix, member.name()].concat());
        } else if let Some((nesting, inner)) = member.inner() {
            for object in objects(nesting, value) {
                left_out(inner, object, &format!("{prefix}{}.", member.name()), paths);
            }
        }
    }
}

/// Takes all the objects of a block on each side at once, so that no elements need pairing.
fn changed(block: &Block, before: &[&Value], after: &[&Value], prefix: &str, paths: &mut BTreeSet<String>) {
    for member in block.members().filter(|member| is_argument(*member)) {
        let [old, new] = [before, after].map(|side| {
            side.iter()
                .filter_map(|object| object.get(member.name()))
                .filter(|value| !value.is_null())
                .collect::<Vec<_>>()
        });
        if old == new {
            continue;
        }
        if let Some((nesting, inner)) = member.inner().filter(|_| member.facts().probed.update) {
            let [old, new] = [old, new]
                .map(|side| side.into_iter().flat_map(|value| objects(nesting, value)).collect::<Vec<_>>());
            changed(inner, &old, &new, &format!("{prefix}{}.", member.name()), paths);
        } else if !member.facts().knows_replacement() {
            paths.insert([prefix, member.name()].concat());
        }
    }
}

fn is_argument(member: Member) -> bool {
    !matches!(member, Member::Attribute(attribute) if !attribute.is_argument() || attribute.write_only)
}

fn objects(nesting: Nesting, value: &Value) -> Vec<&Value> {
    if matches!(nesting, Nesting::Single | Nesting::Group) { vec![value] } else { value.values().collect() }
}

fn listed(paths: &BTreeSet<String>) -> Option<String> {
    paths.first()?;
    let mut names: Vec<_> = paths.iter().take(MAX_NAMED).map(|path| format!("`{path}`")).collect();
    names.extend((paths.len() > MAX_NAMED).then(|| format!("or {} more", paths.len() - MAX_NAMED)));
    Some(names.join(", "))
}
