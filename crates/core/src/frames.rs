//! The instances of modules during one walk, and the values worked out in each.

use planscope_value::Value;
use rustc_hash::FxHashMap;

use crate::config::{ModuleId, ROOT, Repetition};
use crate::graph::NodeId;
use crate::{InstanceKey, ModuleAddress};

pub type FrameId = usize;

pub struct Frames {
    all: Vec<Frame>,
    by_module: FxHashMap<ModuleId, Vec<FrameId>>,
    by_address: FxHashMap<ModuleAddress, FrameId>,
}

/// One instance of a module.
pub struct Frame {
    pub module: ModuleId,
    pub address: ModuleAddress,
    /// Where the call's arguments are evaluated.
    pub caller: Option<Place>,
    pub values: FxHashMap<NodeId, Value>,
    /// The keys of each resource and module call, where they are known.
    pub keys: FxHashMap<NodeId, Vec<InstanceKey>>,
}

/// Where an expression is evaluated, and what `count`, `each` and `self` mean there.
#[derive(Clone, Default)]
pub struct Place {
    pub frame: FrameId,
    pub key: InstanceKey,
    pub count_index: Option<Value>,
    /// The key and the value.
    pub each: Option<(Value, Value)>,
    pub self_value: Option<Value>,
}

impl Frames {
    pub fn new() -> Self {
        let mut frames =
            Self { all: vec![], by_module: FxHashMap::default(), by_address: FxHashMap::default() };
        frames.add(ROOT, ModuleAddress::default(), None);
        frames
    }

    pub fn add(&mut self, module: ModuleId, address: ModuleAddress, caller: Option<Place>) {
        self.by_module.entry(module).or_default().push(self.all.len());
        self.by_address.insert(address.clone(), self.all.len());
        self.all.push(Frame {
            module,
            address,
            caller,
            values: FxHashMap::default(),
            keys: FxHashMap::default(),
        });
    }

    pub fn of_module(&self, module: ModuleId) -> Vec<FrameId> {
        self.by_module.get(&module).cloned().unwrap_or_default()
    }

    pub fn id_at(&self, address: &ModuleAddress) -> Option<FrameId> {
        self.by_address.get(address).copied()
    }

    pub fn at(&self, address: &ModuleAddress) -> Option<&Frame> {
        self.id_at(address).map(|id| &self.all[id])
    }
}

impl std::ops::Index<FrameId> for Frames {
    type Output = Frame;

    fn index(&self, id: FrameId) -> &Frame {
        &self.all[id]
    }
}

impl std::ops::IndexMut<FrameId> for Frames {
    fn index_mut(&mut self, id: FrameId) -> &mut Frame {
        &mut self.all[id]
    }
}

impl Place {
    pub fn new(frame: FrameId) -> Self {
        Self { frame, ..Self::default() }
    }

    pub fn with_self(&self, value: Value) -> Self {
        Self { self_value: Some(value), ..self.clone() }
    }
}

impl Repetition {
    /// The value of a whole resource or module call, from those of its instances in order.
    pub(crate) fn gather(&self, mut instances: impl Iterator<Item = (InstanceKey, Value)>) -> Value {
        match self {
            Self::Single => instances.next().map_or_else(Value::dynamic, |(_, value)| value),
            Self::Count(_) => Value::tuple(instances.map(|(_, value)| value)),
            Self::ForEach(_) => Value::object(instances.filter_map(|(key, value)| match key {
                InstanceKey::Name(name) => Some((name, value)),
                _ => None,
            })),
        }
    }

    pub fn expr(&self) -> Option<&planscope_syntax::Expr> {
        match self {
            Self::Single => None,
            Self::Count(expr) | Self::ForEach(expr) => Some(expr),
        }
    }

    pub fn keyword(&self) -> Option<&'static str> {
        match self {
            Self::Single => None,
            Self::Count(_) => Some("count"),
            Self::ForEach(_) => Some("for_each"),
        }
    }
}
