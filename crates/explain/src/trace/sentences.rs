//! One sentence for each stage, about this user's elements.

use planscope_scenario::report::{PairKind, Pairing, SetElement, Verdict};
use planscope_value::Value;

use crate::history::Moment;
use crate::leaves::{Difference, described, differences};
use crate::place::Place;
use crate::sets::{is_unchanged, rewritten_elements};
use crate::words::{agreeing, counted, listed};

/// The sentence, and whether nothing happened.
pub fn describe(
    set: &Place,
    moment: Moment,
    elements: &[SetElement],
    pairing: Option<&Pairing>,
) -> (String, bool) {
    let stage = Stage { set, elements, pairing };
    let total = counted(elements.len(), "element");
    match moment {
        Moment::Config => (stage.configuration(), false),
        Moment::Stored => (format!("Before the refresh, the state holds {total}."), false),
        Moment::Prior => (stage.prior(), elements.is_empty() && pairing.is_none()),
        Moment::Proposed => stage.proposed(),
        Moment::Planned => (stage.planned(), false),
        Moment::FinalConfig => stage.final_configuration(),
        Moment::FinalPlanned => stage.final_plan(),
        _ if stage.is_applied_as_planned() => (format!("The state now holds {total}, as planned."), true),
        _ => (format!("The state now holds {total}, as the provider returned {}.", stage.them()), false),
    }
}

struct Stage<'a> {
    set: &'a Place<'a>,
    elements: &'a [SetElement],
    pairing: Option<&'a Pairing>,
}

impl Stage<'_> {
    fn configuration(&self) -> String {
        let (name, total) = (self.set.name(), self.total());
        let value = &self.set.value(Moment::Config).cloned().unwrap_or(Value::NULL);
        let waits = |value: &Value| {
            value.origin().map(|origin| format!(" until `{}` is known", origin.root())).unwrap_or_default()
        };
        if let Some(block) = self.set.unknown_block() {
            let stand_in = if value.is_known() {
                "one placeholder element stands for however many it will make"
            } else {
                "the whole set is unknown"
            };
            return format!(
                "The `dynamic \"{name}\"` block cannot be expanded{}, so {stand_in}.",
                waits(&block.for_each)
            );
        }
        match value.values().filter(|element| !element.is_wholly_known()).count() {
            _ if !value.is_known() => format!("The whole of `{name}` is unknown{}.", waits(value)),
            _ if value.is_null() => format!("The configuration does not set `{name}`."),
            0 => format!("The configuration gives `{name}` {total}."),
            unknown => format!(
                "The configuration gives `{name}` {total}, of which {unknown} {} an unknown{}.",
                agreeing(unknown, "holds", "hold"),
                waits(value)
            ),
        }
    }

    fn prior(&self) -> String {
        match self.pairing {
            None => format!("The state holds {}.", self.total()),
            Some(_) => format!("The refresh finds {}; {} not as the state had them.", self.total(), {
                let changed = self.unmatched(true).len();
                format!("{changed} {}", agreeing(changed, "is", "are"))
            }),
        }
    }

    fn proposed(&self) -> (String, bool) {
        let codes: Vec<_> = self.elements.iter().filter_map(|element| element.hash.as_ref()).collect();
        let merged = self.elements.iter().filter(|element| element.merged_into.is_some());
        let merged: Vec<_> = merged.map(|element| format!("`{}`", element.label)).collect();
        let against_state = super::pairing::earlier(self.set, Moment::Proposed) == Some(Moment::Prior);
        let unknown =
            self.set.elements(Moment::Proposed).iter().filter(|element| !element.is_wholly_known()).count();
        let sentence = if !merged.is_empty() {
            let has = agreeing(
                merged.len(),
                "has the code of another element, so the provider drops it",
                "have the codes of other elements, so the provider drops them",
            );
            format!("{} {has}.", listed(&merged))
        } else if codes.is_empty() && is_unchanged(self.set, Moment::Config, Moment::Proposed) {
            return ("Terraform proposes the set to the provider just as it is configured.".to_owned(), true);
        } else if codes.is_empty() {
            "Terraform fills in computed values from the state, and proposes the result to the provider."
                .to_owned()
        } else if against_state && self.verdict() == Verdict::Unchanged {
            "The codes are those of the state, so the provider sees no change and keeps the state's elements."
                .to_owned()
        } else if against_state {
            let (new, gone) = (self.unmatched(true).len(), self.unmatched(false).len());
            let too = if new < self.elements.len() { ", untouched elements too" } else { "" };
            format!(
                "The provider finds {} and misses {}, so it builds the whole set again{too}.",
                counted(new, "new code"),
                counted(gone, "old one")
            )
        } else if unknown > 0 {
            let holds =
                agreeing(unknown, "holds an unknown, so its code gets", "hold unknowns, so their codes get");
            format!(
                "The provider gives each element a code; {unknown} {holds} a `~` and will change at apply."
            )
        } else {
            "The provider gives each element a code, and knows it by that code from here on.".to_owned()
        };
        (sentence, false)
    }

    fn planned(&self) -> String {
        let had = self.set.elements(Moment::Prior).len();
        if self.set.value(Moment::Planned).is_some_and(|value| !value.is_known()) {
            return "The plan leaves the whole set unknown, so it promises nothing about its elements."
                .to_owned();
        }
        if had == 0 {
            return format!("The plan shows {} to add.", self.total());
        }
        let (added, removed) = (self.unmatched(true).len(), self.unmatched(false).len());
        if added + removed == 0 {
            return format!("The plan keeps {} as the state has {}.", self.total(), self.them());
        }
        let rewritten = rewritten_elements(self.set);
        let start = format!(
            "The plan shows {} removed and {} added",
            counted(removed, "element"),
            if added == 0 { "none".to_owned() } else { added.to_string() }
        );
        match rewritten.first().and_then(|(_, leaves)| leaves.first()) {
            None => format!("{start}."),
            Some(leaf) => format!(
                "{start}, but {} of them {} not change: {}.",
                rewritten.len(),
                agreeing(rewritten.len(), "does", "do"),
                only(leaf, rewritten.iter().map(|(_, leaves)| leaves.len()).sum())
            ),
        }
    }

    fn final_configuration(&self) -> (String, bool) {
        if self.set.value(Moment::Config).is_none_or(Value::is_wholly_known) {
            return ("During apply, the configuration gives the same elements again.".to_owned(), true);
        }
        let before = self.set.elements(Moment::Config).len();
        let ending = match before.cmp(&self.elements.len()) {
            _ if before == 0 => String::new(),
            std::cmp::Ordering::Equal => ", as before".to_owned(),
            std::cmp::Ordering::Less => format!(" where it had {before}"),
            std::cmp::Ordering::Greater if self.set.unknown_block().is_some() => {
                format!(" where it had {before}")
            }
            std::cmp::Ordering::Greater => format!(" where it had {before}, because some turn out equal"),
        };
        (
            format!(
                "During apply the unknowns are known, and the configuration has {}{ending}.",
                self.total()
            ),
            false,
        )
    }

    fn final_plan(&self) -> (String, bool) {
        let planned = self.set.elements(Moment::Planned);
        let (lost, extra) = (self.unmatched(false), self.unmatched(true));
        let sentence = if self.verdict() != Verdict::Inconsistent {
            if is_unchanged(self.set, Moment::Planned, Moment::FinalPlanned) {
                return ("Terraform plans again during apply, and gets the same set.".to_owned(), true);
            }
            let shrinks = if self.elements.len() < planned.len() { "; a set may shrink" } else { "" };
            format!(
                "Terraform plans again during apply, and the result fits all that the plan promised{shrinks}."
            )
        } else if !lost.is_empty() {
            let labels = crate::leaves::labels(&planned);
            let names: Vec<_> = lost.iter().map(|index| format!("`{}`", labels[*index])).collect();
            format!(
                "Terraform plans again during apply, finds no match for the planned {}, and fails.",
                listed(&names)
            )
        } else if !extra.is_empty() {
            let names: Vec<_> =
                extra.iter().map(|index| format!("`{}`", self.elements[*index].label)).collect();
            format!(
                "Terraform plans again during apply, finds nothing in the plan that matches {}, and fails.",
                listed(&names)
            )
        } else {
            format!(
                "Terraform plans again during apply and gets {} where the plan had {}; a set may never grow, so it fails.",
                self.total(),
                planned.len()
            )
        };
        (sentence, false)
    }

    fn is_applied_as_planned(&self) -> bool {
        let pair = self.set.value(Moment::FinalPlanned).zip(self.set.value(Moment::Applied));
        pair.is_some_and(|(planned, applied)| {
            differences(planned, applied).iter().all(|leaf| leaf.is_blank() || leaf.is_resolution())
        })
    }

    /// The elements of this stage, or else of the earlier one, that match nothing.
    fn unmatched(&self, of_this_stage: bool) -> Vec<usize> {
        let pairs = self.pairing.iter().flat_map(|pairing| &pairing.pairs);
        let mut matched = std::collections::BTreeMap::new();
        for pair in pairs {
            if let Some(index) = if of_this_stage { pair.to } else { pair.from } {
                *matched.entry(index).or_default() |= pair.kind == PairKind::Matched;
            }
        }
        matched.into_iter().filter(|(_, matched): &(usize, bool)| !matched).map(|(index, _)| index).collect()
    }

    fn verdict(&self) -> Verdict {
        self.pairing.map_or(Verdict::Changed, |pairing| pairing.verdict)
    }

    fn total(&self) -> String {
        counted(self.elements.len(), "element")
    }

    fn them(&self) -> &'static str {
        agreeing(self.elements.len(), "it", "them")
    }
}

fn only(leaf: &Difference, count: usize) -> String {
    format!("only {}{}", described(leaf), if count > 1 { ", and the like" } else { "" })
}
