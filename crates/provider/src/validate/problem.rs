use planscope_scenario::Severity;
use planscope_value::Path;

/// A provider's diagnostic, before Terraform finds its place in the source.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub severity: Severity,
    pub summary: String,
    pub detail: String,
    /// The attribute that it is about; empty for the whole resource.
    pub path: Path,
}

impl Problem {
    pub fn error(summary: impl Into<String>, detail: impl Into<String>, path: Path) -> Self {
        Self { severity: Severity::Error, summary: summary.into(), detail: detail.into(), path }
    }

    pub fn warning(summary: impl Into<String>, detail: impl Into<String>, path: Path) -> Self {
        Self { severity: Severity::Warning, ..Self::error(summary, detail, path) }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
