//! What can be learned from an expression without evaluating it.

use ecow::EcoString;
use planscope_value::Value;

use crate::{Accessor, Expr, ExprKind, ForBinding, ObjectItem, TemplatePart, Traversal};

impl Expr {
    /// The expression as a name with constant steps. As in Terraform, `true`, `false` and `null` count
    /// as names, and a JSON string is read as the expression that it spells.
    pub fn as_traversal(&self) -> Option<Traversal> {
        let name = |root: &str| Some(Traversal { root: root.into(), steps: vec![], span: self.span });
        match &*self.kind {
            ExprKind::Variable(traversal) => Some(traversal.clone()),
            ExprKind::BareKey(key) => name(key),
            ExprKind::Literal(value) if value.is_null() => name("null"),
            ExprKind::Literal(value) => name(if value.as_bool()? { "true" } else { "false" }),
            ExprKind::JsonString(string) => string.expression()?.as_traversal(),
            _ => None,
        }
    }

    /// The expression as one bare name.
    pub fn as_keyword(&self) -> Option<EcoString> {
        self.as_traversal().filter(|traversal| traversal.steps.is_empty()).map(|traversal| traversal.root)
    }

    pub fn as_list(&self) -> Option<&[Expr]> {
        match &*self.kind {
            ExprKind::Tuple(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&[ObjectItem]> {
        match &*self.kind {
            ExprKind::Object(items) => Some(items),
            _ => None,
        }
    }

    /// The name and arguments of a call, which a JSON string may spell.
    pub fn as_call(&self) -> Option<(EcoString, Vec<Expr>)> {
        match &*self.kind {
            ExprKind::Call(call) => Some((call.name.clone(), call.arguments.clone())),
            ExprKind::JsonString(string) => string.expression()?.as_call(),
            _ => None,
        }
    }

    /// For a JSON string, the native expression that it spells; otherwise the expression itself.
    pub fn as_native(&self) -> Option<Expr> {
        match &*self.kind {
            ExprKind::JsonString(string) => string.expression(),
            _ => Some(self.clone()),
        }
    }

    /// The same, with JSON strings as plain text rather than templates. That is how Terraform reads
    /// them wherever nothing can be referred to, such as in a default or a variables file.
    pub fn without_json_templates(&self) -> Expr {
        let kind = match &*self.kind {
            ExprKind::JsonString(string) => ExprKind::Literal(Value::string(string.text.clone())),
            ExprKind::Tuple(items) => {
                ExprKind::Tuple(items.iter().map(Self::without_json_templates).collect())
            }
            ExprKind::Object(items) => {
                let plain = |item: &ObjectItem| ObjectItem {
                    key: item.key.without_json_templates(),
                    value: item.value.without_json_templates(),
                };
                ExprKind::Object(items.iter().map(plain).collect())
            }
            _ => return self.clone(),
        };
        Self::new(kind, self.span)
    }

    /// The variables that the expression reads, in source order, less those that its own `for`s bind.
    pub fn traversals(&self) -> Vec<&Traversal> {
        let mut found = vec![];
        self.walk(&mut |expr, bound| {
            if let ExprKind::Variable(traversal) = &*expr.kind
                && !bound.contains(&&traversal.root)
            {
                found.push(traversal);
            }
        });
        found
    }

    /// Visits this expression and all inside it, each with the names that enclosing `for`s bind.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr, &[&'a EcoString])) {
        Walk { bound: vec![], visit }.expr(self);
    }
}

struct Walk<'a, 'v> {
    bound: Vec<&'a EcoString>,
    visit: &'v mut dyn FnMut(&'a Expr, &[&'a EcoString]),
}

impl<'a> Walk<'a, '_> {
    fn expr(&mut self, expr: &'a Expr) {
        (self.visit)(expr, &self.bound);
        match &*expr.kind {
            ExprKind::Literal(_) | ExprKind::Variable(_) | ExprKind::BareKey(_) => {}
            ExprKind::Template(parts) => self.template(parts),
            ExprKind::LoneInterpolation(inner)
            | ExprKind::Parentheses(inner)
            | ExprKind::Unary { operand: inner, .. } => self.expr(inner),
            ExprKind::Access { base, accessors } => {
                self.expr(base);
                self.accessors(accessors);
            }
            ExprKind::Call(call) => self.all(&call.arguments),
            ExprKind::Binary { left, right, .. } => self.all([left, right]),
            ExprKind::Conditional { condition, then, otherwise } => self.all([condition, then, otherwise]),
            ExprKind::Tuple(items) => self.all(items),
            ExprKind::Object(items) => self.all(items.iter().flat_map(|item| [&item.key, &item.value])),
            ExprKind::For(each) => self.scoped(&each.binding, |walk| {
                walk.all(each.key.iter().chain([&each.value]).chain(&each.condition));
            }),
            ExprKind::JsonString(string) => self.all(string.template().ok()),
        }
    }

    fn all(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        for expr in exprs {
            self.expr(expr);
        }
    }

    fn accessors(&mut self, accessors: &'a [Accessor]) {
        for accessor in accessors {
            match accessor {
                Accessor::Step(_) => {}
                Accessor::Index { key, .. } => self.expr(key),
                Accessor::Splat { each, .. } => self.accessors(each),
            }
        }
    }

    fn template(&mut self, parts: &'a [TemplatePart]) {
        for part in parts {
            match part {
                TemplatePart::Text(_) => {}
                TemplatePart::Interpolation(expr) => self.expr(expr),
                TemplatePart::If { condition, then, otherwise, .. } => {
                    self.expr(condition);
                    self.template(then);
                    self.template(otherwise);
                }
                TemplatePart::For { binding, body, .. } => self.scoped(binding, |walk| walk.template(body)),
            }
        }
    }

    fn scoped(&mut self, binding: &'a ForBinding, inside: impl FnOnce(&mut Self)) {
        self.expr(&binding.collection);
        let outer = self.bound.len();
        self.bound.extend(binding.key_name.iter().chain([&binding.value_name]));
        inside(self);
        self.bound.truncate(outer);
    }
}
