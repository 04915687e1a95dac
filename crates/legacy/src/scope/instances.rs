//! References to resources. They read an instance's flatmap, over which a plan has laid its diff.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use ecow::EcoString;
use planscope_core::graph::NodeId;
use planscope_core::{InstanceAddress, assumed};
use planscope_provider::schema::ResourceSchema;
use planscope_provider::{FlatDiff, flatten};
use planscope_scenario::{Behaviour, Terraform};
use planscope_value::{Origin, Path, Type, Value};
use rustc_hash::FxHashMap;

use super::{Scope, Stage};
use crate::hil::{Index, Reference, Target};
use crate::state::{Attributes, expand};

#[derive(Default)]
pub struct Instances {
    /// `None` while it is unknown.
    pub count: Option<usize>,
    pub all: BTreeMap<usize, Instance>,
    /// By field. Each instance of a dependent reads the same splat.
    splats: RefCell<FxHashMap<EcoString, Splat>>,
}

/// The list, and its order if that is not the usual one.
type Splat = (Value, Option<Rc<[usize]>>);

pub struct Instance {
    pub address: InstanceAddress,
    /// As planned, or as stored.
    pub value: Value,
    schema: Rc<ResourceSchema>,
    /// The prior object and the diff, in a plan.
    pending: Option<(Value, Rc<FlatDiff>)>,
    attributes: OnceCell<Attributes>,
}

impl Instances {
    pub fn new(count: Option<usize>, all: BTreeMap<usize, Instance>) -> Self {
        Self { count, all, ..Self::default() }
    }
}

impl Instance {
    pub fn stored(address: InstanceAddress, schema: Rc<ResourceSchema>, value: Value) -> Self {
        Self { address, value, schema, pending: None, attributes: OnceCell::new() }
    }

    pub fn after(self, prior: Value, diff: Rc<FlatDiff>) -> Self {
        Self { pending: Some((prior, diff)), ..self }
    }

    fn attributes(&self, terraform: Terraform) -> &Attributes {
        self.attributes.get_or_init(|| {
            let stored = self.pending.as_ref().map_or(&self.value, |(prior, _)| prior);
            let flat = flatten(&self.schema.block, &stored.unmarked_deep(), terraform);
            let mut attributes: Attributes =
                flat.into_iter().map(|(key, text)| (key, Value::string(text))).collect();
            let subject = EcoString::from(self.address.to_string());
            for (key, change) in self.pending.iter().flat_map(|(_, diff)| &diff.changes) {
                if change.removed {
                    attributes.remove(key);
                } else if change.computed {
                    let (path, cause) =
                        (Path::attribute(top_level(key)), change.awaited().and_then(Value::origin));
                    let origin = Origin { subject: subject.clone(), path, span: None, cause };
                    attributes
                        .insert(key.clone(), Value::unknown(Type::String).with_origin(Some(Rc::new(origin))));
                } else {
                    attributes.insert(key.clone(), Value::string(change.new.clone()));
                }
            }
            attributes
        })
    }

    fn get(&self, field: &str, terraform: Terraform) -> Option<Value> {
        let marks = self.value.get(top_level(field)).map(Value::deep_marks).unwrap_or_default();
        Some(expand(self.attributes(terraform), field)?.marked(marks))
    }

    /// What a plan gives for a key that it lacks: the count of the nearest list around it, known or not.
    fn enclosing(&self, field: &str, terraform: Terraform) -> Option<Value> {
        let attributes = self.attributes(terraform);
        field.match_indices('.').find_map(|(at, _)| {
            let unknown_map =
                || attributes.get(&format!("{}.%", &field[..at])).filter(|count| !count.is_known());
            attributes
                .get(&format!("{}.#", &field[..at]))
                .or(attributes.get(&field[..at]))
                .or_else(unknown_map)
                .cloned()
        })
    }
}

impl Scope {
    pub(super) fn attribute(
        &self,
        id: NodeId,
        reference: &Reference,
        index: Index,
        field: &str,
    ) -> Result<Value, String> {
        let Target::Resource { name, .. } = &reference.target else { return Ok(Value::dynamic()) };
        let unknown = || {
            let (subject, path) = (self.graph.name(id).into(), Path::attribute(top_level(field)));
            let origin = Origin { subject, path, span: Some(reference.span), cause: None };
            Ok(Value::unknown(Type::String).with_origin(Some(Rc::new(origin))))
        };
        let lacking = |holder: String| match self.graph.resource(id) {
            Some(resource) if resource.is_schemaless => Ok(assumed::unknown(&reference.name, reference.span)),
            _ if self.stage == Stage::Refresh => unknown(),
            _ => Err(format!(
                "Resource '{holder}' does not have attribute '{field}' for variable '{}'",
                reference.name
            )),
        };
        let Some(instances) = self.resources.get(&id).filter(|_| self.stage != Stage::Validate) else {
            return unknown();
        };
        let Some(count) = instances.count else { return unknown() };
        let instance = match index {
            Index::Splat => {
                let (list, order) = self.splat(instances, field);
                self.sorted_splats.borrow_mut().extend(order.map(|order| (reference.clone(), order)));
                let is_lacking = list.is_known() && list.element_count() == 0 && count > 0;
                return if is_lacking { lacking(name.to_string()) } else { Ok(list) };
            }
            _ if field == "count" => return Ok(Value::number(count)),
            Index::At(index) => instances.all.get(&index),
            Index::None => instances.all.get(&0).filter(|instance| instance.address.key.is_none()),
        };
        let Some(instance) = instance else {
            let missing = || Err(format!("Resource '{name}' not found for variable '{}'", reference.name));
            return if self.stage == Stage::Refresh { unknown() } else { missing() };
        };
        let enclosing = || instance.enclosing(field, self.terraform).filter(|_| self.stage != Stage::Apply);
        let holder =
            || if let Index::At(index) = index { format!("{name}.{index}") } else { name.to_string() };
        instance.get(field, self.terraform).or_else(enclosing).map_or_else(|| lacking(holder()), Ok)
    }

    /// Instances that lack the field are left out.
    fn splat(&self, instances: &Instances, field: &str) -> Splat {
        let build = || {
            let mut order: Vec<_> = instances.all.keys().copied().collect();
            if self.stage == Stage::Apply
                && !order.is_sorted_by_key(usize::to_string)
                && self.terraform.has(Behaviour::SplatsSortedAsText)
            {
                order.sort_by_cached_key(usize::to_string);
            }
            let list = Value::tuple(
                order.iter().filter_map(|index| instances.all[index].get(field, self.terraform)),
            );
            let unknown = list
                .values()
                .find(|item| !item.is_known())
                .filter(|_| !self.terraform.has(Behaviour::PartlyKnownSplats));
            (unknown.unwrap_or(&list).clone(), (!order.is_sorted()).then(|| order.into()))
        };
        instances.splats.borrow_mut().entry(field.into()).or_insert_with(build).clone()
    }
}

fn top_level(key: &str) -> &str {
    key.split('.').next().unwrap_or_default()
}
