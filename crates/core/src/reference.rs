//! What the start of a traversal refers to.

use ecow::EcoString;
use planscope_syntax::{Diagnostic, StepKind, Traversal};

use crate::{Mode, ResourceName};

#[derive(Clone, Debug)]
pub struct Reference {
    pub subject: Subject,
    /// How many steps after the root it takes to name the subject.
    pub length: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Variable(EcoString),
    Local(EcoString),
    Resource(ResourceName),
    Module(EcoString),
    Count(EcoString),
    Each(EcoString),
    Path(EcoString),
    Terraform(EcoString),
    SelfObject,
}

impl Reference {
    pub fn parse(traversal: &Traversal) -> Result<Self, Diagnostic> {
        let root = traversal.root.as_str();
        let invalid = |detail: String| Diagnostic::error("Invalid reference", detail).at(traversal.span);
        let named = |subject: fn(EcoString) -> Subject| match traversal.attribute(0) {
            Some(name) => Ok(Self { subject: subject(name.clone()), length: 1 }),
            None => Err(invalid(format!(
                "`{root}` must be followed by a dot and a name, as in `{root}.example`."
            ))),
        };
        let prefixed = |mode| match (traversal.attribute(0), traversal.attribute(1)) {
            (Some(type_name), Some(name)) => Ok(Self::resource(mode, type_name, name, 2)),
            _ => Err(invalid(format!(
                "`{root}` must be followed by a type and a name, as in `{root}.TYPE.NAME`."
            ))),
        };
        match root {
            "var" => named(Subject::Variable),
            "local" => named(Subject::Local),
            "module" => named(Subject::Module),
            "count" => named(Subject::Count),
            "each" => named(Subject::Each),
            "path" => named(Subject::Path),
            "terraform" => named(Subject::Terraform),
            "self" => Ok(Self { subject: Subject::SelfObject, length: 0 }),
            "data" => prefixed(Mode::Data),
            "ephemeral" => prefixed(Mode::Ephemeral),
            "resource" => prefixed(Mode::Managed),
            "action" => Err(invalid("An action can be named only in an `action_trigger` block.".into())),
            "template" | "lazy" | "arg" => {
                let detail =
                    format!("Terraform keeps `{root}` for itself. For a resource, write `resource.{root}`.");
                Err(Diagnostic::error("Reserved symbol name", detail).at(traversal.root_span()))
            }
            _ => match traversal.attribute(0) {
                Some(name) => Ok(Self::resource(Mode::Managed, &traversal.root, name, 1)),
                None => Err(invalid(format!(
                    "A bare name is read as a resource type, which must be followed by a dot and the resource's \
                     name. For the text, write \"{root}\" in quotes."
                ))),
            },
        }
    }

    fn resource(mode: Mode, type_name: &EcoString, name: &EcoString, length: usize) -> Self {
        let name = ResourceName { mode, type_name: type_name.clone(), name: name.clone() };
        Self { subject: Subject::Resource(name), length }
    }

    /// Whether an instance key follows the subject.
    pub fn has_key(&self, traversal: &Traversal) -> bool {
        traversal.steps.get(self.length).is_some_and(|step| matches!(step.kind, StepKind::Index(_)))
    }

    /// The index of the first step that leads into an instance of the subject.
    pub fn first_inner_step(&self, traversal: &Traversal) -> usize {
        self.length + usize::from(self.has_key(traversal))
    }
}
