//! `lifecycle` blocks.

use planscope_scenario::Behaviour;
use planscope_syntax::{Block, Content, Expr, Schema, Span, StepKind, Traversal};
use planscope_value::{Path, Step};

use super::Reader;
use super::literals::quiet_text;
use super::overrides::Declaration;
use crate::config::{Condition, Lifecycle, schemas};
use crate::{InstanceKey, Mode, ResourceName};

/// The roots of references that are not managed resources.
pub(super) const RESERVED_ROOTS: [&str; 13] = [
    "var",
    "local",
    "module",
    "path",
    "terraform",
    "self",
    "count",
    "each",
    "action",
    "template",
    "lazy",
    "arg",
    "list",
];

impl Reader<'_> {
    /// Unlike other blocks, an override's `lifecycle` is merged argument by argument.
    pub(super) fn lifecycle(&mut self, declaration: &Declaration, resource: &ResourceName) -> Lifecycle {
        let mut lifecycle = Lifecycle::default();
        for owner in [&declaration.block].into_iter().chain(&declaration.overrides) {
            let schema = Schema { blocks: &[("lifecycle", &[])], ..Schema::EMPTY };
            let (found, _) = owner.body.read_partly(&schema, &mut vec![]);
            let Some(block) = self.single(&found, "lifecycle", "Duplicate lifecycle block") else { continue };
            let content = self.content_of("lifecycle", &block.body, &schemas::LIFECYCLE);
            if let Some(enabled) = content.attribute("enabled") {
                self.not_modelled(enabled, "Write count = CONDITION ? 1 : 0 in its place.");
            }
            lifecycle.preconditions.extend(self.own_conditions(
                &declaration.block,
                &content,
                "precondition",
                resource,
            ));
            lifecycle.postconditions.extend(self.own_conditions(
                &declaration.block,
                &content,
                "postcondition",
                resource,
            ));
            if resource.mode == Mode::Managed {
                self.managed_lifecycle(&content, &mut lifecycle);
            } else {
                self.refuse_managed_lifecycle(&content, resource.mode);
            }
        }
        lifecycle
    }

    fn managed_lifecycle(&mut self, content: &Content, lifecycle: &mut Lifecycle) {
        lifecycle.create_before_destroy =
            self.flag(content, "create_before_destroy").unwrap_or(lifecycle.create_before_destroy);
        lifecycle.prevent_destroy =
            self.flag(content, "prevent_destroy").unwrap_or(lifecycle.prevent_destroy);
        match content.expr("ignore_changes") {
            Some(expr) if expr.as_keyword().is_some_and(|word| word == "all") => {
                lifecycle.ignore_all_changes = true;
            }
            Some(expr)
                if let Some([only]) = expr.as_list()
                    && quiet_text(only).is_some_and(|text| text == "*")
                    && self.has(Behaviour::IgnoreChangesWildcard) =>
            {
                self.warn(expr.span, "Deprecated ignore_changes wildcard", "Write ignore_changes = all.");
                lifecycle.ignore_all_changes = true;
            }
            Some(expr) => {
                let paths = self.ignored_paths(expr);
                if !paths.is_empty() {
                    lifecycle.ignore_changes = paths;
                }
            }
            None => {}
        }
        let triggers = self.list(content.expr("replace_triggered_by"));
        lifecycle
            .replace_triggered_by
            .extend(triggers.iter().map_while(|item| self.replacement_trigger(item)));
        for block in content.blocks_of("action_trigger") {
            self.action_trigger(block);
        }
    }

    fn refuse_managed_lifecycle(&mut self, content: &Content, mode: Mode) {
        let arguments = content.attributes.iter().map(|attribute| (attribute.name_span, "argument"));
        let blocks = content.blocks_of("action_trigger").map(|block| (block.kind_span, "nested block"));
        for (span, what) in arguments.chain(blocks) {
            let detail =
                "Only a resource block takes this. Here, lifecycle holds preconditions and postconditions.";
            self.error(span, &format!("Invalid {mode} resource lifecycle {what}"), detail);
        }
    }

    fn own_conditions(
        &mut self,
        owner: &Block,
        content: &Content,
        kind: &str,
        resource: &ResourceName,
    ) -> Vec<Condition> {
        let conditions = self.conditions(owner, content, kind);
        for expr in conditions.iter().flat_map(|found| [&found.condition, &found.error_message]) {
            if expr
                .traversals()
                .into_iter()
                .any(|found| referenced_resource(found).as_ref() == Some(resource))
            {
                let detail =
                    format!("{resource} cannot refer to itself by name. A postcondition can use self.");
                self.error(expr.span, &format!("Invalid reference in {kind}"), &detail);
            }
        }
        conditions
    }

    fn ignored_paths(&mut self, list: &Expr) -> Vec<(Path, Span)> {
        let (stars, items): (Vec<_>, Vec<_>) =
            self.list(Some(list)).iter().partition(|item| quiet_text(item).is_some_and(|text| text == "*"));
        if let Some(star) = stars.last() {
            let detail = "To ignore every change, write ignore_changes = all.";
            self.error(list.span, "Invalid ignore_changes wildcard", detail);
            if !items.is_empty() {
                self.error(star.span, "Invalid ignore_changes ruleset", detail);
            }
        }
        items
            .into_iter()
            .filter_map(|item| self.quotable_traversal(item))
            .map(|found| (path(&found), found.span))
            .collect()
    }

    /// Terraform reads no further than the first that is wrong.
    fn replacement_trigger(&mut self, item: &Expr) -> Option<Expr> {
        let expr = item.as_native().unwrap_or_else(|| item.clone());
        let before = self.diagnostics.len();
        let rule = "Each item names one resource or one of its attributes, with at most count.index or each.key as \
                    a key. To follow any other value, put it in the input of a terraform_data and name that.";
        let mut resources = 0;
        for traversal in expr.traversals() {
            let summary = match (traversal.root.as_str(), traversal.attribute(0).map(ecow::EcoString::as_str))
            {
                _ if referenced_resource(traversal).is_some() => {
                    resources += 1;
                    continue;
                }
                ("count", Some("index")) | ("each", Some("key")) => continue,
                (root, None) if root != "self" => {
                    self.error(item.span, "Invalid reference", rule);
                    return None;
                }
                (root @ ("count" | "each"), _) => {
                    format!("Invalid {root} reference in replace_triggered_by expression")
                }
                _ => "Invalid reference in replace_triggered_by expression".to_owned(),
            };
            self.error(item.span, &summary, rule);
        }
        if resources != 1 {
            self.error(item.span, "Invalid replace_triggered_by expression", rule);
        }
        (self.diagnostics.len() == before).then_some(expr)
    }
}

fn referenced_resource(traversal: &Traversal) -> Option<ResourceName> {
    let prefixed = |mode| Some((mode, traversal.attribute(0)?, traversal.attribute(1)?));
    let (mode, type_name, name) = match traversal.root.as_str() {
        "data" => prefixed(Mode::Data)?,
        "ephemeral" => prefixed(Mode::Ephemeral)?,
        "resource" => prefixed(Mode::Managed)?,
        root if RESERVED_ROOTS.contains(&root) => return None,
        _ => (Mode::Managed, &traversal.root, traversal.attribute(0)?),
    };
    Some(ResourceName { mode, type_name: type_name.clone(), name: name.clone() })
}

fn path(traversal: &Traversal) -> Path {
    let mut path = Path::attribute(traversal.root.clone());
    path.0.extend(traversal.steps.iter().map(|step| match &step.kind {
        StepKind::Attribute(name) => Step::Attribute(name.clone()),
        StepKind::Index(key) => match InstanceKey::from_value(key) {
            Some(InstanceKey::Index(index)) => Step::Index(index),
            Some(InstanceKey::Name(name)) => Step::Key(name),
            _ => Step::Element(key.clone()),
        },
    }));
    path
}
