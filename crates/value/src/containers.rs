use std::cell::OnceCell;
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use ecow::EcoString;

use crate::{Marks, Type, Value};

/// The elements of a list, set or tuple. Dereferences to a slice.
pub struct Items {
    pub(crate) ty: OnceCell<Type>,
    pub(crate) summary: Summary,
    values: Vec<Value>,
}

/// The entries of a map or object. Dereferences to a slice sorted by key.
pub struct Entries {
    pub(crate) ty: OnceCell<Type>,
    pub(crate) summary: Summary,
    pairs: Vec<(EcoString, Value)>,
}

/// What a container holds at any depth, so that asking never walks it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Summary {
    pub weight: u32,
    pub depth: u16,
    pub marks: Marks,
    pub has_unknown: bool,
    pub lacks_origin: bool,
}

impl Summary {
    fn of<'a>(values: impl Iterator<Item = &'a Value>) -> Self {
        values.map(Value::summary).fold(Self { weight: 1, ..Self::default() }, |all, one| Self {
            weight: all.weight.saturating_add(one.weight),
            depth: all.depth.max(one.depth.saturating_add(1)),
            marks: all.marks | one.marks,
            has_unknown: all.has_unknown || one.has_unknown,
            lacks_origin: all.lacks_origin || one.lacks_origin,
        })
    }
}

impl Items {
    pub(crate) fn new(ty: Option<Type>, values: Vec<Value>) -> Rc<Self> {
        let ty = ty.map_or_else(OnceCell::new, OnceCell::from);
        Rc::new(Self { ty, summary: Summary::of(values.iter()), values })
    }
}

impl Entries {
    pub(crate) fn new(ty: Option<Type>, mut pairs: Vec<(EcoString, Value)>) -> Rc<Self> {
        sort_by_key_keeping_last(&mut pairs);
        let ty = ty.map_or_else(OnceCell::new, OnceCell::from);
        let mut summary = Summary::of(pairs.iter().map(|(_, value)| value));
        let long_keys: usize = pairs.iter().map(|(key, _)| key.len() / 32).sum();
        summary.weight = summary.weight.saturating_add(long_keys.try_into().unwrap_or(u32::MAX));
        Rc::new(Self { ty, summary, pairs })
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        find(&self.pairs, key)
    }
}

pub(crate) fn find<'a, T>(pairs: &'a [(EcoString, T)], key: &str) -> Option<&'a T> {
    // Most names differ at once, and a call of `memcmp` is slow in WebAssembly.
    let order = |name: &str| name.bytes().next().cmp(&key.bytes().next()).then_with(|| name.cmp(key));
    pairs.binary_search_by(|(name, _)| order(name)).ok().map(|index| &pairs[index].1)
}

pub(crate) fn sort_by_key_keeping_last<T>(pairs: &mut Vec<(EcoString, T)>) {
    if pairs.is_sorted_by(|a, b| a.0 < b.0) {
        return;
    }
    pairs.reverse();
    pairs.sort_by(|a, b| a.0.cmp(&b.0));
    pairs.dedup_by(|a, b| a.0 == b.0);
}

impl Deref for Items {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.values
    }
}

impl Deref for Entries {
    type Target = [(EcoString, Value)];

    fn deref(&self) -> &Self::Target {
        &self.pairs
    }
}

impl fmt::Debug for Items {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.values.fmt(f)
    }
}

impl fmt::Debug for Entries {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.iter().map(|(key, value)| (key, value))).finish()
    }
}
