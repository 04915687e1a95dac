//! A type's members at every depth as one flat list, and values built with one element in each block.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use planscope_provider::schema::{Attribute, Block, Facts, Member, Nesting};
use planscope_value::{EcoString, Path, Step, Type, Value};
use rustc_hash::FxHashMap;

use super::contexts::Context;
use crate::samples;

/// A type with more members than this is probed once for each distinct block.
const MAX_EXPANDED: usize = 600;

pub type Id = usize;

/// An attribute or block at one place in a type, and what has been learned about it.
#[expect(clippy::struct_excessive_bools, reason = "a schema's own flags")]
pub struct Slot<'a> {
    pub member: Member<'a>,
    pub ty: Type,
    /// From the top of the type down.
    pub names: Vec<EcoString>,
    pub parent: Option<Id>,
    pub children: Vec<Id>,
    /// How its elements nest, if it is a group: an argument with members of its own.
    pub nesting: Option<Nesting>,
    /// The outermost set that it is inside.
    pub outer_set: Option<Id>,
    /// The group of the same name and shape that is probed in its place.
    pub twin: Option<Id>,
    pub argument: bool,
    pub required: bool,
    pub computed: bool,
    pub write_only: bool,
    pub facts: Facts,
    /// Two values, which the provider accepts if any could be found.
    pub samples: [Value; 2],
    /// The provider refused every value that was tried.
    pub samples_fail: bool,
    /// What the provider stores for the first sample.
    pub stored: Option<Value>,
    /// The value of the setting that it defaults to.
    pub from_setting: Option<Value>,
    /// What other slots must hold for the provider to heed this one, and all inside it.
    pub context: Context,
}

pub struct Slots<'a> {
    all: Vec<Slot<'a>>,
    pub top: Vec<Id>,
    /// Whether equal groups are probed only once.
    is_shared: bool,
}

/// A configuration in the making. A group is present when it is open or has a value.
#[derive(Clone, Default, PartialEq)]
pub struct Draft(FxHashMap<Id, Option<Value>>);

impl Slot<'_> {
    pub fn name(&self) -> &EcoString {
        self.member.name()
    }

    pub fn is_group(&self) -> bool {
        self.nesting.is_some()
    }

    /// What a create plan holds when it is left out.
    pub fn default(&self) -> Option<&Value> {
        self.facts.default.as_ref().or(self.from_setting.as_ref())
    }

    /// The SDK's key, such as `rule.0.action`.
    pub fn key(&self) -> String {
        self.names.join(".0.")
    }

    /// The type of the value, or of each element of a collection.
    pub fn primitive(&self) -> &Type {
        self.ty.element().unwrap_or(&self.ty)
    }

    /// `element` as a value of this slot: itself, or a collection of it.
    pub fn holding(&self, element: Value) -> Value {
        samples::holding(&self.ty, element)
    }
}

impl<'a> Slots<'a> {
    pub fn new(block: &'a Block) -> Self {
        let is_shared = size(block, &mut FxHashMap::default()) > MAX_EXPANDED;
        let mut slots = Self { all: Vec::new(), top: Vec::new(), is_shared };
        slots.top = slots.add_members(block, None);
        let mut originals = is_shared.then(FxHashMap::default);
        // Breadth first, so that the shallowest of equal groups is the one that is probed.
        let mut id = 0;
        while let Some(slot) = slots.all.get(id) {
            if let Some((nesting, inner)) = slot.member.inner().filter(|_| slot.is_group()) {
                let shape = (slot.name().clone(), nesting, Rc::as_ptr(inner));
                match originals.as_mut().map_or(id, |seen| *seen.entry(shape).or_insert(id)) {
                    original if original == id => slots[id].children = slots.add_members(inner, Some(id)),
                    original => slots[id].twin = Some(original),
                }
            }
            id += 1;
        }
        slots
    }

    fn add_members(&mut self, block: &'a Block, parent: Option<Id>) -> Vec<Id> {
        let first = self.all.len();
        for member in block.members() {
            let (argument, required, computed, write_only) = match member {
                Member::Attribute(each) => {
                    (each.is_argument(), each.required, each.computed, each.write_only)
                }
                // Nothing can be written in a block of computed attributes, and providers crash on trying.
                Member::Block(each) => (!is_read_only(&each.block), each.min_items > 0, false, false),
            };
            let mut names = parent.map_or(Vec::new(), |parent| self[parent].names.clone());
            names.push(member.name().clone());
            let parent_set = parent.filter(|&parent| self[parent].nesting == Some(Nesting::Set));
            let ty = member.ty();
            let nesting = member.inner().filter(|_| argument).map(|(nesting, _)| nesting);
            self.all.push(Slot {
                samples: if nesting.is_some() {
                    [Value::NULL; 2]
                } else {
                    samples::untested(member.name(), &ty)
                },
                outer_set: parent.and_then(|parent| self[parent].outer_set).or(parent_set),
                children: Vec::new(),
                twin: None,
                facts: Facts::default(),
                samples_fail: false,
                stored: None,
                from_setting: None,
                context: Context::new(),
                member,
                ty,
                names,
                parent,
                nesting,
                argument,
                required,
                computed,
                write_only,
            });
        }
        (first..self.all.len()).collect()
    }

    pub fn ids(&self) -> std::ops::Range<Id> {
        0..self.all.len()
    }

    pub fn select(&self, wanted: impl Fn(&Slot) -> bool) -> Vec<Id> {
        self.ids().filter(|&id| wanted(&self[id])).collect()
    }

    pub fn children(&self, parent: Option<Id>) -> &[Id] {
        parent.map_or(&self.top, |parent| &self[parent].children)
    }

    /// The slot itself, then the groups around it, innermost first.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    pub fn find<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Option<Id> {
        let child = |parent, name| {
            self.children(parent).iter().copied().find(|&id| self[id].name() == name).map(Some)
        };
        names.into_iter().try_fold(None, child).flatten()
    }

    pub fn at(&self, path: &Path) -> Option<Id> {
        self.find(path.iter().filter(|step| matches!(step, Step::Attribute(_))).filter_map(Step::name))
    }

    /// The slot's part of a whole object, through the first element of each group.
    pub fn lookup<'v>(&self, object: &'v Value, id: Id) -> Option<&'v Value> {
        self.lookup_within(object, None, id)
    }

    /// The same, from one element of `group`.
    pub fn lookup_within<'v>(&self, element: &'v Value, group: Option<Id>, id: Id) -> Option<&'v Value> {
        let Some(parent) = self[id].parent.filter(|&parent| Some(parent) != group) else {
            return element.get(self[id].name());
        };
        let holder = self.lookup_within(element, group, parent)?;
        let single = matches!(self[parent].nesting, Some(Nesting::Single | Nesting::Group));
        if single { holder } else { holder.values().next()? }.get(self[id].name())
    }

    /// Gives a slot a value, or with `None` opens a group. The groups around it are opened too.
    pub fn put(&self, draft: &mut Draft, id: Id, value: Option<Value>) {
        draft.0.insert(id, value);
        for group in self.lineage(id).skip(1) {
            draft.0.entry(group).or_default();
        }
    }

    /// Adds a slot with one of its samples, and all that the groups around it require.
    pub fn include(&self, draft: &mut Draft, id: Id, variant: usize) {
        if let Some(parent) = self[id].parent.filter(|&parent| !draft.has(parent)) {
            self.include(draft, parent, 0);
        }
        draft.0.insert(id, (!self[id].is_group()).then(|| self[id].samples[variant].clone()));
        for &child in &self[id].children {
            if self[child].required && self[child].twin.is_none() && !draft.has(child) {
                self.include(draft, child, 0);
            }
        }
    }

    pub fn config(&self, draft: &Draft) -> Value {
        self.build(draft, None, &|_, value| value.cloned())
    }

    /// The top-level object, or one element of a group. `choose` decides each value that is not an open group.
    pub fn build(
        &self,
        draft: &Draft,
        group: Option<Id>,
        choose: &dyn Fn(Id, Option<&Value>) -> Option<Value>,
    ) -> Value {
        Value::object(self.children(group).iter().map(|&id| {
            let value = match draft.0.get(&id) {
                Some(None) => self.wrap(id, vec![self.build(draft, Some(id), choose)]),
                entry => choose(id, entry.and_then(Option::as_ref))
                    .unwrap_or_else(|| self[id].member.empty_value()),
            };
            (self[id].name().clone(), value)
        }))
    }

    /// A group's value, from its elements.
    pub fn wrap(&self, group: Id, mut elements: Vec<Value>) -> Value {
        let ty = self[group].ty.clone();
        match self[group].nesting {
            Some(Nesting::List | Nesting::Set) => Value::sequence(ty, elements),
            Some(Nesting::Map) => {
                Value::mapping(ty, ["a", "b", "c"].map(EcoString::from).into_iter().zip(elements).collect())
            }
            _ => elements.swap_remove(0),
        }
    }

    /// The block with all that was learned.
    pub fn learned(&self, block: &Block) -> Rc<Block> {
        let mut blocks = FxHashMap::default();
        self.learned_block(block, None, &mut blocks)
    }

    fn learned_block(
        &self,
        block: &Block,
        group: Option<Id>,
        done: &mut FxHashMap<Option<Id>, Rc<Block>>,
    ) -> Rc<Block> {
        if let Some(block) = done.get(&group) {
            return block.clone();
        }
        let mut block = block.clone();
        for (position, &id) in self.children(group).iter().enumerate() {
            let source = self[id].twin.unwrap_or(id);
            let slot = &self[source];
            let mut facts = slot.facts.clone();
            // What a shared group's members say about their surroundings holds in one place only.
            facts.relations.retain(|relation| {
                source == id && !(self.is_shared && relation.peers.iter().any(|peer| peer.starts_with('^')))
            });
            let mut descend = |inner: &mut Rc<Block>| *inner = self.learned_block(inner, Some(source), done);
            let blocks_from = block.attributes.len();
            if let Some(attribute) = block.attributes.get_mut(position) {
                if let Some(inner) =
                    attribute.nested.as_mut().or(attribute.fields.as_mut()).filter(|_| slot.is_group())
                {
                    descend(&mut inner.block);
                }
                if group.is_some_and(
                    |group| matches!(self[group].member, Member::Attribute(each) if each.fields.is_some()),
                ) {
                    (attribute.required, attribute.optional) =
                        (slot.required, slot.argument && !slot.required);
                    attribute.computed = slot.computed;
                }
                attribute.facts = facts;
            } else {
                let nested = &mut block.blocks[position - blocks_from];
                if slot.is_group() {
                    descend(&mut nested.block);
                }
                (nested.computed, nested.facts) = (slot.computed, facts);
            }
        }
        done.entry(group).or_insert(Rc::new(block)).clone()
    }
}

impl Draft {
    pub fn has(&self, id: Id) -> bool {
        self.0.contains_key(&id)
    }

    pub fn value(&self, id: Id) -> Option<&Value> {
        self.0.get(&id)?.as_ref()
    }

    /// Leaves a slot out, and with it all that is inside.
    pub fn remove(&mut self, id: Id) {
        self.0.remove(&id);
    }
}

impl<'a> Index<Id> for Slots<'a> {
    type Output = Slot<'a>;

    fn index(&self, id: Id) -> &Slot<'a> {
        &self.all[id]
    }
}

impl IndexMut<Id> for Slots<'_> {
    fn index_mut(&mut self, id: Id) -> &mut Self::Output {
        &mut self.all[id]
    }
}

fn is_read_only(block: &Block) -> bool {
    block.blocks.is_empty()
        && !block.attributes.is_empty()
        && !block.attributes.iter().any(Attribute::is_argument)
}

/// The number of members at every depth.
pub fn size(block: &Block, known: &mut FxHashMap<*const Block, usize>) -> usize {
    let address = std::ptr::from_ref(block);
    if let Some(&size) = known.get(&address) {
        return size;
    }
    let total =
        block.members().map(|member| 1 + member.inner().map_or(0, |(_, inner)| size(inner, known))).sum();
    known.insert(address, total);
    total
}
