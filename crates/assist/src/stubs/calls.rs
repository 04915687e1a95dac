//! What functions ask of their arguments, given what is asked of their results.

use planscope_syntax::{Call, ExprKind, Span};
use planscope_value::Value;

use super::samples::NETWORK;
use super::shape::{Kind, Shape};
use super::uses::Uses;

impl Uses<'_> {
    pub fn call(&mut self, call: &Call, span: Span, need: Shape) {
        let (name, arguments) = (call.name.as_str(), &call.arguments[..]);
        let first = match (name, arguments) {
            (
                "try" | "coalesce" | "coalescelist" | "concat" | "merge" | "setunion" | "sensitive"
                | "nonsensitive",
                _,
            ) => {
                let kind = match name {
                    "merge" => Kind::Map,
                    "concat" | "coalescelist" | "setunion" => Kind::List,
                    _ => need.kind,
                };
                let need = Shape { kind, ..need };
                let need = if call.expands_last { need.inside(Kind::List) } else { need };
                return arguments.iter().for_each(|argument| self.expect(argument, need.clone()));
            }
            ("lookup", [_, key, rest @ ..]) => {
                for default in rest {
                    self.expect(default, need.clone());
                }
                // With a default, a computed key need not be there.
                let with_key = self.keyed(key, need);
                if rest.is_empty() || matches!(*key.kind, ExprKind::Literal(_)) {
                    with_key
                } else {
                    Shape::default().inside(Kind::Map)
                }
            }
            ("contains", [list, item])
                if let Some([allowed, ..]) = list.as_list()
                    && let ExprKind::Literal(allowed) = &*allowed.kind =>
            {
                return self.expect(item, Shape::exactly(allowed.clone()));
            }
            ("toset" | "tolist" | "distinct" | "compact" | "sort" | "reverse" | "slice" | "flatten", _) => {
                need.element().inside(Kind::List)
            }
            // Joining with nothing is how one reads a resource whose `count` is 0 or 1.
            ("join", [separator, list]) if self.step.config.sources.snippet(separator.span) == "\"\"" => {
                return self.expect(list, need.at(&Value::number(0)));
            }
            ("element", _) => need.inside(Kind::List),
            ("one", _) => need.at(&Value::number(0)),
            ("tomap" | "values", _) => need.element().inside(Kind::Map),
            ("keys", _) => Shape::default().inside(Kind::Map),
            ("length" | "contains" | "index", _) => Shape::default().inside(Kind::Collection),
            ("jsondecode" | "yamldecode", _) if need.is_empty() => Shape::exactly("{}".into()),
            ("jsondecode" | "yamldecode", _) => {
                Shape::exactly(Value::string(need.value("").to_json().to_string()))
            }
            ("cidrsubnet" | "cidrsubnets" | "cidrhost" | "cidrnetmask", _) => Shape::exactly(NETWORK.into()),
            _ => {
                if name.starts_with("file") || name == "templatefile" {
                    self.files.insert(span, need);
                }
                self.parameter(name, 0)
            }
        };
        let mut first = Some(first);
        for (index, argument) in
            arguments.iter().enumerate().take(if name == "lookup" { 1 } else { usize::MAX })
        {
            let need = first.take().unwrap_or_else(|| self.parameter(name, index));
            self.expect(argument, need);
        }
    }

    fn parameter(&self, function: &str, index: usize) -> Shape {
        let parameters =
            self.functions.iter().find(|help| help.name == function).map(|help| &help.parameters);
        parameters.and_then(|types| types.get(index).or(types.last())).map(Shape::of).unwrap_or_default()
    }
}
