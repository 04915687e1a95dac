//! What providers say of the blocks around the cursor.

use std::rc::Rc;

use planscope_provider::Provider;
use planscope_provider::pack::catalogue;
use planscope_provider::schema::{Block, Check, Member, ResourceSchema, SchemaKind};
use planscope_value::go_quote;

use super::{Answer, Site};
use crate::library::pack_file;

impl Site<'_> {
    /// The provider that a type name such as `aws_vpc`, or a provider's own name, implies.
    pub(super) fn provider(&self, type_name: &str) -> Answer<Option<Provider>> {
        let name = type_name.split('_').next().unwrap_or_default();
        let super::Workspace { library, scenario, run } = self.workspace;
        if name == "terraform" {
            return Ok(Some(Provider::builtin()));
        }
        let in_run = run
            .providers
            .iter()
            .find(|choice| choice.revision == self.cursor.revision && choice.name == name);
        let version = in_run.and_then(|choice| choice.version).or(self.revision.providers.get(name).copied());
        let listing = catalogue::versions(name)
            .rev()
            .max_by_key(|listing| (Some(listing.version) == version, listing.version));
        let pack = match (library.pack(scenario, name, None), listing) {
            (None, Some(listing)) => {
                Some(library.pack(scenario, name, Some(listing.version)).ok_or_else(|| pack_file(listing))?)
            }
            (own, _) => own,
        };
        Ok(pack.map(|pack| Provider::new(pack, &scenario.tweaks)))
    }

    /// The schema for a top-level block of this kind and first label.
    pub(super) fn schema(&self, block_kind: &str, type_name: &str) -> Answer<Option<Rc<ResourceSchema>>> {
        let Some(kind) = schema_kind(block_kind) else { return Ok(None) };
        Ok(self.provider(type_name)?.and_then(|provider| provider.schema(kind, type_name)))
    }

    /// The block types that lead from the top-level block to the cursor, `dynamic` ones by their
    /// labels. None directly inside a `dynamic` block.
    pub(super) fn nested_names(&self) -> Option<Vec<&str>> {
        let mut names = vec![];
        let mut blocks = self.enclosing().skip(1).map(|block| block.item);
        while let Some(block) = blocks.next() {
            if block.name == "dynamic" {
                blocks.next()?;
            }
            names.push(if block.name == "dynamic" { block.label(0) } else { block.name });
        }
        Some(names)
    }

    /// The provider's schema for the body that holds the cursor.
    pub(super) fn body_schema(&self) -> Answer<Option<Rc<Block>>> {
        let (Some(top), Some(names)) = (self.enclosing().next(), self.nested_names()) else {
            return Ok(None);
        };
        Ok(self
            .schema(top.item.name, top.item.label(0))?
            .and_then(|schema| inner_block(&schema.block, names)))
    }
}

pub fn schema_kind(block_kind: &str) -> Option<SchemaKind> {
    match block_kind {
        "resource" => Some(SchemaKind::Resource),
        "data" => Some(SchemaKind::DataSource),
        "ephemeral" => Some(SchemaKind::Ephemeral),
        "provider" => Some(SchemaKind::Provider),
        _ => None,
    }
}

pub fn inner_block<'a>(block: &Rc<Block>, names: impl IntoIterator<Item = &'a str>) -> Option<Rc<Block>> {
    names.into_iter().try_fold(block, |block, name| Some(block.member(name)?.inner()?.1)).cloned()
}

/// Such as `string` or `set of blocks`.
pub fn type_name(member: Member) -> String {
    match (member, member.inner()) {
        (Member::Block(block), _) if block.max_items == 1 => "block".to_owned(),
        (_, Some((nesting, _))) => {
            use planscope_provider::schema::Nesting::{Group, List, Map, Set, Single};
            let noun = if is_block(member) { "block" } else { "object" };
            match nesting {
                Single | Group => noun.to_owned(),
                List => format!("list of {noun}s"),
                Set => format!("set of {noun}s"),
                Map => format!("map of {noun}s"),
            }
        }
        (_, None) => member.ty().friendly_name(),
    }
}

pub fn is_required(member: Member) -> bool {
    match member {
        Member::Attribute(attribute) => attribute.required,
        Member::Block(block) => block.min_items > 0,
    }
}

/// The values that the provider allows for it or its elements, as they are written; none if it lists none.
pub fn allowed_values(member: Member) -> Vec<String> {
    let validators = member.facts().validators.iter().chain(&member.facts().element_validators);
    let values = validators.flat_map(|validator| &validator.any_of).flat_map(|check| match check {
        Check::OneOf { values, .. } => values.iter().map(|value| go_quote(value)).collect(),
        Check::NumberOneOf(values) => values.iter().map(i64::to_string).collect(),
        _ => vec![],
    });
    values.collect()
}

pub fn is_writable(member: Member) -> bool {
    // The SDK marks every `id` as optional, but none may be set.
    let is_id =
        |attribute: &planscope_provider::schema::Attribute| attribute.name == "id" && attribute.computed;
    !matches!(member, Member::Attribute(attribute) if !attribute.is_argument() || is_id(attribute))
}

/// Also an attribute that may be written as blocks.
pub fn is_block(member: Member) -> bool {
    !matches!(member, Member::Attribute(attribute) if attribute.fields.is_none() || !attribute.is_argument())
}
