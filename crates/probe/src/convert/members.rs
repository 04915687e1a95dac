//! One block's attributes and nested blocks, each from the best source that has it.

use std::rc::Rc;

use planscope_provider::schema::{
    Attribute, Block, Facts, Member, NestedBlock, NestedType, Nesting, Normalisation, Probed, Relation,
    RelationKind, SetHash,
};
use planscope_value::{Type, Value};
use serde_json::Value as Json;

/// The same block in each source. Each JSON value has its members under `attributes`.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    /// It decides which members there are, and their types.
    pub own: &'a Json,
    pub dump: &'a Json,
    pub earlier: Option<&'a Json>,
    pub probed: Option<&'a Block>,
    pub still_lists: &'a [String],
}

/// The same member in each source.
#[derive(Clone, Copy)]
struct Entry<'a> {
    own: &'a Json,
    dump: &'a Json,
    probed: Option<Member<'a>>,
}

impl Sources<'_> {
    pub fn block(self, is_top_level: bool) -> Block {
        let (mut attributes, mut blocks) = (vec![], vec![]);
        for (name, own) in self.own["attributes"]
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, own)| own["removed"].is_null())
        {
            let entry = Entry {
                own,
                dump: &self.dump["attributes"][name],
                probed: self.probed.and_then(|block| block.member(name)),
            };
            let earlier = self.earlier.map(|earlier| &earlier["attributes"][name]);
            let mut facts = entry.facts(is_top_level);
            // What came after the earlier shape may not be here yet, so it must not show in a plan unasked.
            if earlier.is_some_and(Json::is_null) && (facts.default.is_some() || own["computed"] == true) {
                continue;
            }
            let is_list = own["type"] == "list"
                || (earlier.is_some_and(|earlier| earlier["type"] == "list")
                    && self.still_lists.contains(name));
            let nesting = if is_list { Nesting::List } else { Nesting::Set };
            if own["elem"]["attributes"].is_null() || own["type"] == "map" {
                let ty = if is_list { Type::list(type_of(&own["elem"])) } else { type_of(own) };
                facts.default =
                    facts.default.and_then(|default| planscope_value::convert(&default, &ty).ok());
                attributes.push(entry.flagged(Attribute { facts, ..Attribute::new(name, ty) }));
                continue;
            }
            let probed = entry.probed.and_then(Member::inner).map(|(_, block)| &**block);
            let earlier = earlier.map(|earlier| &earlier["elem"]).filter(|earlier| !earlier.is_null());
            let mut block =
                Self { own: &own["elem"], dump: &entry.dump["elem"], earlier, probed, ..self }.block(false);
            block.deprecated = own["deprecated"].is_string();
            facts.default = None;
            if let SetHash::Custom { ignored } = &mut facts.set_hash {
                // A hash that took a field which the API fills in would never settle.
                ignored.extend(
                    block.attributes.iter().filter(|field| field.computed).map(|field| field.name.clone()),
                );
                ignored.sort();
                ignored.dedup();
            }
            // A later shape reports as an attribute what may be written either way, and flags only the whole.
            if !std::ptr::eq(own, entry.dump)
                && ["required", "optional", "computed"].iter().any(|flag| own[flag] == true)
            {
                let fields = NestedType { nesting, block: Rc::new(block) };
                attributes.push(entry.flagged(Attribute { facts, ..Attribute::with_fields(name, fields) }));
                continue;
            }
            let (is_argument, required, computed) = entry.block_flags(&block);
            let (block, limit) = (Rc::new(block), |name: &str| {
                own[name].as_u64().and_then(|limit| u32::try_from(limit).ok()).unwrap_or(0)
            });
            if is_argument {
                let min_items = if required { limit("min_items").max(1) } else { 0 };
                blocks.push(NestedBlock {
                    min_items,
                    max_items: limit("max_items"),
                    computed,
                    facts,
                    ..NestedBlock::new(name, nesting, block)
                });
            } else {
                attributes.push(Attribute {
                    computed: true,
                    facts,
                    ..Attribute::with_fields(name, NestedType { nesting, block })
                });
            }
        }
        Block::new(attributes, blocks)
    }
}

impl Entry<'_> {
    fn flagged(self, attribute: Attribute) -> Attribute {
        let is_flagged =
            |entry: &Json| ["required", "optional", "computed"].iter().any(|flag| entry[flag] == true);
        // The fields of an attribute's objects have no flags in a shape.
        let source = [self.own, self.dump].into_iter().find(|entry| is_flagged(entry));
        let has = |flag: &str| source.map_or(flag == "optional", |entry| entry[flag] == true);
        let required = has("required") && self.dump["default_func"] != true;
        Attribute {
            required,
            optional: has("optional") || (has("required") && !required),
            computed: has("computed"),
            sensitive: has("sensitive"),
            deprecated: self.own["deprecated"].is_string(),
            ..attribute
        }
    }

    /// Whether it may be set, must be set, and is computed. A shape does not give a block's flags.
    fn block_flags(self, block: &Block) -> (bool, bool, bool) {
        let has_minimum = self.own["min_items"].as_u64() > Some(0) || self.own["required"] == true;
        let has = |flag: &str| self.dump[flag] == true;
        match self.probed {
            _ if !self.dump.is_null() => {
                (has("required") || has("optional"), has("required") && has_minimum, has("computed"))
            }
            Some(Member::Block(nested)) => (true, has_minimum && nested.min_items > 0, false),
            Some(Member::Attribute(attribute)) => (attribute.is_argument(), false, attribute.computed),
            None => (
                !block.blocks.is_empty() || block.attributes.iter().any(Attribute::is_argument),
                false,
                false,
            ),
        }
    }

    fn facts(self, is_top_level: bool) -> Facts {
        let probed = self.probed.map(|member| member.facts().clone()).unwrap_or_default();
        let takes_default = self.own["required"] != true && self.own["computed"] != true;
        if self.dump.is_null() {
            let Facts { default, force_new, integer, normalisation, equivalences, set_hash, probed, .. } =
                probed;
            let default = default.filter(|_| takes_default);
            return Facts {
                probed,
                default,
                force_new,
                integer,
                normalisation,
                equivalences,
                set_hash,
                ..Facts::default()
            };
        }
        // The dump names peers from the top of the resource.
        let peers = self.dump["conflicts_with"].as_array().into_iter().flatten().filter_map(Json::as_str);
        let peers: Vec<_> =
            peers.filter(|peer| is_top_level && !peer.contains('.')).map(Into::into).collect();
        let set_hash = match (self.dump["set_func"].as_str(), probed.set_hash) {
            _ if self.own["type"] != "set" || self.dump["type"] != "set" => SetHash::Unprobed,
            (None, _) => SetHash::Default,
            (Some("schema.HashString"), _) => SetHash::Text,
            (Some(_), custom @ SetHash::Custom { .. }) => custom,
            (Some(_), _) => SetHash::Custom { ignored: vec![] },
        };
        Facts {
            probed: Probed { create: true, update: true, validation: false },
            default: Value::from_plain_json(&self.dump["default"])
                .ok()
                .filter(|default| takes_default && !default.is_null()),
            force_new: self.dump["force_new"] == true,
            integer: self.dump["type"] == "int" || self.dump["elem"]["type"] == "int",
            normalisation: (self.dump["state_func"] == true)
                .then(|| probed.normalisation.unwrap_or(Normalisation::Other)),
            equivalences: if self.dump["diff_suppress_func"] == true { probed.equivalences } else { vec![] },
            set_hash,
            relations: (!peers.is_empty())
                .then_some(Relation { kind: RelationKind::ConflictsWith, peers })
                .into_iter()
                .collect(),
            ..Facts::default()
        }
    }
}

fn type_of(entry: &Json) -> Type {
    match entry["type"].as_str().unwrap_or_default() {
        "bool" => Type::Bool,
        "int" | "float" | "number" => Type::Number,
        "list" => Type::list(type_of(&entry["elem"])),
        "set" => Type::set(type_of(&entry["elem"])),
        "map" => Type::map(type_of(&entry["elem"])),
        _ => Type::String,
    }
}
