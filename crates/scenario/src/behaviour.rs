//! The one table of differences between Terraform versions.

use crate::Version;

/// When a behaviour arrived, and what it means for users.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BehaviourRow {
    pub since: Version,
    pub sentence: &'static str,
}

macro_rules! behaviours {
    ($($name:ident since ($major:literal, $minor:literal, $patch:literal) $sentence:literal,)*) => {
        /// Something that only some versions of Terraform do.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Behaviour {
            $(#[doc = $sentence] $name,)*
        }

        impl Behaviour {
            pub const fn row(self) -> BehaviourRow {
                match self {
                    $(Self::$name => BehaviourRow {
                        since: Version::new($major, $minor, $patch),
                        sentence: $sentence,
                    },)*
                }
            }
        }
    };
}

behaviours! {
    RefreshNormalisesBlocks since (1, 4, 0)
        "After a refresh, a null list or set of blocks becomes an empty one.",
    SetElementsMatchByConfiguredLeaves since (1, 4, 0)
        "A configured set element takes over a prior one that differs only in computed values it leaves out.",
    RefinedUnknowns since (1, 6, 0)
        "An unknown value can still be known not to be null, or to have a prefix, a range or a length.",
    ShortCircuitOperators since (1, 12, 0)
        "`&&` and `||` ignore errors on one side when the other side decides the result.",
}

impl Version {
    /// Whether this version of Terraform has the behaviour.
    pub fn has(self, behaviour: Behaviour) -> bool {
        self >= behaviour.row().since
    }
}
