//! What the providers and a run know to be sensitive.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use planscope_core::Run;
use planscope_explain::sensitive_texts;
use planscope_provider::pack::{Pack, catalogue};
use planscope_provider::schema::{Block, SchemaKind};
use planscope_scenario::Scenario;
use planscope_scenario::report::PackFile;
use planscope_value::{Marks, Value};

use crate::library::{Library, pack_file};

/// The packs of the providers that a scenario's text names, whether or not it parses.
pub struct Schemas {
    packs: Vec<Rc<Pack>>,
    /// The names of each type's sensitive attributes, at any depth.
    known: RefCell<BTreeMap<String, BTreeSet<String>>>,
}

impl Schemas {
    pub fn of(library: &Library, scenario: &Scenario) -> Result<Self, Vec<PackFile>> {
        let mut packs: Vec<_> =
            scenario.schemas.keys().filter_map(|name| library.pack(scenario, name, None)).collect();
        let mut missing = vec![];
        for name in catalogue::CATALOGUE.iter().map(|listing| listing.provider).collect::<BTreeSet<_>>() {
            let mut texts =
                scenario.revisions.iter().flat_map(|each| each.files.values()).chain(&scenario.state);
            let of_a_type = format!("\"{name}_");
            if texts.any(|text| text.contains(&of_a_type)) {
                let at_hand = catalogue::versions(name)
                    .filter_map(|each| library.pack(scenario, name, Some(each.version)));
                let count = packs.len();
                packs.extend(at_hand);
                missing.extend(
                    catalogue::versions(name).next_back().filter(|_| packs.len() == count).map(pack_file),
                );
            }
        }
        if missing.is_empty() { Ok(Self { packs, known: RefCell::default() }) } else { Err(missing) }
    }

    pub fn is_sensitive(&self, type_name: &str, attribute: &str) -> bool {
        let mut known = self.known.borrow_mut();
        if !known.contains_key(type_name) {
            let kinds =
                [SchemaKind::Provider, SchemaKind::Resource, SchemaKind::DataSource, SchemaKind::Ephemeral];
            let (mut names, mut seen) = (BTreeSet::new(), BTreeSet::new());
            let schemas = self.packs.iter().flat_map(|pack| kinds.map(|kind| pack.schema(kind, type_name)));
            let schemas: Vec<_> = schemas.flatten().flatten().collect();
            for schema in &schemas {
                add_sensitive_names(&schema.block, &mut seen, &mut names);
            }
            known.insert(type_name.to_owned(), names);
        }
        known[type_name].contains(attribute)
    }
}

fn add_sensitive_names(block: &Rc<Block>, seen: &mut BTreeSet<*const Block>, names: &mut BTreeSet<String>) {
    if seen.insert(Rc::as_ptr(block)) {
        let hidden = block.attributes.iter().filter(|attribute| attribute.sensitive || attribute.write_only);
        names.extend(hidden.map(|attribute| attribute.name.to_string()));
        for (_, inner) in block.members().filter_map(planscope_provider::schema::Member::inner) {
            add_sensitive_names(inner, seen, names);
        }
    }
}

/// Each text that a plan marks as sensitive, after the name of its attribute or output.
pub fn values(run: &Run) -> Vec<(String, String)> {
    let mut found = BTreeSet::new();
    let mut add = |name: &str, value: &Value| {
        found.extend(sensitive_texts(value).into_iter().map(|text| (name.to_owned(), text.to_string())));
    };
    for plan in run.steps.iter().filter_map(|step| step.plan.as_ref()) {
        let objects = plan.changes.iter().flat_map(|change| [&change.before, &change.after]);
        for (name, value) in
            objects.filter(|object| object.deep_marks().contains(Marks::SENSITIVE)).flat_map(Value::entries)
        {
            add(name, value);
        }
        for output in plan.outputs.iter().filter(|output| output.sensitive) {
            for value in [&output.before, &output.after].into_iter().filter(|value| value.as_str().is_some())
            {
                add(&format!("output.{}", output.name), &value.clone().marked(Marks::SENSITIVE));
            }
        }
    }
    found.into_iter().collect()
}
