//! The texts of the root module's sensitive variables, by which a copy that lost its mark is known.

use std::collections::BTreeSet;

use planscope_value::{EcoString, Value};

use crate::Step;
use crate::config::ROOT;
use crate::graph::Item;

/// In bytes. A shorter text is too likely to stand elsewhere by chance.
pub const SHORTEST_SECRET: usize = 6;

pub(crate) fn of(steps: &[Step]) -> BTreeSet<EcoString> {
    let mut texts = BTreeSet::new();
    for site in steps.iter().flat_map(|step| step.sites(ROOT)) {
        for variable in site.module().variables.values().filter(|each| each.sensitive || each.ephemeral) {
            let node = site.graph.find(ROOT, Item::Variable(variable.name.clone()));
            node.and_then(|node| site.value_of(node)).inspect(|value| add_texts(value, &mut texts));
        }
    }
    texts
}

fn add_texts(value: &Value, texts: &mut BTreeSet<EcoString>) {
    texts.extend(value.as_string().filter(|text| text.len() >= SHORTEST_SECRET).cloned());
    value.values().for_each(|child| add_texts(child, texts));
}
