use std::rc::Rc;

use ecow::EcoString;
use planscope_value::Value;
use serde::{Deserialize, Serialize};

use super::Validator;
use crate::overlay::FieldRules;

/// How an attribute or block behaves, beyond what the schema says. All of it is measured from the provider.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(clippy::struct_excessive_bools, reason = "each is measured by itself")]
pub struct Facts {
    pub probed: Probed,
    /// What a create plan holds when the configuration leaves it out. On a computed SDK attribute this
    /// comes from the provider's own diff code.
    pub default: Option<Value>,
    /// In place of a default, a create plan holds this setting of the `provider` block, such as `region`.
    pub default_setting: Option<EcoString>,
    /// SDK: an update plans the default of this computed attribute again when the configuration leaves it out.
    pub reverts: bool,
    pub gate: Option<Box<Gate>>,
    /// A change replaces the object. On an SDK block, or a list or set of objects, this is about the
    /// number of elements only: each field has its own flag.
    pub force_new: bool,
    /// Framework: with `force_new`, taking the argument out of the configuration replaces nothing.
    pub force_new_only_if_configured: bool,
    /// Framework: an update plans the prior value in place of an unknown (`UseStateForUnknown`).
    pub keeps_prior: bool,
    /// The number, or each number in the collection, is whole. The SDK drops a fraction.
    pub integer: bool,
    /// What an SDK state function does to the value before it is planned and stored.
    pub normalisation: Option<Normalisation>,
    /// Changes that the provider does not count as changes.
    pub equivalences: Vec<Equivalence>,
    pub set_hash: SetHash,
    /// Top-level computed attributes that an update plans as unknown when this one changes.
    pub unknown_on_change: Vec<EcoString>,
    /// Each must pass.
    pub validators: Vec<Validator>,
    /// Each must pass for each element of a collection of primitives.
    pub element_validators: Vec<Validator>,
    pub relations: Vec<Relation>,
    /// What an overlay adds when the provider is loaded. No pack holds it.
    pub overlay: Option<Rc<FieldRules>>,
}

impl Facts {
    /// Whether the probe or an overlay tells when a change replaces the object.
    pub fn knows_replacement(&self) -> bool {
        self.probed.update || self.rule(|rules| &rules.replace_if).is_some()
    }
}

/// Which questions the provider answered. Where it did not, the facts are only the usual case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Probed {
    /// `default`, and whether it is computed.
    pub create: bool,
    /// `force_new` and `keeps_prior`.
    pub update: bool,
    /// `validators` and `relations`.
    pub validation: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Normalisation {
    Lowercase,
    Uppercase,
    /// Compact, with sorted keys, as Go's `json.Marshal` writes it.
    Json,
    TrimSpace,
    TrimTrailingDot,
    /// The SHA-1 digest, in hexadecimal.
    Sha1,
    /// The SHA-256 digest, in hexadecimal.
    Sha256,
    /// There is a state function, but what it does was not recognised.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Equivalence {
    Case,
    /// The same JSON value, however it is spaced and ordered.
    Json,
    /// White space at either end.
    SurroundingSpace,
    TrailingDot,
    /// Taking the argument or block out of the configuration changes nothing, though it is not computed.
    Removal,
}

/// The SDK ignores a member, whatever is written, while a sibling has certain values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gate {
    pub switch: EcoString,
    /// As flatmap text in lower case.
    pub values: Vec<EcoString>,
    /// The member is heeded at these values only; otherwise it is ignored at these only.
    pub is_open_at_listed: bool,
}

impl Gate {
    pub fn is_open_at(&self, text: &str) -> bool {
        self.values.iter().any(|value| value.eq_ignore_ascii_case(text)) == self.is_open_at_listed
    }
}

/// How the SDK keys the elements of a set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SetHash {
    /// Not a set, or not measured. The two usual hashes of a set of strings cannot be told apart from outside.
    #[default]
    Unprobed,
    /// Two elements made to collide under the SDK's default hash did merge.
    Default,
    /// The provider has a recipe of its own. Elements that differ only in `ignored` fields merge.
    Custom { ignored: Vec<EcoString> },
    /// A string is hashed as it is (`HashString`). Only a dump of the schema tells this.
    Text,
}

/// A rule that ties a member to others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Relation {
    pub kind: RelationKind,
    /// Dotted paths such as `a.b`, from the block that holds the member; each leading `^` goes up one block.
    /// The member itself is not among them.
    pub peers: Vec<EcoString>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum RelationKind {
    ConflictsWith,
    ExactlyOneOf,
    AtLeastOneOf,
    RequiredWith,
}
