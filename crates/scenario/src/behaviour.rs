//! The one table of differences between releases.

use crate::{Era, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BehaviourRow {
    pub era: Era,
    /// The built-in functions that exist only with it, separated by spaces.
    pub functions: &'static str,
    /// What may be written only with it, separated by spaces. The reader of modules refuses those that have a
    /// dot, such as `variable.nullable` or the top-level `.moved`, by this table alone.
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
    IgnoreChanges since (0, 6, 10) syntax "ignore_changes"
        "A `lifecycle` block may have `ignore_changes`.",
    BooleansAsWords since (0, 6, 16)
        prints "Booleans in a diff as `true` and `false`, not `1` and `0`.",
    ListsAndMaps since (0, 7, 0) functions "distinct merge sort"
        "There are list variables, `list`, `map`, and indexing with brackets.",
    TypedState since (0, 7, 0)
        "Lists and maps are values of their own and no longer strings, in modules and in the state, whose format is 3.",
    BuiltInProvidersOf07 since (0, 7, 0)
        "The providers built into Terraform have the resources and arguments of 0.7.",
    BuiltInProvidersOf08 since (0, 8, 0)
        "The providers built into Terraform have the resources and arguments of 0.8.",
    DataSources since (0, 7, 0) syntax "data"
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
    Conditionals since (0, 8, 0) syntax "?"
        "Interpolations have conditionals, comparisons and booleans.",
    OperatorPrecedence since (0, 8, 0)
        "`*`, `/` and `%` bind tighter than `+` and `-`, so `2 + 3 * 4` is 14 and not 20.",
    TypeChecksAroundUnknowns since (0, 8, 0)
        "An interpolation that holds an unknown still has its functions and types checked.",
    LocatedParseErrors since (0, 8, 0)
        prints "Where an interpolation's syntax error is, and what was expected there.",
    TerraformBlock since (0, 8, 0) syntax "terraform"
        "There is a `terraform` block, with `required_version`.",
    ReplacementMayLapse since (0, 8, 7)
        "An apply may drop a planned replacement that rested only on unknown values or on an emptied collection.",
    CountReadsResources since (0, 9, 0)
        "`count` may refer to resources, data sources and modules.",
    Environments since (0, 9, 0) syntax "env"
        "`terraform.env` names the current environment.",
    UnknownListForcesNew since (0, 9, 4)
        "An unknown list plans a replacement if a change to that list would force one.",
    PartlyKnownSplats since (0, 9, 5)
        "A splat with one unknown element can still be indexed for the others.",
    ProviderPlugins since (0, 10, 0)
        "Providers are released apart from Terraform, with versions of their own.",
    ValidateUsesProviders since (0, 10, 0)
        "`terraform validate` evaluates expressions and checks provider schemas, which only the plan did before.",
    Workspaces since (0, 10, 0) syntax "workspace"
        "`terraform.workspace` names the current workspace.",
    Locals since (0, 10, 3) syntax "locals"
        "There are local values.",
    OutputErrorsFail since (0, 11, 0)
        "An error in an output fails the run, and is no longer ignored.",
    NewValuesAlone since (0, 7, 0)
        prints "The arguments of a new resource without `\"\" =>` before them.",
    UnknownsAsSourceText since (0, 8, 0)
        prints "An unknown string as it is written, in place of `<computed>`.",
    IdsAndGroupedErrors since (0, 9, 0)
        prints "Ids in the lines of an apply, and errors grouped under their resource.",
    DurationsInProgress since (0, 10, 3)
        prints "How long each operation of an apply took.",
    ProvidersInState since (0, 11, 0)
        prints "The full address of each resource's provider in the state file.",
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
    OutputChangesArePlanned since (0, 13, 0)
        "A change to an output alone counts as a change, and the plan shows it.",
    DependsOnWaitsOnlyForChanges since (0, 13, 0)
        "A data source with `depends_on` is put off until apply only if what it names has changes, and not in every plan.",
    IgnoredKeysMayBeAbsent since (0, 14, 0)
        "`ignore_changes` keeps a map's key even when the configuration no longer has it.",
    SensitiveOutputsMustSaySo since (0, 14, 0)
        "A root output that holds something sensitive must have `sensitive = true`.",
    ImpliedMovesArePlanned since (1, 1, 0)
        "When a resource gains or loses `count`, the plan shows the move of its first instance as a change.",
    PlanChecksOrderOfApply since (1, 2, 0)
        "A plan fails if its changes have no possible order. Earlier, only an apply could find that out.",
    RemovedForgetsByDefault tofu (1, 7, 0)
        "A `removed` block leaves the remote object alone, unless it says `destroy = true`.",
    RefreshNormalisesBlocks since (1, 4, 0)
        "After a refresh, a null list or set of blocks becomes an empty one.",
    SetElementsMatchByConfiguredLeaves since (1, 4, 0)
        "A configured set element takes over a prior one that differs only in computed values it leaves out.",

    // Expressions.
    RefinedUnknowns since (1, 6, 0) tofu (1, 6, 0)
        "An unknown value can still be known not to be null, or to have a prefix, a range or a length.",
    ShortCircuitOperators since (1, 12, 0) tofu (1, 10, 0)
        "`&&` and `||` ignore errors on one side when the other side decides the result.",

    // Blocks and arguments.
    ResourceForEach since (0, 12, 6) syntax "resource.for_each data.for_each"
        "A resource may have `for_each`.",
    ExperimentsArgument since (0, 12, 18) syntax "terraform.experiments"
        "A `terraform` block may have `experiments`.",
    Experiments since (0, 12, 0) until (1, 3, 0) syntax "experiments"
        "A module may turn on experiments.",
    ValidationExperiment since (0, 12, 20) until (0, 13, 0) syntax "variable_validation"
        "The experiment `variable_validation` allows `validation` blocks.",
    ValidationBlocks since (0, 12, 20) syntax "variable.validation"
        "`validation` blocks are known, at first as an experiment.",
    VariableValidation since (0, 13, 0) syntax "validation"
        "A variable may have `validation` blocks.",
    ModuleRepetition since (0, 13, 0) syntax "module.count module.for_each module.depends_on"
        "A module call may have `count`, `for_each` and `depends_on`.",
    ProviderMeta since (0, 13, 0) syntax "terraform.provider_meta"
        "A `terraform` block may have `provider_meta`.",
    DestroyProvisionersReadAnything until (0, 13, 0) syntax "provisioner"
        "A provisioner that runs on destroy may refer to other values than `self`.",
    SensitiveVariables since (0, 14, 0) syntax "variable.sensitive"
        "A variable may be `sensitive`.",
    OptionalAttributesExperiment since (0, 14, 0) until (1, 3, 0) syntax "module_variable_optional_attrs"
        "The experiment `module_variable_optional_attrs` allows `optional()` in a type.",
    QuotedTypes until (0, 15, 0) syntax "type"
        "A variable's type may be written as `\"string\"`, `\"list\"` or `\"map\"`.",
    IgnoreChangesWildcard until (0, 15, 0) syntax "ignore_changes"
        "`ignore_changes = [\"*\"]` ignores every change.",
    MovedBlocks since (1, 1, 0) syntax ".moved variable.nullable terraform.cloud"
        "There are `moved` and `cloud` blocks, and a variable may have `nullable`.",
    Conditions since (1, 2, 0)
        syntax "lifecycle.precondition lifecycle.postcondition output.precondition lifecycle.replace_triggered_by data.lifecycle"
        "There are preconditions, postconditions and `replace_triggered_by`.",
    FreeErrorMessages since (1, 2, 0) syntax "error_message"
        "An `error_message` may be any expression, and need not be a sentence.",
    OptionalAttributes since (1, 3, 0) syntax "optional"
        "An object type may have `optional()` attributes.",
    BuiltInResource since (1, 4, 0) syntax "type.terraform_data"
        "There is a resource type that needs no provider, `terraform_data`.",
    ImportAndCheckBlocks since (1, 5, 0) syntax ".import .check"
        "There are `import` and `check` blocks.",
    ComputedImportIds since (1, 6, 0) tofu (1, 6, 0) syntax "id"
        "The `id` of an `import` block may be an expression.",
    RemovedBlocks since (1, 7, 0) tofu (1, 7, 0) syntax ".removed import.for_each"
        "There are `removed` blocks, and an `import` block may have `for_each`.",
    ComputedImportKeys since (1, 7, 0) tofu (1, 7, 0) syntax "to"
        "The keys in the `to` of an `import` block may be expressions.",
    RemovedLifecycle since (1, 7, 0) tofu (1, 10, 0) syntax "removed.lifecycle"
        "A `removed` block may have a `lifecycle`.",
    RemovedProvisioners since (1, 9, 0) tofu (1, 10, 0) syntax "removed.provisioner removed.connection"
        "A `removed` block may have provisioners.",
    ValidationUsesOtherValues since (1, 9, 0) tofu (1, 9, 0) syntax "condition"
        "A variable's validation may refer to other values.",
    EphemeralValues since (1, 10, 0) tofu (1, 11, 0) functions "ephemeralasnull"
        syntax ".ephemeral variable.ephemeral output.ephemeral terraform.applying"
        "There are ephemeral resources, variables and outputs, with `ephemeralasnull` and `terraform.applying`.",
    ImportByIdentity since (1, 12, 0) tofu (1, 12, 0) syntax "import.identity"
        "An `import` block may name its object by `identity`.",
    Actions since (1, 14, 0) syntax ".action lifecycle.action_trigger"
        "There are `action` blocks.",
    Deprecations since (1, 15, 0) tofu (1, 10, 0) syntax "variable.deprecated output.deprecated"
        "A variable or an output may be `deprecated`.",
    TypedOutputs since (1, 15, 0) syntax "output.type"
        "An output may have a `type`.",
    ConstVariables since (1, 15, 0) tofu (1, 12, 0) syntax "variable.const"
        "A variable may be `const`.",
    ComputedModuleSources since (1, 15, 0) tofu (1, 8, 0) syntax "source"
        "A module's `source` and `version` may use variables and local values.",
    EveryVariableIsConst tofu (1, 8, 0) syntax "const"
        "A module's `source` may use any variable whose value is known before the plan.",
    TofuFiles tofu (1, 8, 0) syntax "tofu"
        "Files that end in `.tofu` are read, in place of a `.tf` file of the same name.",
    StateEncryption tofu (1, 7, 0) syntax "terraform.encryption"
        "A `terraform` block may have `encryption`.",
    ProviderForEach tofu (1, 9, 0) syntax "for_each"
        "A `provider` block may have `for_each`.",
    Enabled tofu (1, 11, 0) syntax "lifecycle.enabled"
        "A `lifecycle` block may have `enabled`.",

    // Functions.
    RangeFunctions since (0, 12, 2) functions "range uuidv5 yamldecode yamlencode"
        "There are the functions `range`, `uuidv5`, `yamldecode` and `yamlencode`.",
    AbspathFunction since (0, 12, 4) functions "abspath"
        "There is a function `abspath`.",
    RegexFunctions since (0, 12, 7) functions "regex regexall"
        "There are the functions `regex` and `regexall`.",
    FilesetFunction since (0, 12, 8) functions "fileset"
        "There is a function `fileset`.",
    CidrsubnetsFunctions since (0, 12, 10) functions "cidrsubnets parseint"
        "There are the functions `cidrsubnets` and `parseint`.",
    TrimFunctions since (0, 12, 17) functions "trim trimprefix trimsuffix"
        "There are the functions `trim`, `trimprefix` and `trimsuffix`.",
    TryFunctions since (0, 12, 20) functions "can try"
        "There are the functions `can` and `try`.",
    SetsubtractFunction since (0, 12, 21) functions "setsubtract"
        "There is a function `setsubtract`.",
    SumFunction since (0, 13, 0) functions "sum"
        "There is a function `sum`.",
    AlltrueFunctions since (0, 14, 0) functions "alltrue anytrue textdecodebase64 textencodebase64"
        "There are the functions `alltrue`, `anytrue`, `textdecodebase64` and `textencodebase64`.",
    ListAndMapFunctions until (0, 15, 0) syntax "list() map()"
        "There are the functions `list` and `map`.",
    SensitiveFunctions since (0, 15, 0) functions "nonsensitive one sensitive"
        "There are the functions `nonsensitive`, `one` and `sensitive`.",
    StartswithFunctions since (1, 3, 0) functions "endswith startswith timecmp"
        "There are the functions `endswith`, `startswith` and `timecmp`.",
    StrcontainsFunctions since (1, 5, 0) functions "plantimestamp strcontains"
        "There are the functions `plantimestamp` and `strcontains`.",
    IssensitiveFunction since (1, 8, 0) tofu (1, 7, 0) functions "issensitive"
        "There is a function `issensitive`.",
    ProviderFunctions since (1, 8, 0) tofu (1, 7, 0) syntax "provider::"
        "Providers have functions, with names such as `provider::aws::arn_parse`.",
    TemplatestringFunction since (1, 9, 0) tofu (1, 7, 0) functions "templatestring"
        "There is a function `templatestring`.",
    ConvertFunction since (1, 15, 0) functions "convert"
        "There is a function `convert`.",
    TofuFunctions tofu (1, 7, 0) functions "base64gunzip cidrcontains urldecode"
        "There are the functions `base64gunzip`, `cidrcontains` and `urldecode`.",
    MergeSkipsNull since (0, 13, 0)
        "`merge` skips an argument that is null.",
    SubstrOfNoLength since (0, 13, 0)
        "`substr` with a length of 0 gives an empty string, and not the rest of the string.",
    SumConvertsStrings since (1, 1, 8)
        "`sum` takes strings that hold numbers.",
    TryLooksPastUnknowns since (1, 6, 0) tofu (1, 6, 0)
        "`try` and `can` give a known result whenever the expression has one, even if it refers to something partly unknown.",
    NonsensitiveTakesAnyValue since (1, 7, 0) tofu (1, 7, 0)
        "`nonsensitive` takes a value that is not sensitive.",
    IssensitiveWaitsForUnknowns since (1, 10, 0) tofu (1, 11, 0)
        "`issensitive` of an unknown value is unknown, and not false.",
    NegativeIndexesInLists since (1, 10, 0) tofu (1, 10, 0)
        "`element` counts a negative index from the end of a list.",
    NegativeIndexesInTuples since (1, 12, 0) tofu (1, 10, 0)
        "`element` counts a negative index from the end of a tuple, such as `[\"a\", \"b\"]`.",

    // Warnings and wording.
    ConcisePlans since (0, 14, 0) prints "Counts of unchanged attributes, in place of the attributes.",
    DashedHeredocs since (0, 14, 0) prints "`<<-EOT` in place of `<<~EOT`.",
    FirstPlanShowsOutputs since (0, 14, 0) prints "Changes to outputs when there is no state yet.",
    TypedOutputValues since (0, 14, 0) prints "Outputs as expressions, with quotes and `toset()`.",
    PlanNamesProviders since (0, 15, 0) prints "`used the selected providers` above a plan.",
    StatePathAfterApply until (0, 15, 0) prints "Where an apply of a saved plan put the state.",
    BoxedDiagnostics since (0, 15, 0) prints "Line-drawing characters in a diagnostic.",
    DiagnosticsNameResource since (0, 15, 1) prints "`with` and an address in a provider's diagnostic.",
    PlansShowDrift since (0, 15, 4) prints "Changes made outside of Terraform, and `Your infrastructure matches`.",
    DeletionReasons since (1, 1, 0) prints "Why an object is destroyed.",
    ReadReasons since (1, 2, 0) prints "Which of two reasons puts off a data source.",
    PartialPlans since (1, 4, 0) prints "What a failed plan had planned so far.",
    StructuredRenderer since (1, 4, 0)
        prints "The removals of a set before its additions, fewer blank lines, and `-> null` after a sensitive value.",
    ListsPairByPosition since (1, 8, 0)
        prints "`a -> b` in a list that keeps its length, and empty strings among the hidden attributes.",
    UnknownBlocksInOneLine since (1, 9, 0) tofu (1, 9, 0)
        prints "`name (known after apply)` for blocks that are not yet known.",
    QuotedTypesWarn since (0, 12, 14) prints "A warning for a quoted type.",
    LoneInterpolationsWarn since (0, 12, 14) until (0, 15, 0) prints "A warning for `\"${a}\"` with nothing around it.",
    ProviderVersionWarns since (0, 14, 0) prints "A warning for `version` in a `provider` block.",
    RedundantIgnoresWarn since (1, 2, 0) prints "A warning for ignoring what only the provider sets.",
    ForgettingWarns since (1, 7, 0) tofu (1, 10, 0) prints "A warning for objects that only leave the state.",
    ConcludedExperimentIsNamed until (1, 8, 0) prints "`Experiment has concluded` for optional attributes.",
    RemovedWithoutLifecycleWarns tofu (1, 10, 0) prints "A warning for a `removed` block without a `lifecycle`.",
}
