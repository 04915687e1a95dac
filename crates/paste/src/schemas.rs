//! What the packs know about the resources in a paste. All of it is optional.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use planscope_provider::pack::Pack;
use planscope_provider::pack::catalogue::{self, Listing};
use planscope_provider::schema::{Block, Member, ResourceSchema, SchemaKind};
use planscope_scenario::Version;
use planscope_value::{Type, Value};
use rustc_hash::FxHashMap;

/// Opens a pack of the catalogue, if it is at hand.
pub type OpenPack<'a> = &'a dyn Fn(Listing) -> Option<Rc<Pack>>;

pub struct Schemas<'a> {
    open: OpenPack<'a>,
    versions: BTreeMap<String, Version>,
    packs: RefCell<FxHashMap<String, Option<Rc<Pack>>>>,
}

impl<'a> Schemas<'a> {
    pub fn new(open: OpenPack<'a>, versions: BTreeMap<String, Version>) -> Self {
        Self { open, versions, packs: RefCell::default() }
    }

    /// From the first pack that is no older than the paste's provider. `provider` may be empty.
    pub fn of(&self, address: &str, provider: &str) -> Option<Rc<ResourceSchema>> {
        let name = crate::address::resource_type(address);
        let provider = if provider.is_empty() { name.split('_').next()? } else { provider };
        let mut packs = self.packs.borrow_mut();
        let pack = packs.entry(provider.to_owned()).or_insert_with(|| {
            let fitting = self.versions.get(provider).and_then(|version| {
                catalogue::versions(provider).find(|listing| listing.version >= *version)
            });
            (self.open)(fitting.or_else(|| catalogue::versions(provider).next_back())?)
        });
        pack.as_ref()?.schema(SchemaKind::Resource, name).ok()?
    }
}

/// The object, with its sets made sets: neither plan JSON nor plan text tells them from lists.
pub fn with_sets(object: &Value, block: &Block) -> Value {
    object.map_children(&mut |step, value| {
        let Some(member) =
            step.name().and_then(|name| block.member(name)).filter(|_| value.element_count() > 0)
        else {
            return value.clone();
        };
        let value = match member.inner() {
            Some((_, inner)) if value.as_items().is_some() => {
                value.map_children(&mut |_, item| with_sets(item, inner))
            }
            Some((_, inner)) => with_sets(value, inner),
            None => value.clone(),
        };
        if is_set(member) && value.as_items().is_some() {
            crate::plan::collection(value.items().to_vec(), true)
        } else {
            value
        }
    })
}

fn is_set(member: Member) -> bool {
    match member {
        Member::Attribute(attribute) => matches!(attribute.ty, Type::Set(_)),
        Member::Block(block) => block.nesting == planscope_provider::schema::Nesting::Set,
    }
}
