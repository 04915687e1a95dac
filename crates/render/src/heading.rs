//! The comment above each resource in a plan.

use planscope_core::{Action, InstanceKey, Reason, ResourceChange};
use planscope_scenario::report::ChangeAction;
use planscope_scenario::{Behaviour, Terraform};
use planscope_value::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    /// The address, or for a plain move the old address.
    pub subject: String,
    /// Such as `must be replaced`.
    pub headline: String,
    /// Reasons and circumstances, without their brackets.
    pub notes: Vec<String>,
}

pub fn change_action(action: Action) -> ChangeAction {
    match action {
        Action::NoOp => ChangeAction::NoOp,
        Action::Create => ChangeAction::Create,
        Action::Read => ChangeAction::Read,
        Action::Update => ChangeAction::Update,
        Action::Delete => ChangeAction::Delete,
        Action::DeleteThenCreate => ChangeAction::DeleteThenCreate,
        Action::CreateThenDelete => ChangeAction::CreateThenDelete,
        Action::Forget => ChangeAction::Forget,
    }
}

impl Heading {
    pub fn of_change(change: &ResourceChange) -> Self {
        let mut subject = object_name(change, change.deposed.as_deref());
        let mut moved_from = change.previous_address.as_ref();
        let mut imported_from = change.importing.as_ref();
        let headline = if change.action != Action::NoOp {
            headline(change).to_owned()
        } else if let Some(previous) = moved_from.take() {
            format!("has moved to {}", std::mem::replace(&mut subject, previous.to_string()))
        } else if imported_from.take().is_some() {
            "will be imported".to_owned()
        } else {
            headline(change).to_owned()
        };
        let left_over = "left over from a partially-failed replacement of this instance";
        let notes = [
            change
                .reason
                .filter(|_| change.action != Action::Forget)
                .and_then(|reason| because(change, reason)),
            change.deposed.as_ref().map(|_| left_over.to_owned()),
            (change.action == Action::Forget)
                .then(|| "destroy = false is set in the configuration".to_owned()),
            moved_from.map(|previous| format!("moved from {previous}")),
            imported_from.map(|id| match id.as_str() {
                "" => "will be imported first".to_owned(),
                id => format!("imported from \"{id}\""),
            }),
        ];
        Self { subject, headline, notes: notes.into_iter().flatten().collect() }
    }

    /// With only the notes that an earlier release would give.
    pub(crate) fn in_release(mut self, change: &ResourceChange, terraform: Terraform) -> Self {
        match change.action {
            Action::Delete if !terraform.has(Behaviour::DeletionReasons) => self.notes.clear(),
            Action::Read if !terraform.has(Behaviour::ReadReasons) => {
                self.notes = because(change, Reason::ReadBecauseConfigUnknown).into_iter().collect();
            }
            _ => {}
        }
        self
    }

    pub fn of_drift(change: &ResourceChange) -> Self {
        let headline = if change.action == Action::Delete { "has been deleted" } else { "has changed" };
        Self { headline: headline.to_owned(), ..Self::of_change(change) }
    }
}

pub(crate) fn object_name(change: &ResourceChange, deposed: Option<&str>) -> String {
    match deposed {
        Some(key) => format!("{} (deposed object {key})", change.address),
        None => change.address.to_string(),
    }
}

fn headline(change: &ResourceChange) -> &'static str {
    match (change.action, change.reason) {
        (Action::NoOp, _) => "does not change",
        (Action::Create, _) => "will be created",
        (Action::Read, _) => "will be read during apply",
        (Action::Update, _) => "will be updated in-place",
        (Action::Delete, _) => "will be destroyed",
        (Action::Forget, _) if change.deposed.is_some() => {
            "will be removed from Terraform state, but will not be destroyed"
        }
        (Action::Forget, _) => "will no longer be managed by Terraform, but will not be destroyed",
        (_, Some(Reason::ReplaceBecauseTainted)) => "is tainted, so must be replaced",
        (_, Some(Reason::ReplaceByRequest)) => "will be replaced, as requested",
        (_, Some(Reason::ReplaceByTriggers)) => "will be replaced due to changes in replace_triggered_by",
        _ => "must be replaced",
    }
}

fn because(change: &ResourceChange, reason: Reason) -> Option<String> {
    let address = &change.address;
    Some(match (reason, &address.key) {
        (Reason::ReadBecauseConfigUnknown, _) => "config refers to values not yet known".into(),
        (Reason::ReadBecauseDependencyPending, _) => {
            "depends on a resource or a module with changes pending".into()
        }
        (Reason::ReadBecauseCheckNested, _) => "config will be reloaded to verify a check block".into(),
        (Reason::DeleteBecauseNoResourceConfig, _) => {
            format!("because {} is not in configuration", address.resource)
        }
        (Reason::DeleteBecauseNoModule, _) => format!("because {} is not in configuration", address.module),
        (Reason::DeleteBecauseNoMoveTarget, _) => {
            let previous = change.previous_address.as_ref()?;
            format!("because {previous} was moved to {address}, which is not in configuration")
        }
        (Reason::DeleteBecauseWrongRepetition, InstanceKey::None) => {
            "because resource uses count or for_each".into()
        }
        (Reason::DeleteBecauseWrongRepetition, InstanceKey::Index(_)) => {
            "because resource does not use count".into()
        }
        (Reason::DeleteBecauseWrongRepetition, _) => "because resource does not use for_each".into(),
        (Reason::DeleteBecauseCountIndex, key) => format!("because index {key} is out of range for count"),
        (Reason::DeleteBecauseEachKey, InstanceKey::Name(key)) => {
            format!(
                "because key [{}] is not in for_each map",
                Value::string(key.clone()).to_json_text().ok()?
            )
        }
        _ => return None,
    })
}
