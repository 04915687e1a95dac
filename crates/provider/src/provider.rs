//! A provider before it is configured: its schemas, validation and stored state.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use ecow::EcoString;
use planscope_scenario::{Switch, Tweak};
use planscope_value::{Path, Value};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use crate::builtin::terraform;
use crate::overlay::{Overlay, TypeRules, is_about};
use crate::pack::Pack;
use crate::schema::{ResourceSchema, SchemaKind};
use crate::{Configured, Problem, stored};

const MAX_RECENT: usize = 8;

/// One version of one provider. Clones share its decoded schemas.
#[derive(Clone, Debug)]
pub struct Provider(Rc<Shared>);

#[derive(Debug)]
struct Shared {
    origin: Origin,
    overlay: Overlay,
    tweaks: Vec<Tweak>,
    types: RefCell<FxHashMap<(SchemaKind, EcoString), Loaded>>,
}

#[derive(Clone, Debug)]
struct Loaded {
    schema: Rc<ResourceSchema>,
    rules: Rc<TypeRules>,
}

#[derive(Debug)]
enum Origin {
    Pack(Rc<Pack>),
    Terraform,
    Nowhere,
}

/// A stored object in the shape of today's schema.
#[derive(Clone, Debug, PartialEq)]
pub struct Upgraded {
    pub value: Value,
    /// The real provider would have run a migration of its own. Here, what still fits was carried over.
    pub migrated: bool,
    /// The top-level members whose stored value does not fit their type, and so became null.
    pub lost: Vec<EcoString>,
}

impl Provider {
    /// The provider that a pack describes, changed by those of the `tweaks` that are about its types.
    pub fn new(pack: Rc<Pack>, tweaks: &[Tweak]) -> Self {
        thread_local! {
            /// A keystroke seldom changes the providers, and reading their overlays is a sixth of a small run.
            static RECENT: RefCell<VecDeque<Provider>> = RefCell::default();
        }
        RECENT.with_borrow_mut(|recent| {
            let is_same = |other: &Self| {
                other.pack().is_some_and(|theirs| Rc::ptr_eq(theirs, &pack)) && other.0.tweaks == tweaks
            };
            let kept = recent.iter().position(is_same).and_then(|at| recent.remove(at));
            let provider = kept.unwrap_or_else(|| Self::from_origin(Origin::Pack(pack), tweaks));
            recent.truncate(MAX_RECENT - 1);
            recent.push_front(provider.clone());
            provider
        })
    }

    /// The provider inside Terraform, which has `terraform_data` and `terraform_remote_state`.
    pub fn builtin() -> Self {
        Self::from_origin(Origin::Terraform, &[])
    }

    /// A provider that lists no types. It works with any schema that it is handed.
    pub fn without_schema() -> Self {
        Self::from_origin(Origin::Nowhere, &[])
    }

    /// Applies what-if switches to a schema that no provider lists.
    pub fn switch(schema: &mut ResourceSchema, tweaks: &[Tweak]) {
        Overlay::new("", None).patch(schema, tweaks);
    }

    fn from_origin(origin: Origin, tweaks: &[Tweak]) -> Self {
        let overlay = match &origin {
            Origin::Pack(pack) => Overlay::new(pack.provider(), pack.version()),
            _ => Overlay::new("", None),
        };
        Self(Rc::new(Shared { origin, overlay, tweaks: tweaks.to_vec(), types: RefCell::default() }))
    }

    pub fn pack(&self) -> Option<&Rc<Pack>> {
        match &self.0.origin {
            Origin::Pack(pack) => Some(pack),
            _ => None,
        }
    }

    pub(crate) fn is_builtin(&self) -> bool {
        matches!(self.0.origin, Origin::Terraform)
    }

    /// The schema of the `provider` block.
    pub fn config_schema(&self) -> Option<Rc<ResourceSchema>> {
        self.schema(SchemaKind::Provider, self.pack().map_or("terraform", |pack| pack.provider()))
    }

    /// A type's schema, with the overlay and the what-if switches applied.
    pub fn schema(&self, kind: SchemaKind, name: &str) -> Option<Rc<ResourceSchema>> {
        Some(self.load(kind, name)?.schema)
    }

    pub(crate) fn rules(&self, schema: &ResourceSchema) -> Rc<TypeRules> {
        let loaded = self.load(schema.kind, &schema.name);
        loaded.map_or_else(|| Rc::new(TypeRules::of_unlisted(schema)), |loaded| loaded.rules)
    }

    pub(crate) fn overlay(&self) -> &Overlay {
        &self.0.overlay
    }

    fn load(&self, kind: SchemaKind, name: &str) -> Option<Loaded> {
        let key = (kind, EcoString::from(name));
        if let Some(loaded) = self.0.types.borrow().get(&key) {
            return Some(loaded.clone());
        }
        let mut schema = match &self.0.origin {
            Origin::Pack(pack) => Rc::unwrap_or_clone(pack.schema(kind, name).ok()??),
            Origin::Terraform => {
                terraform::schemas().find(|schema| schema.kind == kind && schema.name == name)?
            }
            Origin::Nowhere => return None,
        };
        let rules = Rc::new(self.0.overlay.patch(&mut schema, &self.0.tweaks));
        let loaded = Loaded { schema: Rc::new(schema), rules };
        self.0.types.borrow_mut().insert(key, loaded.clone());
        Some(loaded)
    }

    /// The names of the types of one kind, sorted.
    pub fn names(&self, kind: SchemaKind) -> Vec<EcoString> {
        match &self.0.origin {
            Origin::Pack(pack) => pack.names(kind).cloned().collect(),
            Origin::Terraform => {
                terraform::schemas().filter(|schema| schema.kind == kind).map(|schema| schema.name).collect()
            }
            Origin::Nowhere => vec![],
        }
    }

    /// Whether a what-if switch puts off every read of this type of data source until apply.
    pub fn reads_during_apply(&self, name: &str) -> bool {
        let mut tweaks = self.0.tweaks.iter().filter(|tweak| is_about(tweak, SchemaKind::DataSource, name));
        tweaks.any(|tweak| tweak.switch == Switch::ReadDuringApply)
    }

    pub fn validate(&self, schema: &ResourceSchema, config: &Value) -> Vec<Problem> {
        match self.0.origin {
            Origin::Terraform => terraform::validate(schema, config),
            _ => crate::validate::validate(schema, config),
        }
    }

    /// Reads the `attributes` of a state file, written when the schema had the version `version`.
    pub fn upgrade_state(
        &self,
        schema: &ResourceSchema,
        stored: &Json,
        version: u32,
    ) -> Result<Upgraded, Problem> {
        if version > schema.version && self.pack().is_some() {
            let detail = format!(
                "The state holds this {} in schema version {version}, and the selected provider knows versions up to {}. \
                 Choose a provider at least as new as the one that wrote the state.",
                schema.name, schema.version
            );
            return Err(Problem::error(
                "Resource instance managed by newer provider version",
                detail,
                Path::default(),
            ));
        }
        let value = stored::read(schema, stored);
        Ok(Upgraded { lost: stored::lost(schema, stored, &value), value, migrated: version < schema.version })
    }

    /// The state that a `moved` block gives an object of another type, if the provider allows that move.
    pub fn move_state(&self, from_type: &str, stored: &Json, to: &ResourceSchema) -> Option<Value> {
        self.is_builtin().then(|| terraform::moved(from_type, stored, to)).flatten()
    }

    pub fn configure(&self, config: &Value) -> Configured {
        Configured::new(self.clone(), config)
    }
}
