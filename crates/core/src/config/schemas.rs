//! What the language's own blocks may hold.

use planscope_syntax::Schema;

const TYPE_AND_NAME: &[&str] = &["type", "name"];
const NAME: &[&str] = &["name"];
const META_ARGUMENTS: &[&str] = &["count", "for_each", "provider", "depends_on"];

/// Its arguments go to the provider or module even if they are named like meta-arguments.
pub(super) const ESCAPE_BLOCK: &str = "_";

pub(super) const FILE: Schema = Schema {
    blocks: &[
        ("terraform", &[]),
        ("required_providers", &[]),
        ("provider", NAME),
        ("variable", NAME),
        ("locals", &[]),
        ("output", NAME),
        ("module", NAME),
        ("resource", TYPE_AND_NAME),
        ("data", TYPE_AND_NAME),
        ("ephemeral", TYPE_AND_NAME),
        ("action", TYPE_AND_NAME),
        ("moved", &[]),
        ("removed", &[]),
        ("import", &[]),
        ("check", NAME),
    ],
    ..Schema::EMPTY
};

pub(super) const TERRAFORM: Schema = Schema {
    required: &[],
    optional: &["required_version", "experiments", "language"],
    blocks: &[
        ("backend", &["type"]),
        ("cloud", &[]),
        ("encryption", &[]),
        ("required_providers", &[]),
        ("provider_meta", &["provider"]),
    ],
};

pub(super) const PROVIDER: Schema = Schema {
    required: &[],
    optional: &["alias", "version", "count", "depends_on", "for_each", "source"],
    blocks: &[(ESCAPE_BLOCK, &[]), ("lifecycle", &[]), ("locals", &[])],
};

pub(super) const VARIABLE: Schema = Schema {
    required: &[],
    optional: &[
        "type",
        "default",
        "description",
        "nullable",
        "sensitive",
        "ephemeral",
        "const",
        "deprecated",
    ],
    blocks: &[("validation", &[])],
};

pub(super) const OUTPUT: Schema = Schema {
    required: &["value"],
    optional: &["type", "description", "sensitive", "ephemeral", "deprecated", "depends_on"],
    blocks: &[("precondition", &[]), ("postcondition", &[])],
};

pub(super) const MODULE: Schema = Schema {
    required: &["source"],
    optional: &["version", "count", "for_each", "depends_on", "providers", "ignore_nested_deprecations"],
    blocks: &[(ESCAPE_BLOCK, &[]), ("lifecycle", &[]), ("locals", &[]), ("provider", &["type"])],
};

pub(super) const RESOURCE: Schema = Schema {
    required: &[],
    optional: META_ARGUMENTS,
    blocks: &[
        ("lifecycle", &[]),
        ("connection", &[]),
        ("provisioner", &["type"]),
        (ESCAPE_BLOCK, &[]),
        ("locals", &[]),
    ],
};

/// Also that of an ephemeral resource.
pub(super) const DATA: Schema = Schema {
    required: &[],
    optional: META_ARGUMENTS,
    blocks: &[("lifecycle", &[]), (ESCAPE_BLOCK, &[]), ("locals", &[])],
};

pub(super) const LIFECYCLE: Schema = Schema {
    required: &[],
    optional: &[
        "create_before_destroy",
        "prevent_destroy",
        "ignore_changes",
        "replace_triggered_by",
        "enabled",
    ],
    blocks: &[("precondition", &[]), ("postcondition", &[]), ("action_trigger", &[])],
};

pub(super) const PROVISIONER: Schema = Schema {
    required: &[],
    optional: &["when", "on_failure"],
    blocks: &[("connection", &[]), (ESCAPE_BLOCK, &[]), ("lifecycle", &[])],
};

pub(super) const ACTION: Schema =
    Schema { required: &[], optional: &["count", "for_each", "provider"], blocks: &[("config", &[])] };

pub(super) const ACTION_TRIGGER: Schema =
    Schema { required: &["events", "actions"], optional: &["condition"], blocks: &[] };

pub(super) const CONDITION: Schema = Schema { required: &["condition", "error_message"], ..Schema::EMPTY };

pub(super) const CHECK: Schema =
    Schema { blocks: &[("data", TYPE_AND_NAME), ("assert", &[])], ..Schema::EMPTY };

pub(super) const MOVED: Schema = Schema { required: &["from", "to"], ..Schema::EMPTY };

pub(super) const REMOVED: Schema = Schema {
    required: &["from"],
    optional: &[],
    blocks: &[("lifecycle", &[]), ("connection", &[]), ("provisioner", &["type"])],
};

pub(super) const REMOVED_LIFECYCLE: Schema = Schema { optional: &["destroy"], ..Schema::EMPTY };

pub(super) const IMPORT: Schema =
    Schema { required: &["to"], optional: &["id", "identity", "provider", "for_each"], blocks: &[] };

/// Whether a body's schema names something only so that it can be refused, or rarely has a use for it.
fn is_reserved(path: &[&str], name: &str) -> bool {
    match path {
        [] => name == "required_providers",
        ["provider"] => name != "alias",
        ["terraform"] => name == "encryption",
        ["resource", "lifecycle"] => name == "enabled",
        ["output"] => name == "postcondition",
        ["module"] | [.., "provisioner"] if matches!(name, "lifecycle" | "provider") => true,
        ["data" | "ephemeral", "lifecycle"] => !name.ends_with("condition"),
        _ => matches!(name, ESCAPE_BLOCK | "locals"),
    }
}

/// The language's own arguments and blocks that may be written inside the block types of `path`,
/// outermost first. Each comes with what its labels are called if it is a block.
pub fn language_names(path: &[&str]) -> Vec<(&'static str, Option<&'static [&'static str]>)> {
    let schema = match path {
        [] => FILE,
        ["terraform"] => TERRAFORM,
        ["provider"] => PROVIDER,
        ["variable"] => VARIABLE,
        ["output"] => OUTPUT,
        ["module"] => MODULE,
        ["resource"] => RESOURCE,
        ["data" | "ephemeral"] => DATA,
        ["action"] => ACTION,
        ["check"] => CHECK,
        ["moved"] => MOVED,
        ["removed"] => REMOVED,
        ["import"] => IMPORT,
        ["removed", "lifecycle"] => REMOVED_LIFECYCLE,
        [_, "lifecycle"] => LIFECYCLE,
        [_, "provisioner"] => PROVISIONER,
        [_, "lifecycle", "action_trigger"] => ACTION_TRIGGER,
        ["variable" | "output" | "check", "validation" | "precondition" | "assert"]
        | [_, "lifecycle", "precondition" | "postcondition"] => CONDITION,
        _ => Schema::EMPTY,
    };
    let arguments = schema.required.iter().chain(schema.optional).map(|name| (*name, None));
    let blocks = schema.blocks.iter().map(|(name, labels)| (*name, Some(*labels)));
    arguments.chain(blocks).filter(|(name, _)| !is_reserved(path, name)).collect()
}
