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
    IgnoreChanges since (0, 6, 10)
        "A `lifecycle` block may have `ignore_changes`.",
    BooleansAsWords since (0, 6, 16)
        prints "Booleans in a diff as `true` and `false`, not `1` and `0`.",
    ListsAndMaps since (0, 7, 0) functions "distinct merge sort"
        "Variables and outputs may be lists and maps, and are indexed with brackets.",
    DataSources since (0, 7, 0)
        "There are data sources.",
    ProvisionalKeysMatchByPrefix since (0, 7, 0)
        "When an apply checks its diff against the plan's, a set element marked `~` stands for any elements.",
    SplatsSortedAsText since (0, 7, 7) until (0, 7, 10)
        "During an apply, a splat lists instances in the text order of their indexes: 0, 1, 10, 11, 2.",
    UnknownStringsAreComputed since (0, 7, 8)
        "A diff flags an unknown value as computed, so the apply may drop it and other resources see it as unknown.",
    NestedUnknownsMarkSetElements since (0, 8, 0)
        "A set element's code is marked `~`, as provisional, when an unknown is anywhere inside it, and not only in its own fields.",
    OnlyChangesForceNew since (0, 8, 0)
        "An argument that forces a new resource does so only if its value changes, not whenever its set has a diff.",
    Conditionals since (0, 8, 0)
        "Interpolations have conditionals, comparisons and operator precedence.",
    TerraformBlock since (0, 8, 0)
        "There is a `terraform` block, with `required_version`.",
    ReplacementMayLapse since (0, 8, 7)
        "An apply may drop a planned replacement that rested only on unknown values or on an emptied collection.",
    CountReadsResources since (0, 9, 0)
        "`count` may refer to resources, data sources and modules.",
    Environments since (0, 9, 0)
        "`terraform.env` names the current environment.",
    UnknownListForcesNew since (0, 9, 4)
        "An unknown list plans a replacement if a change to that list would force one.",
    PartlyKnownSplats since (0, 9, 5)
        "A splat with one unknown element can still be indexed for the others.",
    ProviderPlugins since (0, 10, 0)
        "Providers are released apart from Terraform, with versions of their own.",
    ValidateUsesProviders since (0, 10, 0)
        "`terraform validate` evaluates expressions and checks provider schemas, which only the plan did before.",
    Workspaces since (0, 10, 0)
        "`terraform.workspace` names the current workspace.",
    Locals since (0, 10, 3)
        "There are local values.",
    OutputErrorsFail since (0, 11, 0)
        "An error in an output fails the run, and is no longer ignored.",
    NewValuesAlone since (0, 7, 0)
        prints "The arguments of a new resource without `\"\" =>` before them.",
    UnknownsAsSourceText since (0, 8, 0)
        prints "An unknown string as it is written, in place of `<computed>`.",
    ErrorsByResource since (0, 9, 0)
        prints "Errors grouped under their resource.",
    BracketedIndexes since (0, 10, 0)
        prints "Instances as `a.b[2]`, in numeric order, and `(new resource required)` after a replacement.",
    PlanLegend since (0, 10, 4)
        prints "A legend of symbols above the plan, each `id`, and `<computed>` without quotes.",
    ErrorHeadings since (0, 11, 0)
        prints "`Error:` before each error.",
    IndentedErrorLists since (0, 11, 14)
        prints "`1 error occurred:` above an indented list, in place of `1 error(s) occurred:`.",
    Base64decodeFunctions since (0, 6, 4) functions "base64decode base64encode compact index"
        "There are the functions `base64decode`, `base64encode`, `compact` and `index`.",
    LowerFunctions since (0, 6, 5) functions "lower upper"
        "There are the functions `lower` and `upper`.",
    CidrhostFunctions since (0, 6, 6) functions "cidrhost cidrnetmask cidrsubnet"
        "There are the functions `cidrhost`, `cidrnetmask` and `cidrsubnet`.",
    CoalesceFunction since (0, 6, 7) functions "coalesce"
        "There is a function `coalesce`.",
    Sha1Function since (0, 6, 9) functions "sha1"
        "There is a function `sha1`.",
    Sha256Function since (0, 6, 10) functions "sha256"
        "There is a function `sha256`.",
    Base64sha256Functions since (0, 6, 11) functions "base64sha256 trimspace"
        "There are the functions `base64sha256` and `trimspace`.",
    Md5Functions since (0, 6, 12) functions "md5 signum"
        "There are the functions `md5` and `signum`.",
    UuidFunction since (0, 6, 14) functions "uuid"
        "There is a function `uuid`.",
    JsonencodeFunction since (0, 6, 15) functions "jsonencode"
        "There is a function `jsonencode`.",
    CeilFunctions since (0, 7, 8) functions "ceil floor max min title zipmap"
        "There are the functions `ceil`, `floor`, `max`, `min`, `title` and `zipmap`.",
    TimestampFunction since (0, 8, 0) functions "timestamp"
        "There is a function `timestamp`.",
    PathexpandFunction since (0, 8, 5) functions "pathexpand"
        "There is a function `pathexpand`.",
    SliceFunction since (0, 8, 8) functions "slice"
        "There is a function `slice`.",
    SubstrFunction since (0, 9, 2) functions "substr"
        "There is a function `substr`.",
    BasenameFunctions since (0, 9, 3) functions "basename chomp dirname"
        "There are the functions `basename`, `chomp` and `dirname`.",
    CoalescelistFunctions since (0, 9, 4) functions "coalescelist matchkeys"
        "There are the functions `coalescelist` and `matchkeys`.",
    Base64sha512Functions since (0, 9, 5) functions "base64sha512 log sha512"
        "There are the functions `base64sha512`, `log` and `sha512`.",
    PowFunction since (0, 9, 6) functions "pow"
        "There is a function `pow`.",
    BcryptFunction since (0, 9, 7) functions "bcrypt"
        "There is a function `bcrypt`.",
    ContainsFunction since (0, 10, 0) functions "contains"
        "There is a function `contains`.",
    Base64gzipFunctions since (0, 10, 3) functions "base64gzip flatten urlencode"
        "There are the functions `base64gzip`, `flatten` and `urlencode`.",
    IndentFunction since (0, 10, 5) functions "indent"
        "There is a function `indent`.",
    AbsFunctions since (0, 10, 7) functions "abs transpose"
        "There are the functions `abs` and `transpose`.",
    ChunklistFunction since (0, 10, 8) functions "chunklist"
        "There is a function `chunklist`.",
    RsadecryptFunctions since (0, 11, 2) functions "rsadecrypt timeadd"
        "There are the functions `rsadecrypt` and `timeadd`.",
    Filebase64sha256Functions since (0, 11, 12) functions "filebase64sha256 filebase64sha512 filemd5 filesha1 filesha256 filesha512"
        "There are the functions `filebase64sha256`, `filebase64sha512`, `filemd5`, `filesha1`, `filesha256` and `filesha512`.",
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
