//! Errors and warnings. These versions print no places, but the page still gets one for each.

use ecow::EcoString;
use planscope_scenario::Severity;
use planscope_syntax::{Diagnostic, Span};

#[derive(Clone, Debug)]
pub struct Problem {
    pub severity: Severity,
    /// Terraform's own words.
    pub message: String,
    /// Ours.
    pub advice: EcoString,
    pub span: Option<Span>,
    pub origin: Origin,
}

/// What raised a problem, which decides what Terraform prints around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Reading,
    Checking,
    /// A provider's validation of this instance or provider block.
    Schema(String),
    /// A resource as a whole, a local value, an output or a module's variable.
    Node(String),
    Instance {
        resource: String,
        instance: String,
    },
    /// The check of an instance's second diff, which names it as the state does.
    Comparison {
        resource: String,
        instance: String,
    },
}

impl Problem {
    pub fn new(message: impl Into<String>, span: impl Into<Option<Span>>) -> Self {
        let (message, span) = (message.into(), span.into());
        Self { severity: Severity::Error, message, advice: EcoString::new(), span, origin: Origin::Checking }
    }

    pub fn advising(self, advice: impl AsRef<str>) -> Self {
        Self { advice: advice.as_ref().into(), ..self }
    }

    pub fn raised_by(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    pub fn prefixed(self, prefix: impl std::fmt::Display) -> Self {
        Self { message: format!("{prefix}: {}", self.message), ..self }
    }

    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The message after the name of what it is about.
    pub fn line(&self) -> String {
        self.subject().map_or_else(|| self.message.clone(), |subject| format!("{subject}: {}", self.message))
    }

    pub fn to_diagnostic(&self) -> Diagnostic {
        let line = self.line();
        let headline = line.split("\n\n").next().unwrap_or_default().trim_end_matches(" in:");
        Diagnostic {
            severity: self.severity,
            span: self.span,
            address: self.subject().map(str::to_owned),
            ..Diagnostic::error(headline.replace('\n', " "), self.advice.as_str())
        }
    }

    fn subject(&self) -> Option<&str> {
        match &self.origin {
            Origin::Reading | Origin::Checking => None,
            Origin::Schema(name)
            | Origin::Node(name)
            | Origin::Instance { instance: name, .. }
            | Origin::Comparison { instance: name, .. } => Some(name),
        }
    }
}
