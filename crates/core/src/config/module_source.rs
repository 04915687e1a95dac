//! Where a module call's `source` leads.

use planscope_syntax::{Diagnostic, Expr};
use planscope_value::{Type, convert};

use super::constants::Constants;
use super::{ModuleCall, VersionConstraint};

const PUBLIC_REGISTRY: &str = "registry.terraform.io";

pub(super) struct ModuleSource {
    pub text: String,
    pub version: Option<VersionConstraint>,
}

impl ModuleSource {
    pub fn evaluate(
        call: &ModuleCall,
        constants: &Constants,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let before = diagnostics.len();
        let version = call.version.as_ref().and_then(|expr| {
            let text = constant_text("version", expr, constants, diagnostics)?;
            VersionConstraint::parse(&text, expr.span).map_err(|error| diagnostics.push(error)).ok()
        });
        let text = constant_text("source", &call.source, constants, diagnostics);
        let source =
            (diagnostics.len() == before).then(|| Self { text: text.unwrap_or_default(), version })?;
        let error = if source.version.is_some() && source.registry_address().is_none() {
            let detail =
                "Only a module from a registry takes a version. For Git, end the source with ?ref=TAG.";
            Diagnostic::error("Invalid registry module source address", detail)
        } else if source.local_path().is_none() && source.registry_address().is_none() && !source.is_address()
        {
            let detail = "A source is a path that starts with ./ or ../, a registry's namespace/name/provider, or a URL.";
            Diagnostic::error("Invalid module source address", detail)
        } else {
            return Some(source);
        };
        diagnostics.push(error.at(call.source.span));
        None
    }

    /// Relative to the calling module.
    pub fn local_path(&self) -> Option<String> {
        let path = self.text.replace('\\', "/");
        (path.starts_with("./") || path.starts_with("../")).then_some(path)
    }

    /// With its host, as `terraform init` records it.
    pub fn registry_address(&self) -> Option<String> {
        let package = self.text.split("//").next()?;
        let parts: Vec<_> = package.split('/').collect();
        let is_word = |word: &&str| {
            word.starts_with(|first: char| first.is_ascii_alphanumeric())
                && word.chars().all(|next| next.is_ascii_alphanumeric() || "-_".contains(next))
        };
        match parts.as_slice() {
            [_, _, _] if parts.iter().all(is_word) => Some(format!("{PUBLIC_REGISTRY}/{}", self.text)),
            ["github.com" | "bitbucket.org", ..] => None,
            [host, rest @ ..] if rest.len() == 3 && rest.iter().all(is_word) => {
                (host.contains('.') && !host.starts_with('.') && !host.contains(['@', '\\']))
                    .then(|| self.text.clone())
            }
            _ => None,
        }
    }

    /// A URL, an absolute path, or one of the shorthands that Terraform knows.
    fn is_address(&self) -> bool {
        let text = &self.text;
        ["/", "github.com/", "bitbucket.org/"].iter().any(|prefix| text.starts_with(prefix))
            || [":", ".amazonaws.com/", "googleapis.com/"].iter().any(|part| text.contains(part))
    }
}

/// Nothing comes back for a null, which is no error, or after an error.
fn constant_text(
    argument: &str,
    expr: &Expr,
    constants: &Constants,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<String> {
    if let Some(other) =
        expr.traversals().iter().find(|found| !matches!(found.root.as_str(), "var" | "local" | "path"))
    {
        let detail = "Modules are installed before anything is planned, so this can use only const variables, \
                      and local values made from them.";
        diagnostics.push(Diagnostic::error(format!("Invalid module {argument}"), detail).at(other.span));
        return None;
    }
    let before = diagnostics.len();
    let value = constants.evaluate(expr, diagnostics);
    let error = match convert(&value, &Type::String) {
        _ if diagnostics.len() > before => return None,
        Ok(_) if !value.marks().is_empty() => {
            Diagnostic::error(format!("Invalid module {argument}"), "This cannot be sensitive or ephemeral.")
        }
        Ok(text) if text.is_known() => return text.as_str().map(str::to_owned),
        Ok(_) => Diagnostic::error(
            format!("Unknown module {argument}"),
            "Modules are installed before anything is planned. Each variable that this rests on needs const = true.",
        ),
        Err(error) => Diagnostic::error(
            "Incorrect value type",
            format!("This does not suit {argument}: {}.", error.message),
        ),
    };
    diagnostics.push(error.at(expr.span));
    None
}
