//! Version constraints, such as `>= 1.2, != 1.4.0`.

use std::cmp::Ordering;

use planscope_scenario::Version;
use planscope_syntax::{Diagnostic, Span};

#[derive(Clone, Debug)]
pub struct VersionConstraint {
    pub text: String,
    pub span: Span,
    clauses: Vec<Clause>,
}

#[derive(Clone, Debug)]
struct Clause {
    operator: &'static str,
    /// As many as were written.
    numbers: Vec<u64>,
    is_prerelease: bool,
}

impl VersionConstraint {
    pub fn parse(text: &str, span: Span) -> Result<Self, Diagnostic> {
        let clauses = text.split(',').map(Clause::parse).collect::<Option<_>>().ok_or_else(|| {
            let detail = format!(
                "{text:?} is not a version constraint. Write one such as \"~> 1.2\" or \">= 1.2, < 2.0\", with \
                 commas between its parts."
            );
            Diagnostic::error("Invalid version constraint", detail).at(span)
        })?;
        Ok(Self { text: text.to_owned(), span, clauses })
    }

    /// For Terraform itself and for modules, where `~> 1` allows 2.0.
    pub fn allows(&self, version: Version) -> bool {
        self.clauses.iter().all(|clause| clause.allows(version, 0))
    }

    /// For providers, where `~> 1` means `~> 1.0`.
    pub fn allows_provider(&self, version: Version) -> bool {
        self.clauses.iter().all(|clause| clause.allows(version, 1))
    }

    pub(super) fn names_prerelease(&self) -> bool {
        self.clauses.iter().any(|clause| clause.is_prerelease)
    }
}

impl Clause {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim_ascii();
        let operators = ["~>", ">=", "<=", "!=", ">", "<", "="];
        let operator = operators.into_iter().find(|operator| text.starts_with(operator)).unwrap_or_default();
        let version = text[operator.len()..].trim_ascii_start();
        let version = version.strip_prefix('v').unwrap_or(version);
        let (release, suffix) = version.split_at(
            version.find(|next: char| next != '.' && !next.is_ascii_digit()).unwrap_or(version.len()),
        );
        let numbers = release.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let is_valid = suffix.chars().all(|next| next.is_ascii_alphanumeric() || "-~.+".contains(next));
        is_valid.then(|| Self {
            operator,
            numbers,
            is_prerelease: !suffix.is_empty() && !suffix.starts_with('+'),
        })
    }

    /// `~>` holds all but its last number fixed, and at least `least_fixed` of them.
    fn allows(&self, version: Version, least_fixed: usize) -> bool {
        let actual = [version.major, version.minor, version.patch].map(u64::from);
        let part = |numbers: &[u64], index: usize| numbers.get(index).copied().unwrap_or(0);
        let compare = |count: usize| {
            (0..count)
                .map(|index| part(&actual, index))
                .cmp((0..count).map(|index| part(&self.numbers, index)))
        };
        let order = compare(self.numbers.len().max(actual.len()));
        match self.operator {
            "~>" => order.is_ge() && compare((self.numbers.len() - 1).max(least_fixed)) == Ordering::Equal,
            ">=" => order.is_ge(),
            "<=" => order.is_le(),
            "!=" => order.is_ne(),
            ">" => order.is_gt(),
            "<" => order.is_lt(),
            _ => order.is_eq(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allows_the_versions_it_names() {
        for (text, version, for_module, for_provider) in [
            ("1.2", "1.2.0", true, true),
            ("= v1.2", "1.2.1", false, false),
            (">= 1.2, < 2, != 1.4.0", "1.10.0", true, true),
            (">= 1.2, < 2, != 1.4.0", "1.4.0", false, false),
            ("~> 1.2", "1.9.0", true, true),
            ("~> 1.2", "2.0.0", false, false),
            ("~>1.2.3", "1.2.2", false, false),
            ("~> 1.2.3", "1.3.0", false, false),
            ("~> 1", "2.0.0", true, false),
        ] {
            let constraint = VersionConstraint::parse(text, Span::default()).unwrap();
            let version = version.parse().unwrap();
            assert_eq!(
                (constraint.allows(version), constraint.allows_provider(version)),
                (for_module, for_provider)
            );
        }
    }
}
