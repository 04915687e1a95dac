//! The SDK with no shim around it: Terraform 0.11 and older see its flatmaps and diffs as they are.

use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_scenario::{Behaviour, Terraform};
use planscope_value::{Type, Value};

use super::diff::{Change, Diff, Differ};
use super::field::{Field, Shape, fields};
use super::node::{Node, Source};
use super::{nulls, text};

use crate::overlay::Context;
use crate::request::Request;
use crate::schema::{Block, Member};

/// An object as a state file holds it, by keys such as `ingress.2617001939.cidr_blocks.#`.
pub type Flatmap = BTreeMap<String, EcoString>;

#[derive(Clone, Debug, Default)]
pub struct FlatDiff {
    pub changes: BTreeMap<String, FlatChange>,

    /// What a diff against no object gives, if the provider asked for a new one.
    fresh: Option<Diff>,
    /// The changes that the provider hides. A set is rebuilt from its diff, so they are still needed.
    hidden: Vec<(String, Change)>,
}

#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "Terraform's own flags")]
pub struct FlatChange {
    pub old: EcoString,
    /// For an unknown string, its source text.
    pub new: EcoString,
    pub computed: bool,
    pub removed: bool,
    pub forces_new: bool,
    pub sensitive: bool,
    /// The key and the change as the differ made them, before they were put in one version's form.
    source: Option<(String, Change)>,
}

impl FlatChange {
    /// The `id` that Terraform adds to the diff of a new object.
    pub fn new_id(old: EcoString) -> Self {
        Self { old, computed: true, forces_new: true, ..Self::default() }
    }

    /// The unknown of the configuration that this change waits for, if any.
    pub fn awaited(&self) -> Option<&Value> {
        self.source.as_ref()?.1.unknown.as_ref().filter(|unknown| !unknown.is_null())
    }
}

impl FlatDiff {
    pub fn requires_new(&self) -> bool {
        self.changes.values().any(|change| change.forces_new)
    }

    /// The object that the remaining changes make of `prior`. A null `prior` asks for a new object.
    pub fn planned(&self, block: &Block, prior: &Value) -> Value {
        let mut diff = Diff::default();
        let shown = self.changes.values().filter_map(|change| change.source.as_ref());
        for (key, change) in shown.chain(&self.hidden) {
            diff.insert(key.clone(), change.clone());
        }
        let old = Node::Object(Node::read_fields(block, prior, Source::State));
        if prior.is_null() {
            nulls::with_computed_unknown(block, &self.fresh.as_ref().unwrap_or(&diff).apply(block, &old))
        } else if diff.is_empty() {
            prior.clone()
        } else {
            diff.apply(block, &old)
        }
    }

    /// The attributes behind the keys that force a new object.
    pub fn replacement_paths(&self, block: &Block) -> Vec<planscope_value::Path> {
        let mut diff = Diff::default();
        for change in self.changes.values().filter(|change| change.forces_new) {
            if let Some((key, _)) = &change.source {
                diff.insert(key.clone(), Change { forces_new: true, ..Change::default() });
            }
        }
        diff.replacement_paths(block)
    }
}

pub(crate) fn flat_diff(request: &Request, terraform: Terraform) -> FlatDiff {
    let block = &*request.schema.block;
    let mut changes = compare(request, terraform);
    let mut fresh = None;
    if changes.values().any(|change| change.forces_new) {
        // A new object is diffed again from nothing. Only the first diff says what forced that.
        let nothing = Value::null(request.prior.ty());
        let mut again = if request.prior.is_null() {
            changes.clone()
        } else {
            compare(&Request { prior: &nothing, ..*request }, terraform)
        };
        let diff = fresh.insert(Diff::default());
        let stored = flatten_fields(block, request.prior, '%');
        for (key, change) in &mut again {
            diff.insert(key.clone(), change.clone());
            change.old = stored.get(key).cloned().unwrap_or_default();
            change.forces_new = changes.get(key).is_some_and(|first| first.forces_new);
        }
        changes.extend(again);
    }
    let (hidden, shown): (Vec<_>, Vec<_>) = changes.into_iter().partition(|(_, change)| change.suppressed);
    let changes = shown.into_iter().filter_map(|(key, change)| exposed(block, key, change, terraform));
    FlatDiff { changes: changes.collect(), fresh, hidden }
}

/// An object's flatmap in the form of one version.
pub fn flatten(block: &Block, object: &Value, terraform: Terraform) -> Flatmap {
    flatten_fields(block, object, if terraform.has(Behaviour::TypedState) { '%' } else { '#' })
}

fn compare(request: &Request, terraform: Terraform) -> BTreeMap<String, Change> {
    let Request { schema, prior, config, .. } = *request;
    let (block, creating) = (&*schema.block, prior.is_null());
    let old = Node::Object(Node::read_fields(block, prior, Source::State));
    let source = Source::Interpolated { creating, terraform };
    let new = Node::read_fields(block, config, source);
    // The provider's own code reads the configuration over the state.
    let merged = config.map_children(&mut |step, value| {
        let is_kept = value.is_null()
            && step.name().and_then(|name| block.member(name)).is_some_and(|each| Field::new(each).computed);
        prior.child(&step).filter(|_| is_kept).unwrap_or(value).clone()
    });
    let names = |name: &str| request.name(&merged, name);
    let (mut diff, mut differ) = (Diff::default(), Differ::new(Context::new(&names), !creating));
    for (index, field) in fields(block).enumerate().filter(|(_, field)| field.name() != "id") {
        differ.compare(&mut diff, field, old.field(index), &new[index]);
        // Whatever rule hides changes to it later, a new object waits for each value that the provider fills in.
        let is_awaited =
            creating && field.computed && !new[index].exists() && matches!(field.shape, Shape::Primitive(_));
        if is_awaited && diff.get(field.name()).is_none() {
            let forces_new = field.facts().force_new;
            diff.insert(
                field.name().into(),
                Change { unknown: Some(Value::NULL), forces_new, ..Change::default() },
            );
        }
    }
    let touched: Vec<_> = block.members().filter(|member| diff.touches(member.name())).collect();
    // Providers of that time had little diff code of their own: it only marked what an update changes too.
    let values = if creating { BTreeMap::new() } else { request.customise(&merged, &touched).values };
    for (index, field) in fields(block).enumerate() {
        if let Some(value) = values.get(field.name()).filter(|value| !value.is_known()) {
            differ.customise(&mut diff, field, old.field(index), &Node::read(field, value, source));
        }
    }
    let mut changes = diff.into_changes();
    for (key, change) in &mut changes {
        let Some(field) = field_at(block, key).filter(|field| field.facts().force_new) else { continue };
        let is_unknown_list = matches!(field.shape, Shape::List(_))
            && change.unknown.as_ref().is_some_and(|unknown| !unknown.is_null());
        if is_unknown_list && !terraform.has(Behaviour::UnknownListForcesNew) {
            change.forces_new = false;
        } else if !terraform.has(Behaviour::OnlyChangesForceNew) && !change.removed {
            change.forces_new = true;
        }
    }
    changes
}

fn exposed(block: &Block, key: String, change: Change, terraform: Terraform) -> Option<(String, FlatChange)> {
    let field = field_at(block, &key)?;
    let awaits = change.unknown.as_ref().is_some_and(|unknown| !unknown.is_null());
    let is_primitive = matches!(field.shape, Shape::Primitive(_));
    let word = |text: &EcoString| match (field.shape, text.as_str()) {
        _ if terraform.has(Behaviour::BooleansAsWords) => text.clone(),
        (Shape::Primitive(Type::Bool), "true") => "1".into(),
        (Shape::Primitive(Type::Bool), "false") => "0".into(),
        _ => text.clone(),
    };
    let is_text = awaits && matches!(field.shape, Shape::Primitive(Type::String));
    let flat = FlatChange {
        old: word(&change.old),
        new: if is_text { text::stored(field.facts(), &change.new).into() } else { word(&change.new) },
        computed: change.unknown.is_some()
            && (!awaits || !is_primitive || terraform.has(Behaviour::UnknownStringsAreComputed)),
        removed: change.removed,
        forces_new: change.forces_new,
        sensitive: matches!(field.member, Member::Attribute(attribute) if attribute.sensitive),
        source: None,
    };
    Some((count_key(&key, field, terraform), FlatChange { source: Some((key, change)), ..flat }))
}

fn count_key(key: &str, field: Field, terraform: Terraform) -> String {
    match key.strip_suffix(".%") {
        Some(map) if matches!(field.shape, Shape::Map(_)) && !terraform.has(Behaviour::TypedState) => {
            format!("{map}.#")
        }
        _ => key.to_owned(),
    }
}

/// The field that a key belongs to: the collection for a count, and the map for one of its entries.
fn field_at<'a>(block: &'a Block, key: &str) -> Option<Field<'a>> {
    let mut steps = key.split('.');
    let mut field = Field::new(block.member(steps.next()?)?);
    for step in steps {
        field = match field.shape {
            Shape::List(_) | Shape::Set(_) if step != "#" => field.element(),
            Shape::Object(block) => Field::new(block.member(step)?),
            _ => break,
        };
    }
    Some(field)
}

fn flatten_fields(block: &Block, object: &Value, map_count: char) -> Flatmap {
    let mut flat = Flatmap::new();
    for (field, node) in fields(block).zip(Node::read_fields(block, object, Source::State)) {
        write(&mut flat, field.name(), field, &node, map_count);
    }
    flat
}

fn write(flat: &mut Flatmap, key: &str, field: Field, node: &Node, map_count: char) {
    let mut put = |key: &str, text| drop(flat.insert(key.to_owned(), text));
    match (node, field.shape) {
        (Node::Text(text), _) => put(key, text.clone()),
        (Node::Map(entries), _) => {
            put(&format!("{key}.{map_count}"), eco_format!("{}", entries.len()));
            flat.extend(entries.iter().map(|(name, text)| (format!("{key}.{name}"), text.clone())));
        }
        (Node::List(_) | Node::Set(_), _) => {
            put(&format!("{key}.#"), eco_format!("{}", node.count()));
            let indexed = node.list().iter().enumerate().map(|(index, item)| (eco_format!("{index}"), item));
            for (step, item) in indexed.chain(node.set().iter().map(|(code, item)| (code.clone(), item))) {
                write(flat, &format!("{key}.{step}"), field.element(), item, map_count);
            }
        }
        (Node::Object(nodes), Shape::Object(block)) => {
            for (field, node) in fields(block).zip(nodes) {
                write(flat, &format!("{key}.{}", field.name()), field, node, map_count);
            }
        }
        _ => {}
    }
}
