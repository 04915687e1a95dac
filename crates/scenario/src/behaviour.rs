//! The one table of differences between releases.

use crate::{Era, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BehaviourRow {
    pub era: Era,
    /// The built-in functions that exist only with it, separated by spaces.
    pub functions: &'static str,
    /// The blocks and arguments that exist only with it, such as `variable.nullable`, separated by spaces.
    pub syntax: &'static str,
    /// For a row that changes only the wording of the output, and no outcome: what is printed.
    pub prints: &'static str,
    /// For any other row: what a release that has it does.
    pub sentence: &'static str,
}

macro_rules! version {
    () => {
        None
    };
    ($numbers:tt) => {{
        let (major, minor, patch) = $numbers;
        Some(Version::new(major, minor, patch))
    }};
}

macro_rules! behaviours {
    ($(
        $name:ident $(since $since:tt)? $(until $until:tt)? $(tofu $tofu:tt)?
        $(functions $functions:literal)? $(syntax $syntax:literal)? $(prints $prints:literal)?
        $($sentence:literal)?,
    )*) => {
        /// Something that only some releases do.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Behaviour {
            $($(#[doc = $sentence])? $(#[doc = $prints])? $name,)*
        }

        impl Behaviour {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn row(self) -> &'static BehaviourRow {
                static ROWS: &[BehaviourRow] = &[$(BehaviourRow {
                    era: Era { since: version!($($since)?), until: version!($($until)?), tofu: version!($($tofu)?) },
                    functions: concat!($($functions)?),
                    syntax: concat!($($syntax)?),
                    prints: concat!($($prints)?),
                    sentence: concat!($($sentence)?),
                },)*];
                &ROWS[self as usize]
            }
        }
    };
}

behaviours! {
    // The engine of 0.6 to 0.11.
    Hcl2 since (0, 12, 0)
        "The language is HCL 2, with typed values and expressions outside strings.",

    // Planning.
    RefreshNormalisesBlocks since (1, 4, 0)
        "After a refresh, a null list or set of blocks becomes an empty one.",
    SetElementsMatchByConfiguredLeaves since (1, 4, 0)
        "A configured set element takes over a prior one that differs only in computed values it leaves out.",

    // Expressions.
    RefinedUnknowns since (1, 6, 0) tofu (1, 6, 0)
        "An unknown value can still be known not to be null, or to have a prefix, a range or a length.",
    ShortCircuitOperators since (1, 12, 0) tofu (1, 10, 0)
        "`&&` and `||` ignore errors on one side when the other side decides the result.",
}
