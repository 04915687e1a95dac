//! `count` and `for_each`, on resources and on module calls.

use planscope_eval::Phase;
use planscope_scenario::AssumptionKind;
use planscope_syntax::Expr;
use planscope_value::{Marks, Step, Type, Value, convert};

use super::Walk;
use super::limits::Limit;
use crate::config::{ModuleCall, Repetition};
use crate::frames::Place;
use crate::graph::NodeId;
use crate::{InstanceKey, UnknownRepetition, assumed};

pub enum Instances {
    Known(Vec<Place>),
    /// They depend on this value, which is unknown.
    Unknown(Value),
}

impl Walk<'_> {
    pub(super) fn expand_module(&mut self, id: NodeId, place: &Place, call: &ModuleCall) {
        let name = self.module_address(place).qualify(format_args!("module.{}", call.name));
        let Some(Instances::Known(instances)) = self.expand(id, place, &call.repetition, &name) else {
            return;
        };
        let frame = &self.trail.frames[place.frame];
        let (child, address) =
            (self.graph.config.modules[frame.module].children.get(&call.name), frame.address.clone());
        let module = child.map(|child| &*self.graph.config.modules[*child].module);
        if module.is_some_and(|module| self.spend_on_module(module, instances.len(), call.span).is_none()) {
            return;
        }
        for mut instance in instances {
            if self.phase() == Phase::Validate {
                // Validation lets any call's arguments use both.
                (instance.count_index, instance.each) = (Some(any_index()), Some(any_each()));
            }
            if let Some(child) = child {
                self.trail.frames.add(
                    *child,
                    address.child(call.name.clone(), instance.key.clone()),
                    Some(instance),
                );
            } else if self.phase() == Phase::Validate {
                for argument in call.body.read_without_schema().attributes {
                    self.eval(&instance, &argument.expr);
                }
            }
        }
    }

    /// Validation gets one instance that stands for any. A plan gets `Unknown` only where the cause
    /// is a gap in what Planscope knows.
    pub(super) fn expand(
        &mut self,
        id: NodeId,
        place: &Place,
        repetition: &Repetition,
        name: &str,
    ) -> Option<Instances> {
        let (instances, expr, argument) = match repetition {
            Repetition::Single => (Instances::Known(vec![place.clone()]), None, ""),
            Repetition::Count(expr) => (self.count(place, expr)?, Some(expr), "count"),
            Repetition::ForEach(expr) => (self.for_each(place, expr)?, Some(expr), "for_each"),
        };
        let instances = match (instances, expr) {
            (_, Some(_)) if self.phase() == Phase::Validate => {
                Instances::Known(vec![any_instance(place, repetition)])
            }
            (Instances::Unknown(value), Some(expr)) => {
                return self.unknown_instances(name, argument, expr, value);
            }
            (instances, _) => instances,
        };
        if let Instances::Known(places) = &instances {
            self.trail.frames[place.frame]
                .keys
                .insert(id, places.iter().map(|place| place.key.clone()).collect());
        }
        Some(instances)
    }

    fn unknown_instances(
        &mut self,
        name: &str,
        argument: &'static str,
        expr: &Expr,
        value: Value,
    ) -> Option<Instances> {
        if let Some(subject) = assumed::subject(&value) {
            let message =
                format!("Its `{argument}` depends on {subject}, so Planscope can't plan its instances.");
            self.assume(AssumptionKind::NotModelled, name, message, Some(expr.span));
            return Some(Instances::Unknown(value));
        }
        let cause = value.origin().map_or_else(|| "a value".to_owned(), |origin| origin.to_string());
        let detail = format!(
            "Terraform must know the instances of {name} to plan them, but they depend on {cause}, which is known \
             only after apply. Work them out from values written in the configuration; with `for_each`, only the \
             keys need to be known."
        );
        self.planning.unknown_repetitions.push(UnknownRepetition {
            address: name.into(),
            argument,
            span: expr.span,
            value,
        });
        self.fail(format!("Invalid {argument} argument"), detail, expr.span)
    }

    pub(super) fn for_each(&mut self, place: &Place, expr: &Expr) -> Option<Instances> {
        const INVALID: &str = "Invalid for_each argument";
        const INVALID_SET: &str = "Invalid for_each set argument";
        let value = self.eval(place, expr)?;
        let ty = value.ty();
        let is_set = matches!(ty, Type::Set(_));
        let (summary, detail): (_, String) = match &ty {
            _ if value.marks().contains(Marks::EPHEMERAL) => {
                (INVALID, "The value is ephemeral, but instance keys are stored.".into())
            }
            _ if value.is_sensitive() => {
                (INVALID, "The value is sensitive, but instance keys are shown in every plan.".into())
            }
            _ if value.is_null() => {
                (INVALID, "The value is null. For no instances, use an empty map, `{}`.".into())
            }
            _ if !value.is_known() && (self.phase() != Phase::Validate || ty == Type::Dynamic) => {
                return Some(Instances::Unknown(value));
            }
            Type::List(_) | Type::Tuple(_) => (
                INVALID,
                format!(
                    "`for_each` takes a map or a set of strings, not a {}. Try `toset(...)`.",
                    ty.friendly_name()
                ),
            ),
            _ if ty.is_primitive() => {
                (INVALID, format!("`for_each` takes a map or a set of strings, not a {ty}."))
            }
            _ if !value.is_known() || (is_set && !value.is_wholly_known()) => {
                return Some(Instances::Unknown(value));
            }
            Type::Set(element) if **element != Type::String && value.element_count() > 0 => (
                INVALID_SET,
                format!(
                    "The elements of a set become instance keys, so they must be strings, not of type {}.",
                    element.friendly_name()
                ),
            ),
            _ if is_set && value.values().any(Value::is_null) => {
                (INVALID_SET, "A null can't be an instance key.".into())
            }
            _ => {
                self.spend(Limit::Instances, value.element_count(), Some(expr.span))?;
                // Each key is written out many times.
                let keys =
                    value.children().map(|(step, value)| step.name().or(value.as_str()).map_or(0, str::len));
                self.spend(Limit::Weight, keys.sum::<usize>() / 4, Some(expr.span))?;
                let instance = |(step, value): (Step, &Value)| {
                    let key = step.name().or(value.as_str()).unwrap_or_default();
                    let each = Some((Value::string(key), value.clone()));
                    Place { key: InstanceKey::Name(key.into()), each, ..place.clone() }
                };
                return Some(Instances::Known(value.children().map(instance).collect()));
            }
        };
        self.fail(summary, detail, expr.span)
    }

    fn count(&mut self, place: &Place, expr: &Expr) -> Option<Instances> {
        let value = self.eval(place, expr)?;
        let Ok(value) = convert(&value, &Type::Number) else {
            let hint =
                if value.ty() == Type::Bool { " For a condition, write `condition ? 1 : 0`." } else { "" };
            let detail = format!("`count` takes a number, not a {}.{hint}", value.ty().friendly_name());
            return self.fail("Incorrect value type", detail, expr.span);
        };
        let detail = match value.as_number().map(planscope_value::Number::to_usize) {
            _ if value.marks().contains(Marks::EPHEMERAL) => {
                "The value is ephemeral, but the number of instances is stored."
            }
            _ if !value.is_known() => return Some(Instances::Unknown(value)),
            None => "The value is null. For no instances, use 0.",
            Some(None) => "`count` must be a whole number, and not negative.",
            Some(Some(count)) => {
                self.spend(Limit::Instances, count, Some(expr.span))?;
                let instance = |index| Place {
                    key: InstanceKey::Index(index),
                    count_index: Some(Value::number(index)),
                    ..place.clone()
                };
                return Some(Instances::Known((0..count).map(instance).collect()));
            }
        };
        self.fail("Invalid count argument", detail, expr.span)
    }
}

pub(super) fn any_instance(place: &Place, repetition: &Repetition) -> Place {
    let counts = matches!(repetition, Repetition::Count(_));
    Place { count_index: counts.then(any_index), each: (!counts).then(any_each), ..place.clone() }
}

fn any_index() -> Value {
    Value::unknown(Type::Number)
}

fn any_each() -> (Value, Value) {
    (Value::unknown(Type::String), Value::dynamic())
}
