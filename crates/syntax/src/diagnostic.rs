use planscope_scenario::{Severity, Span};

/// An error or warning while running. [`Sources::resolve`](crate::Sources::resolve) turns it into
/// the form that a report holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Terraform's own headline.
    pub summary: String,
    pub detail: String,
    pub span: Option<Span>,
    /// The resource instance that it is about.
    pub address: Option<String>,
}

impl Diagnostic {
    pub fn error(summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            summary: summary.into(),
            detail: detail.into(),
            span: None,
            address: None,
        }
    }

    pub fn warning(summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(summary, detail) }
    }

    pub fn at(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// More than a provider has types. A search is made for each of up to a thousand errors.
pub const MAX_CANDIDATES: usize = 2_500;

/// The candidate that `name` is most likely a misspelling of.
pub fn closest_name<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let tolerance = (name.len() / 4).clamp(if name.len() > 3 { 2 } else { 1 }, 4);
    let lowercase = name.to_lowercase();
    candidates
        .into_iter()
        .take(MAX_CANDIDATES)
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= tolerance)
        .map(|candidate| {
            // A shared start changes no distance, and is often most of a name.
            let shared = lowercase.bytes().zip(candidate.bytes()).take_while(|(a, b)| a == b).count();
            let start = candidate.floor_char_boundary(shared);
            (strsim::osa_distance(&lowercase[start..], &candidate[start..]), candidate)
        })
        .min()
        .filter(|(distance, _)| *distance <= tolerance)
        .map(|(_, candidate)| candidate)
}

/// ` Did you mean "x"?`, to end a detail with; empty if no candidate is close.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    closest_name(name, candidates).map(|found| format!(" Did you mean {found:?}?")).unwrap_or_default()
}
