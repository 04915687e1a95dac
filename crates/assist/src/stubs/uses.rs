//! Working out what each name must be from how it is used. What is asked of an expression is passed
//! down to the references in it.

use std::collections::BTreeMap;

use planscope_core::Step;
use planscope_core::config::{ROOT, Repetition};
use planscope_core::graph::{NodeKind, ResourceNode};
use planscope_eval::{FunctionHelp, function_help};
use planscope_explain::locate::{Held, arguments, expressions, repetition};
use planscope_provider::schema::{Member, RelationKind};
use planscope_syntax::{
    Accessor, BinaryOperator, Expr, ExprKind, ForBinding, Span, StepKind, TemplatePart, Traversal,
    UnaryOperator,
};
use planscope_value::{EcoString, Type};

use super::keys::Keys;
use super::shape::{Kind, Shape};

pub struct Uses<'a> {
    pub step: &'a Step,
    keys: &'a Keys,
    pub functions: Vec<FunctionHelp>,
    /// Its fields are the roots of references: `var`, `local`, a resource type, a loop's name.
    pub names: Shape,
    /// What is asked of each call that reads a file.
    pub files: BTreeMap<Span, Shape>,
}

impl<'a> Uses<'a> {
    /// Of the root module.
    pub fn of(step: &'a Step, keys: &'a Keys) -> Self {
        let mut uses =
            Self { step, keys, functions: function_help(), names: Shape::default(), files: BTreeMap::new() };
        // A local comes after all that uses it, so that it can pass on what they ask.
        for node in
            step.graph.order.iter().rev().map(|id| &step.graph.nodes[*id]).filter(|node| node.module == ROOT)
        {
            uses.node(&node.kind);
        }
        for block in step.config.modules[ROOT].module.providers.values() {
            for held in arguments(&block.body) {
                let is_map = held.names.last().is_some_and(|name| name == "tags");
                uses.expect(
                    &held.expr,
                    if is_map { Shape::default().inside(Kind::Map) } else { Shape::default() },
                );
            }
        }
        uses
    }

    fn node(&mut self, kind: &NodeKind) {
        let repeated = repetition(kind);
        let mut all = expressions(kind);
        if let NodeKind::Resource(resource) = kind {
            let provisioners = resource.declaration.provisioners.iter();
            let bodies = provisioners
                .flat_map(|provisioner| [&provisioner.body].into_iter().chain(&provisioner.connection));
            let inside = bodies.chain(&resource.declaration.connection).flat_map(arguments);
            all.extend(inside.map(|held| Held::new("provisioner", &held.expr)));
        }
        all.retain(|held| repeated.and_then(Repetition::expr).is_none_or(|expr| expr.span != held.expr.span));
        // A `dynamic` block's `for_each` comes after its content, for the same reason.
        for held in all.iter().rev() {
            let inside = all
                .iter()
                .flat_map(|inner| &inner.loops)
                .find(|(_, for_each)| for_each.span == held.expr.span);
            let need = match (kind, inside) {
                (_, Some((iterator, _))) => self.iterated(iterator, false),
                (NodeKind::Local(local), _) => {
                    self.names.fields.get("local").map(|locals| locals.field(&local.name)).unwrap_or_default()
                }
                (NodeKind::Resource(resource), _) if let Some(need) = of_argument(resource, held, &all) => {
                    need
                }
                _ if held.names == ["condition"] => Shape::of(&Type::Bool),
                _ => Shape::default(),
            };
            self.expect(&held.expr, need);
        }
        match repeated {
            Some(Repetition::Count(count)) => self.expect(count, Shape::of(&Type::Number)),
            Some(Repetition::ForEach(for_each)) => {
                let need = self.iterated("each", true);
                self.expect(for_each, need);
            }
            _ => {}
        }
        let depends_on = match kind {
            NodeKind::Resource(resource) => &resource.declaration.depends_on[..],
            NodeKind::Expand(call) => &call.depends_on,
            NodeKind::Output(output) => &output.depends_on,
            _ => &[],
        };
        for traversal in depends_on {
            self.refer(traversal, Shape::default());
        }
    }

    /// The collection that gives an iterator's `key` and `value` what was asked of them.
    fn iterated(&mut self, iterator: &str, makes_instances: bool) -> Shape {
        let used = self.take(iterator);
        let (has_key, value) = (used.fields.contains_key("key"), used.field("value"));
        let has_value = used.fields.contains_key("value");
        match (makes_instances, has_key) {
            (true, _) if !(has_key && has_value) && value.kind == Kind::Any && value.fields.is_empty() => {
                used.field("key").with(value).inside(Kind::Set)
            }
            (true, _) | (_, true) => value.inside(Kind::Map),
            _ => value.inside(Kind::Collection),
        }
    }

    fn take(&mut self, name: &str) -> Shape {
        self.names.fields.remove(name).unwrap_or_default()
    }

    fn refer(&mut self, traversal: &Traversal, need: Shape) {
        let need = traversal.steps.iter().rev().fold(need, |need, step| stepped(need, &step.kind));
        self.names = std::mem::take(&mut self.names).with(need.under(&traversal.root));
    }

    pub fn expect(&mut self, expr: &Expr, need: Shape) {
        match &*expr.kind {
            ExprKind::Literal(_) | ExprKind::BareKey(_) | ExprKind::JsonString(_) => {}
            ExprKind::Variable(traversal) => self.refer(traversal, need),
            ExprKind::LoneInterpolation(inner) | ExprKind::Parentheses(inner) => self.expect(inner, need),
            ExprKind::Template(parts) => self.template(parts),
            ExprKind::Access { base, accessors } => {
                let need = self.accessed(accessors, need);
                self.expect(base, need);
            }
            ExprKind::Call(call) => self.call(call, expr.span, need),
            ExprKind::Unary { operator, operand } => {
                self.expect(
                    operand,
                    Shape::of(if *operator == UnaryOperator::Not { &Type::Bool } else { &Type::Number }),
                );
            }
            ExprKind::Binary { operator, left, right } => {
                for (side, other) in [(left, right), (right, left)] {
                    self.expect(
                        side,
                        match (operator, &*other.kind) {
                            (BinaryOperator::And | BinaryOperator::Or, _) => Shape::of(&Type::Bool),
                            (BinaryOperator::Equal, ExprKind::Literal(value))
                                if value.is_present() && value.as_str() != Some("") =>
                            {
                                Shape::exactly(value.clone())
                            }
                            (BinaryOperator::Equal | BinaryOperator::NotEqual, _) => Shape::default(),
                            _ => Shape::of(&Type::Number),
                        },
                    );
                }
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                self.expect(condition, Shape::of(&Type::Bool));
                let is_map = [then, otherwise].iter().any(|side| side.as_map().is_some_and(<[_]>::is_empty));
                let need = Shape { kind: if is_map { Kind::Map } else { need.kind }, ..need };
                self.expect(then, need.clone());
                self.expect(otherwise, need);
            }
            ExprKind::Tuple(items) => items.iter().for_each(|item| self.expect(item, need.element())),
            ExprKind::Object(items) => {
                for item in items {
                    self.expect(&item.key, Shape::of(&Type::String));
                    self.expect(&item.value, need.field(&item.key.as_keyword().unwrap_or_default()));
                }
            }
            ExprKind::For(each) => self.looped(&each.binding, &mut |uses| {
                each.key.iter().for_each(|key| uses.expect(key, Shape::of(&Type::String)));
                each.condition.iter().for_each(|condition| uses.expect(condition, Shape::of(&Type::Bool)));
                uses.expect(&each.value, if each.groups { need.element().element() } else { need.element() });
            }),
        }
    }

    fn template(&mut self, parts: &[TemplatePart]) {
        for part in parts {
            match part {
                TemplatePart::Text(_) => {}
                TemplatePart::Interpolation(expr) => self.expect(expr, Shape::of(&Type::String)),
                TemplatePart::If { condition, then, otherwise, .. } => {
                    self.expect(condition, Shape::of(&Type::Bool));
                    self.template(then);
                    self.template(otherwise);
                }
                TemplatePart::For { binding, body, .. } => {
                    self.looped(binding, &mut |uses| uses.template(body));
                }
            }
        }
    }

    fn looped(&mut self, binding: &ForBinding, inside: &mut dyn FnMut(&mut Self)) {
        let names: Vec<&EcoString> = binding.key_name.iter().chain([&binding.value_name]).collect();
        let shadowed: Vec<_> =
            names.iter().filter_map(|name| self.names.fields.remove_entry(*name)).collect();
        inside(self);
        let is_keyed = binding.key_name.as_ref().is_some_and(|name| {
            self.take(name);
            !matches!(name.as_str(), "i" | "idx" | "index")
        });
        let need = self.take(&binding.value_name).inside(if is_keyed { Kind::Map } else { Kind::Collection });
        self.names.fields.extend(shadowed);
        self.expect(&binding.collection, need);
    }

    fn accessed(&mut self, accessors: &[Accessor], need: Shape) -> Shape {
        accessors.iter().rev().fold(need, |need, accessor| match accessor {
            Accessor::Step(step) => stepped(need, &step.kind),
            Accessor::Index { key, .. } => self.keyed(key, need),
            Accessor::Splat { each, .. } => {
                Shape { length: need.length, ..self.accessed(each, need.element()).inside(Kind::List) }
            }
        })
    }

    /// The collection that has what is needed at a key.
    pub fn keyed(&mut self, key: &Expr, need: Shape) -> Shape {
        if let ExprKind::Literal(key) = &*key.kind {
            return need.at(key);
        }
        let text = self.step.config.sources.snippet(key.span);
        let is_position = text.contains("index")
            || matches!(text, "i" | "idx")
            || matches!(*key.kind, ExprKind::Binary { .. });
        self.expect(key, Shape::of(if is_position { &Type::Number } else { &Type::String }));
        let any = need.clone().inside(if is_position { Kind::List } else { Kind::Collection });
        match self.keys.of(text) {
            Some(keys) => keys.iter().fold(any, |shape, key| shape.with(need.clone().at(key))),
            None if is_position => any,
            None => Shape { kind: Kind::Map, ..any },
        }
    }
}

fn stepped(need: Shape, step: &StepKind) -> Shape {
    match step {
        StepKind::Attribute(name) => need.under(name),
        StepKind::Index(key) => need.at(key),
    }
}

fn of_argument(resource: &ResourceNode, held: &Held, all: &[Held]) -> Option<Shape> {
    let Member::Attribute(attribute) = planscope_explain::locate::member(resource, &held.names)? else {
        return None;
    };
    // Of two arguments that exclude each other, the first by name gets the value.
    let (name, outer) = held.names.split_last()?;
    let is_written =
        |peer: &EcoString| all.iter().any(|other| other.names.split_last() == Some((peer, outer)));
    let is_null = attribute.facts.relations.iter().any(|relation| {
        matches!(relation.kind, RelationKind::ConflictsWith | RelationKind::ExactlyOneOf)
            && relation.peers.iter().any(|peer| peer < name && is_written(peer))
    });
    // To a provider, a list will do for a set.
    let shape = Shape::of_attribute(attribute);
    Some(Shape { is_null, kind: if shape.kind == Kind::Set { Kind::List } else { shape.kind }, ..shape })
}
