//! `for`, as an expression and as a template directive.

use std::collections::BTreeMap;

use planscope_syntax::{Expr, ForBinding, ForExpr};
use planscope_value::{Data, EcoString, Marks, Type, Value, convert};

use crate::Evaluator;

/// What a loop has learned besides its elements.
#[derive(Default)]
pub(crate) struct Progress {
    pub marks: Marks,
    /// The first unknown or failure that leaves open which elements the result has.
    pub obstacle: Option<Value>,
}

impl Progress {
    fn block(&mut self, obstacle: Value) {
        self.obstacle.get_or_insert(obstacle);
    }

    fn finish(self, result: impl FnOnce() -> Value) -> Value {
        let unknown = |obstacle: Value| Value::dynamic().with_origin(obstacle.origin());
        self.obstacle.map_or_else(result, unknown).marked(self.marks)
    }
}

impl Evaluator<'_> {
    pub(crate) fn for_expression(&mut self, each: &ForExpr) -> Value {
        let Some(key) = &each.key else {
            let mut items = vec![];
            let progress = self.iterate(&each.binding, each.condition.as_ref(), false, &mut |this, _| {
                items.push(this.value(&each.value));
            });
            return progress.finish(|| Value::tuple(items));
        };
        let mut groups = BTreeMap::<EcoString, Vec<Value>>::new();
        let progress = self.iterate(&each.binding, each.condition.as_ref(), true, &mut |this, progress| {
            let Some(name) = this.clause(key, &Type::String, false, "Invalid object key", progress) else {
                return;
            };
            this.pay(name.weight() as usize, key.span);
            let group = groups.entry(name.as_string().cloned().unwrap_or_default()).or_default();
            group.push(this.value(&each.value));
            if group.len() > 1 && !each.groups {
                let shown = if progress.marks.is_empty() && !this.is_secret {
                    format!("key {}", name.to_json())
                } else {
                    "same key".into()
                };
                let detail =
                    format!("Two elements give the {shown}. To group them, put ... after the value.");
                this.fail("Duplicate object key", detail, key.span);
            }
        });
        let value =
            |mut group: Vec<Value>| if each.groups { Value::tuple(group) } else { group.swap_remove(0) };
        progress.finish(|| Value::object(groups.into_iter().map(|(name, group)| (name, value(group)))))
    }

    /// Calls `visit`, with the loop's names bound, for each element that meets the condition.
    pub(crate) fn iterate(
        &mut self,
        binding: &ForBinding,
        condition: Option<&Expr>,
        makes_object: bool,
        visit: &mut dyn FnMut(&mut Self, &mut Progress),
    ) -> Progress {
        let blocked = |obstacle, marks| Progress { marks, obstacle: Some(obstacle) };
        let collection = self.value(&binding.collection);
        let (ty, span) = (collection.ty(), binding.collection.span);
        if collection.is_null() {
            let failure =
                self.fail("Iteration over null value", "The collection to loop over is null.", span);
            return blocked(failure, Marks::empty());
        }
        if ty == Type::Dynamic {
            return blocked(collection, Marks::empty());
        }
        if ty.is_primitive() {
            let detail = format!(
                "This is a {ty}, and only a list, set, map, tuple or object has elements to loop over."
            );
            return blocked(self.fail("Iteration over non-iterable value", detail, span), Marks::empty());
        }
        let Some(condition_marks) =
            condition.map_or(Some(Marks::empty()), |test| self.rehearse(binding, test))
        else {
            return blocked(Value::dynamic(), Marks::empty());
        };
        let mut progress = Progress { marks: collection.marks(), obstacle: None };
        if !collection.is_known() {
            return blocked(collection, progress.marks | condition_marks);
        }
        let was_secret = self.is_secret;
        self.is_secret |= !progress.marks.is_empty();
        for (index, element) in collection.values().enumerate() {
            let key = match collection.data() {
                Data::Map(entries) | Data::Object(entries) => Value::string(entries[index].0.clone()),
                Data::Set(_) => element.clone(),
                _ => Value::number(index),
            };
            self.with_loop_names(binding, key, element.clone(), &mut |this| {
                let is_met = |test| {
                    this.clause(test, &Type::Bool, makes_object, "Invalid 'for' condition", &mut progress)
                };
                if condition.map(is_met).is_none_or(|met| met.is_some_and(|met| met.as_bool() == Some(true)))
                {
                    visit(this, &mut progress);
                }
            });
            self.pay(1, span);
            if self.is_stopped() {
                break;
            }
        }
        self.is_secret = was_secret;
        progress
    }

    fn with_loop_names(
        &mut self,
        binding: &ForBinding,
        key: Value,
        value: Value,
        inside: &mut dyn FnMut(&mut Self),
    ) {
        let outer = self.bindings.len();
        self.bindings.extend(binding.key_name.clone().map(|name| (name, key)));
        self.bind(binding.value_name.clone(), value);
        inside(self);
        self.bindings.truncate(outer);
    }

    /// Tries the condition on an unknown element, so that a bad one fails even with no elements.
    /// Returns its marks if it is sound.
    fn rehearse(&mut self, binding: &ForBinding, condition: &Expr) -> Option<Marks> {
        let (start, mut result) = (self.errors.len(), Value::NULL);
        self.with_loop_names(binding, Value::dynamic(), Value::dynamic(), &mut |this| {
            result = this.value(condition);
        });
        if result.is_null() {
            self.fail(
                "Condition is null",
                "The condition is null. It must be true or false.",
                condition.span,
            );
        } else if let Err(error) = convert(&result, &Type::Bool) {
            self.fail(
                "Invalid 'for' condition",
                format!("This can't be a condition: {error}."),
                condition.span,
            );
        }
        (!self.failed_since(start)).then(|| result.marks())
    }

    /// The key or the condition for one element, if it is known and of the type `ty`. Only an object's
    /// condition `checks_unknowns` for their type.
    fn clause(
        &mut self,
        expr: &Expr,
        ty: &Type,
        checks_unknowns: bool,
        summary: &str,
        progress: &mut Progress,
    ) -> Option<Value> {
        let value = self.value(expr);
        let problem = match convert(&value, ty) {
            _ if value.is_null() => "it is null".to_owned(),
            Ok(converted) if converted.is_known() => {
                progress.marks |= value.marks();
                return Some(converted);
            }
            Err(error) if checks_unknowns || value.is_known() => error.to_string(),
            _ => {
                progress.marks |= value.marks();
                progress.block(value);
                return None;
            }
        };
        if progress.obstacle.is_none() {
            self.fail(summary, format!("For one of the elements, this is not a {ty}: {problem}."), expr.span);
        }
        progress.block(Value::dynamic());
        None
    }
}
