//! Rules between members: conflicts, exactly one of, at least one of, required with.

use planscope_value::Value;

use super::{Walk, is_written};
use crate::schema::{Check, Member, Nesting, Relation, RelationKind};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Presence {
    Absent,
    Unknown,
    Written,
}

impl Walk<'_> {
    pub(super) fn relations(&mut self, member: Member, value: &Value) {
        let mut relations: Vec<_> = member.facts().relations.iter().collect();
        // The SDK's order, which matters because it reports only the first failure.
        relations.sort_by_key(|relation| relation.kind == RelationKind::ConflictsWith);
        let limit = if self.sdk { 1 } else { usize::MAX };
        let failures: Vec<_> = relations
            .iter()
            .flat_map(|relation| self.failures(member, value, relation))
            .take(limit)
            .collect();
        for (summary, detail) in failures {
            self.error(summary, detail);
        }
    }

    fn failures(&self, member: Member, value: &Value, relation: &Relation) -> Vec<(&'static str, String)> {
        // For this one rule, the SDK does not count a member with an unknown anywhere inside.
        let is_deep = self.sdk && relation.kind == RelationKind::ExactlyOneOf;
        let (name, own) = (member.name().as_str(), presence(member, value, is_deep));
        let peers =
            relation.peers.iter().map(|peer| (peer.trim_start_matches('^'), self.presence_of(peer, is_deep)));
        let all: Vec<_> = std::iter::once((name, own)).chain(peers).collect();
        let names =
            |wanted| all.iter().filter(move |(_, presence)| *presence == wanted).map(|(name, _)| *name);
        let list = || all.iter().map(|(name, _)| format!("{name:?}")).collect::<Vec<_>>().join(", ");
        let summary = |sdk| self.either(sdk, "Invalid Attribute Combination");
        let undecided = names(Presence::Unknown).next().is_some();
        let (written, none) =
            (names(Presence::Written).count(), names(Presence::Absent).count() == all.len());
        match relation.kind {
            _ if undecided && !self.sdk => vec![],
            RelationKind::ExactlyOneOf if none || written > 1 => {
                vec![(
                    summary("Invalid combination of arguments"),
                    format!("Set exactly one of {}; {written} are set.", list()),
                )]
            }
            RelationKind::AtLeastOneOf if none => {
                vec![(summary("Missing required argument"), format!("Set at least one of {}.", list()))]
            }
            RelationKind::RequiredWith if own != Presence::Absent && !is_listed_blank(member, value) => {
                names(Presence::Absent)
                    .map(|peer| {
                        (
                            summary("Missing required argument"),
                            format!("{name:?} needs {peer:?} to be set as well."),
                        )
                    })
                    .collect()
            }
            RelationKind::ConflictsWith
                if own == Presence::Written && (!self.sdk || value.is_wholly_known()) =>
            {
                let detail = |peer| format!("{name:?} conflicts with {peer:?}. Set only one of them.");
                names(Presence::Written)
                    .skip(1)
                    .map(|peer| (summary("Conflicting configuration arguments"), detail(peer)))
                    .collect()
            }
            _ => vec![],
        }
    }

    /// A peer that the schema lacks counts as unknown, and so causes no error.
    fn presence_of(&self, peer: &str, is_deep: bool) -> Presence {
        let names = peer.trim_start_matches('^');
        let Some(&(mut block, mut object)) = self.holders.iter().rev().nth(peer.len() - names.len()) else {
            return Presence::Unknown;
        };
        let mut names = names.split('.').peekable();
        while let Some((member, value)) =
            names.next().and_then(|name| block.member(name).zip(object.get(name)))
        {
            let found = presence(member, value, is_deep && names.peek().is_none());
            let Some((nesting, inner)) =
                member.inner().filter(|_| found == Presence::Written && names.peek().is_some())
            else {
                return found;
            };
            let single = matches!(nesting, Nesting::Single | Nesting::Group);
            let Some(first) = (if single { Some(value) } else { value.values().next() }) else {
                return Presence::Absent;
            };
            (block, object) = (inner, first);
        }
        Presence::Unknown
    }
}

fn presence(member: Member, value: &Value, is_deep: bool) -> Presence {
    match (if is_deep { value.is_wholly_known() } else { value.is_known() }, is_written(member, value)) {
        (false, _) => Presence::Unknown,
        (true, true) => Presence::Written,
        (true, false) => Presence::Absent,
    }
}

/// A provider that lists `""` among the allowed values takes it for no value.
fn is_listed_blank(member: Member, value: &Value) -> bool {
    let mut checks = member.facts().validators.iter().flat_map(|validator| &validator.any_of);
    value.as_str() == Some("")
        && checks.any(|check| matches!(check, Check::OneOf { values, .. } if values.iter().any(ecow::EcoString::is_empty)))
}
