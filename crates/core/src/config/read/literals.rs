//! Arguments that Terraform reads before it evaluates anything: constants, keywords and references.

use ecow::EcoString;
use planscope_eval::evaluate_constant;
use planscope_syntax::lexer::{Kind, Mode, Pair, tokens};
use planscope_syntax::{Content, Diagnostic, Expr, ExprKind, Span, Traversal, parse_expression};
use planscope_value::{Type, Value, convert};

use super::Reader;
use crate::config::{Repetition, VersionConstraint};

/// The string that an expression is, if it is one with no help from anything else.
pub(super) fn quiet_text(expr: &Expr) -> Option<EcoString> {
    evaluate_constant(expr, &mut vec![]).as_string().cloned()
}

/// Whether the expression is a quoted string of the native syntax.
pub(super) fn is_quoted(expr: &Expr) -> bool {
    match &*expr.kind {
        ExprKind::Literal(value) => value.as_str().is_some(),
        kind => matches!(kind, ExprKind::Template(_)),
    }
}

impl Reader<'_> {
    pub(super) fn flag(&mut self, content: &Content, name: &str) -> Option<bool> {
        self.constant(content, name, &Type::Bool)?.as_bool()
    }

    pub(super) fn text(&mut self, content: &Content, name: &str) -> Option<String> {
        self.constant(content, name, &Type::String)?.as_str().map(str::to_owned)
    }

    fn constant(&mut self, content: &Content, name: &str, ty: &Type) -> Option<Value> {
        let expr = content.expr(name)?;
        let detail = match convert(&evaluate_constant(expr, self.diagnostics), ty) {
            Ok(value) if value.is_present() => return Some(value),
            Ok(value) if value.is_null() => format!("{name} cannot be null."),
            Ok(_) => {
                format!("Terraform reads {name} before it evaluates anything, so it must be written out.")
            }
            Err(error) => format!("This does not suit {name}: {}.", error.message),
        };
        self.error(expr.span, "Unsuitable value type", &detail);
        None
    }

    pub(super) fn version_constraint(&mut self, expr: &Expr) -> Option<VersionConstraint> {
        let value = Some(evaluate_constant(expr, self.diagnostics)).filter(Value::is_wholly_known)?;
        let Ok(value) = convert(&value, &Type::String) else {
            self.error(
                expr.span,
                "Invalid version constraint",
                "A constraint is one string, such as \">= 1.2\".",
            );
            return None;
        };
        VersionConstraint::parse(value.as_str()?, expr.span)
            .map_err(|error| self.diagnostics.push(error))
            .ok()
    }

    /// The items of an argument that must be written as a list; none if it is absent.
    pub(super) fn list<'e>(&mut self, expr: Option<&'e Expr>) -> &'e [Expr] {
        let Some(expr) = expr else { return &[] };
        expr.as_list().unwrap_or_else(|| {
            let detail =
                "Terraform reads this before it evaluates anything, so it must be a list written out in [ ].";
            self.error(expr.span, "Invalid expression", detail);
            &[]
        })
    }

    pub(super) fn traversal(&mut self, expr: &Expr) -> Option<Traversal> {
        let traversal = expr.as_traversal();
        if traversal.is_none() {
            self.refuse_traversal(expr.span);
        }
        traversal
    }

    pub(super) fn refuse_traversal(&mut self, span: Span) {
        let detail =
            "This must be a bare reference: names, dots and constant keys, with no quotes or calculation.";
        self.error(span, "Invalid expression", detail);
    }

    /// Reads a reference or keyword that is in quotes, as before Terraform 0.12, with a warning.
    /// Any other expression comes back as it is, and a broken one not at all.
    pub(super) fn unquote(&mut self, expr: &Expr, what: &str) -> Option<Expr> {
        let Some(text) = is_quoted(expr).then(|| quiet_text(expr)).flatten() else {
            return Some(expr.clone());
        };
        let warning = Diagnostic::warning(format!("Quoted {what} are deprecated"), "Remove the quotes.");
        self.diagnostics.push(warning.at(expr.span));
        if let Some(summary) = traversal_fault(&text) {
            self.error(
                expr.span,
                summary,
                "A reference is made of names, dots and constant keys: a.b[0][\"c\"].",
            );
            return None;
        }
        let inside = Span { start: expr.span.start + 1, ..expr.span };
        parse_expression(&text, inside).map_err(|errors| self.diagnostics.extend(errors)).ok()
    }

    pub(super) fn quotable_traversal(&mut self, expr: &Expr) -> Option<Traversal> {
        let expr = self.unquote(expr, "references")?;
        self.traversal(&expr)
    }

    pub(super) fn depends_on(&mut self, content: &Content) -> Vec<Traversal> {
        self.list(content.expr("depends_on"))
            .iter()
            .filter_map(|item| self.quotable_traversal(item))
            .collect()
    }

    pub(super) fn repetition(&mut self, content: &Content) -> Repetition {
        match (content.attribute("count"), content.attribute("for_each")) {
            (None, None) => Repetition::Single,
            (Some(count), None) => Repetition::Count(count.expr.clone()),
            // An override file may add the other of the two, and then the count holds.
            (Some(count), Some(for_each)) if count.name_span.file != for_each.name_span.file => {
                Repetition::Count(count.expr.clone())
            }
            (count, Some(for_each)) => {
                if count.is_some() {
                    let summary = "Invalid combination of \"count\" and \"for_each\"";
                    self.error(
                        for_each.name_span,
                        summary,
                        "A block repeats by one or the other. Remove one.",
                    );
                }
                Repetition::ForEach(for_each.expr.clone())
            }
        }
    }
}

/// Terraform's headline for a text that is not a plain reference.
fn traversal_fault(text: &str) -> Option<&'static str> {
    let kinds: Vec<_> = tokens(text, Mode::Code(0)).iter().map(|token| token.kind).collect();
    let Some(mut rest) = kinds.strip_prefix(&[Kind::Name]) else {
        return Some("Variable name required");
    };
    loop {
        rest = match rest {
            [Kind::End] => return None,
            [Kind::Dot, Kind::Name, after @ ..]
            | [Kind::Open(Pair::Bracket), Kind::Number, Kind::Close(Pair::Bracket), after @ ..]
            | [
                Kind::Open(Pair::Bracket),
                Kind::Open(Pair::Quote),
                Kind::Text,
                _,
                Kind::Close(Pair::Bracket),
                after @ ..,
            ] => after,
            [Kind::Dot, ..] => return Some("Attribute name required"),
            [Kind::Open(Pair::Bracket), ..] => return Some("Index value required"),
            _ => return Some("Invalid character"),
        };
    }
}
