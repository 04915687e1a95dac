//! The state functions and equivalences that the probe can recognise.

use std::borrow::Cow;

use sha1::{Digest, Sha1};
use sha2::Sha256;

use crate::json;
use crate::overlay::Context;
use crate::schema::{Equivalence, Facts, Normalisation};

/// A string as the provider plans and stores it.
pub(super) fn stored<'a>(facts: &Facts, text: &'a str) -> Cow<'a, str> {
    if let Some(formula) = facts.rule(|rules| &rules.state) {
        let stored = formula.text(Context::new(&|_| None), &[("new", &text.into())]);
        return stored.map_or(text.into(), |stored| stored.to_string().into());
    }
    match facts.normalisation {
        None | Some(Normalisation::Other) => text.into(),
        Some(_) if text.is_empty() => text.into(),
        Some(Normalisation::Lowercase) => text.to_lowercase().into(),
        Some(Normalisation::Uppercase) => text.to_uppercase().into(),
        Some(Normalisation::Json) => json::normalised(text).map_or(text.into(), Cow::Owned),
        Some(Normalisation::TrimSpace) => text.trim().into(),
        Some(Normalisation::TrimTrailingDot) => text.strip_suffix('.').unwrap_or(text).into(),
        Some(Normalisation::Sha1) => format!("{:x}", Sha1::digest(text)).into(),
        Some(Normalisation::Sha256) => format!("{:x}", Sha256::digest(text)).into(),
    }
}

/// A form that is the same for all the strings that the provider takes to be equal.
pub(super) fn canonical<'a>(facts: &Facts, text: &'a str) -> Cow<'a, str> {
    // A digest of a digest would differ from the digest.
    let is_digest = matches!(facts.normalisation, Some(Normalisation::Sha1 | Normalisation::Sha256));
    let text = if is_digest { Cow::Borrowed("") } else { stored(facts, text) };
    facts.equivalences.iter().fold(text, |text, equivalence| match reduced(*equivalence, &text) {
        Some(reduced) => reduced.into(),
        None => text,
    })
}

pub(super) fn are_equivalent(facts: &Facts, old: &str, new: &str) -> bool {
    let agree = |equivalence: &Equivalence| {
        reduced(*equivalence, old).is_some_and(|old| Some(old) == reduced(*equivalence, new))
    };
    // Where a state function evens out case, the probe sees an equivalence that is only that function's work.
    let evens_case = matches!(facts.normalisation, Some(Normalisation::Lowercase | Normalisation::Uppercase));
    facts.equivalences.iter().filter(|each| !evens_case || **each != Equivalence::Case).any(agree)
}

fn reduced(equivalence: Equivalence, text: &str) -> Option<String> {
    match equivalence {
        Equivalence::Case => Some(text.to_lowercase()),
        Equivalence::Json => json::normalised(text),
        Equivalence::SurroundingSpace => Some(text.trim().into()),
        Equivalence::TrailingDot => Some(text.trim_end_matches('.').into()),
        Equivalence::Removal => None,
    }
}
