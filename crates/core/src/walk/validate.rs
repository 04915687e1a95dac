//! `terraform validate`: a walk with every input unknown and one instance of everything.

use planscope_eval::{Phase, Scope};
use planscope_provider::Cloud;
use planscope_provider::schema::Member;
use planscope_scenario::Behaviour;
use planscope_syntax::{self as syntax, Diagnostic, Span, StepKind, Traversal};
use planscope_value::{Marks, Step, Value};

use super::resource::Instance;
use super::{Setting, Trail, Walk};
use crate::config::{ModuleId, Repetition};
use crate::frames::Place;
use crate::graph::{Node, NodeKind};
use crate::reference::{Reference, Subject};
use crate::schema_paths::{check_traversal, with_schema_marks};
use crate::{Mode, State};

pub fn validate(setting: Setting) -> Trail {
    let mut cloud = Cloud::new(0);
    let mut walk = Walk::new(setting, Phase::Validate, 0, State::default(), &mut cloud);
    walk.check_import_targets();
    walk.run(&setting.graph.selected_by(&[]));
    setting.graph.nodes.iter().for_each(|node| walk.warn_of_deprecated_uses(node));
    walk.finish()
}

impl Walk<'_> {
    pub(super) fn validate_resource(&mut self, instance: &Instance) -> Value {
        let block = &instance.schema.block;
        let value = Value::unknown(block.implied_type().clone());
        self.arguments(instance);
        self.check_ignore_changes(instance);
        self.preconditions(instance);
        self.postconditions(instance, value.clone());
        for form in &instance.node.provisioners {
            self.decode(&instance.place.with_self(value.clone()), form);
        }
        let value = match instance.declaration.repetition {
            Repetition::Single => with_schema_marks(block, value),
            _ => Value::dynamic(),
        };
        let is_ephemeral = instance.address.resource.mode == Mode::Ephemeral;
        if is_ephemeral { value.marked(Marks::EPHEMERAL) } else { value }
    }

    fn check_ignore_changes(&mut self, instance: &Instance) {
        for (path, span) in
            instance.declaration.lifecycle.ignore_changes.iter().filter(|_| !instance.node.is_schemaless)
        {
            let steps: Vec<_> = path.iter().map(|step| as_written(step, *span)).collect();
            let member =
                path.first().and_then(Step::name).and_then(|name| instance.schema.block.member(name));
            match (check_traversal(&instance.schema.block, &steps), member) {
                (Err(error), _) => self.report(error),
                (Ok(()), Some(Member::Attribute(attribute)))
                    if !attribute.is_argument()
                        && self.revision.terraform.has(Behaviour::RedundantIgnoresWarn) =>
                {
                    let detail = format!(
                        "Only the provider sets `{}`, so there is no change to ignore.",
                        attribute.name
                    );
                    self.report(
                        Diagnostic::warning("Redundant ignore_changes element", detail)
                            .at(instance.declaration.type_span),
                    );
                }
                _ => {}
            }
        }
    }

    /// The entries of `depends_on` are never evaluated, so they get a check of their own.
    pub(super) fn check_depends_on(&mut self, kind: &NodeKind, module: ModuleId) {
        let entries: &[Traversal] = match kind {
            _ if self.phase() != Phase::Validate => return,
            NodeKind::Output(output) => &output.depends_on,
            NodeKind::Expand(call) => &call.depends_on,
            NodeKind::Resource(resource) => &resource.declaration.depends_on,
            _ => return,
        };
        let Some(place) = self.trail.frames.of_module(module).pop().map(Place::new) else { return };
        let check = |entry: &Traversal| {
            let reference = Reference::parse(entry)?;
            let whole = reference.first_inner_step(entry)
                + usize::from(matches!(reference.subject, Subject::Module(_)));
            if let Some(extra) = entry.steps.get(whole) {
                let detail = "`depends_on` names whole resources and modules, not their attributes.";
                return Err(Diagnostic::error("Invalid depends_on reference", detail).at(extra.span));
            }
            self.scope(&place).resolve(entry)
        };
        let first_error = entries.iter().find_map(|entry| check(entry).err());
        self.report_all(first_error);
    }

    fn warn_of_deprecated_uses(&mut self, node: &Node) {
        // An output that is deprecated itself may pass a deprecated value on.
        if matches!(&node.kind, NodeKind::Output(output) if output.deprecated.is_some()) {
            return;
        }
        for (traversal, target) in &node.references {
            let message = match &self.graph.nodes[*target].kind {
                NodeKind::Output(output) => output.deprecated.clone(),
                NodeKind::Resource(resource) => {
                    let inner = Reference::parse(traversal)
                        .map_or(0, |reference| reference.first_inner_step(traversal));
                    let attribute = resource.typed.as_ref().zip(traversal.attribute(inner));
                    let attribute = attribute.and_then(|((schema, _), name)| schema.block.attribute(name));
                    attribute
                        .filter(|found| found.deprecated)
                        .map(|found| format!("The provider has deprecated `{}`.", found.name))
                }
                _ => None,
            };
            self.report_all(
                message
                    .map(|message| Diagnostic::warning("Deprecated value used", message).at(traversal.span)),
            );
        }
    }
}

fn as_written(step: &Step, span: Span) -> syntax::Step {
    let kind = match step {
        Step::Attribute(name) => StepKind::Attribute(name.clone()),
        Step::Key(key) => StepKind::Index(Value::string(key.clone())),
        Step::Index(index) => StepKind::Index(Value::number(*index)),
        Step::Element(element) => StepKind::Index(element.clone()),
    };
    syntax::Step { kind, span }
}
