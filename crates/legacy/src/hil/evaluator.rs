//! Evaluation. HIL checks the types of a whole string first, then evaluates every part of it, both arms of
//! a conditional included, and stops at the first error or unknown. One pass here gives the same outcome.

use planscope_eval::Environment;
use planscope_scenario::{Behaviour, Terraform};
use planscope_value::{Marks, Value, go_quote};

use super::functions::{self, Call};
use super::term::{Term, Type};
use super::{Expr, Kind, Reference, Template, operators, position};
use crate::problem::Problem;

const MAX_WEIGHT: u32 = 1 << 19;
const MAX_DEPTH: u16 = 200;
/// When only their types are compared.
const ELEMENTS_PER_STEP: usize = 16;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub terraform: Terraform,
    /// For the functions that the modern engine has too.
    pub environment: &'a Environment<'a>,
    /// Gives a number only for `count.index` and a resource's `count`.
    pub resolve: &'a dyn Fn(&Reference) -> Result<Value, Problem>,
}

/// Why evaluation stopped. Types are still checked after that, and their errors come first.
enum Stop {
    Unknown(Value),
    Failed(String),
}

/// A type, and the value if evaluation got this far.
type Typed = (Type, Option<Term>);

struct Evaluator<'a> {
    context: Context<'a>,
    template: &'a Template,
    variables: Vec<Term>,
    stop: Option<Stop>,
}

impl Template {
    /// A string, a list or a map. With an unknown anywhere inside, it is an unknown string that holds the source text.
    pub fn evaluate(&self, context: Context) -> Result<Value, Problem> {
        let values = self.references.iter().map(context.resolve).collect::<Result<Vec<_>, _>>()?;
        let marks = values.iter().fold(Marks::empty(), |marks, value| marks | value.deep_marks());
        let unknown = |cause: &Value| {
            let unknown = Value::unknown(planscope_value::Type::String).with_origin(cause.origin());
            unknown.refined(|refinement| refinement.source_text = self.text.clone()).marked(marks)
        };
        if let Some(cause) = values.iter().find(|value| !value.is_known())
            && !context.terraform.has(Behaviour::TypeChecksAroundUnknowns)
        {
            return Ok(unknown(cause));
        }
        let term = |value: &Value| {
            value
                .as_number()
                .and_then(planscope_value::Number::to_i64)
                .map_or_else(|| Term::Data(value.unmarked_deep()), Term::Int)
        };
        let variables = values.iter().map(term).collect();
        let mut evaluator = Evaluator { context, template: self, variables, stop: None };
        let result = evaluator.check_calls(&self.root).and_then(|()| evaluator.visit(&self.root));
        let why = match (result, evaluator.stop) {
            (Ok(_), Some(Stop::Unknown(cause))) => return Ok(unknown(&cause)),
            (Ok((_, term)), None) => {
                let value = term.as_ref().map_or(Value::NULL, Term::to_value);
                return Ok(if value.is_wholly_known() { value.marked(marks) } else { unknown(&value) });
            }
            (Ok(_), Some(Stop::Failed(_))) if !marks.is_empty() => {
                "the message would show a sensitive value".into()
            }
            (Err(why), _) | (_, Some(Stop::Failed(why))) => why,
        };
        Err(Problem::new(format!("{why} in:\n\n{}", self.text), self.span).advising(advice(&why)))
    }
}

/// Of the values together, so that it can be asked before they are joined. Terraform has no such limits.
pub fn check_size<'v>(values: impl IntoIterator<Item = &'v Value>) -> Result<(), String> {
    let add = |(weight, depth): (u32, u16), value: &Value| {
        (weight.saturating_add(value.weight()), depth.max(value.depth()))
    };
    let (weight, depth) = values.into_iter().fold((0, 0), add);
    if weight > MAX_WEIGHT || depth > MAX_DEPTH {
        return Err(format!(
            "Planscope allows a value {MAX_WEIGHT} elements, 16 MB of text and {MAX_DEPTH} levels"
        ));
    }
    Ok(())
}

fn weight(terms: &[Term]) -> usize {
    terms.iter().map(|term| term.data().weight() as usize).sum()
}

impl Evaluator<'_> {
    fn check_calls(&self, expr: &Expr) -> Result<(), String> {
        expr.parts().iter().try_for_each(|part| self.check_calls(part))?;
        let Kind::Call(name, arguments) = &expr.kind else { return Ok(()) };
        let why = match functions::find(name, self.context.terraform) {
            None => format!("unknown function called: {name}"),
            Some(function) if function.takes(arguments.len()) => return Ok(()),
            Some(function) => {
                format!("{name}: expected {} arguments, got {}", function.parameters.len(), arguments.len())
            }
        };
        let (line, column) = position(&self.template.text, expr.at);
        Err(format!("{line}:{column}: {why}"))
    }

    fn visit(&mut self, expr: &Expr) -> Result<Typed, String> {
        if let Kind::Index(reference, _) = expr.kind {
            self.note(&self.variables[reference].clone());
        }
        let shortcut = functions::reading_bytes(expr);
        let parts = shortcut.map_or(expr.parts(), |(_, path)| path);
        let parts = parts.iter().map(|part| self.visit(part)).collect::<Result<Vec<_>, _>>()?;
        let typed = match &expr.kind {
            Kind::Literal(term) => Ok((term.ty(), Some(term.clone()))),
            Kind::Variable(at) => Ok((self.variables[*at].ty(), Some(self.variables[*at].clone()))),
            Kind::Joined(_) => self.join(parts),
            Kind::Index(reference, _) => self.index(*reference, parts),
            Kind::Call(written, _) => self.call(written, shortcut.map_or(written, |(name, _)| name), parts),
            Kind::Binary(operator, _) => self.operate(operator, parts),
            Kind::Conditional(_) => self.choose(parts),
        };
        let typed = typed.map_err(|why| {
            let (line, column) = position(&self.template.text, expr.at);
            format!("At column {column}, line {line}: {why}")
        })?;
        typed.1.as_ref().inspect(|term| self.note(term));
        Ok(typed)
    }

    fn note(&mut self, term: &Term) {
        if term.ty() == Type::Unknown {
            self.stop.get_or_insert_with(|| Stop::Unknown(term.data().clone()));
        }
    }

    /// Converts the parts and computes with them, unless evaluation has stopped.
    fn compute(
        &mut self,
        parts: Vec<Typed>,
        wanted: impl Fn(usize) -> Type,
        body: impl FnOnce(Vec<Term>) -> Result<Term, String>,
    ) -> Option<Term> {
        let terms = parts
            .into_iter()
            .map(|(_, term)| term)
            .collect::<Option<Vec<_>>>()
            .filter(|_| self.stop.is_none())?;
        let terms = terms.into_iter().enumerate().map(|(at, term)| term.converted(wanted(at)));
        let terms = terms.collect::<Result<Vec<_>, _>>();
        let result =
            terms.and_then(|terms| check_size(terms.iter().map(Term::data)).and_then(|()| body(terms)));
        let result = result.and_then(|term| check_size([term.data()]).map(|()| term));
        result.map_err(|why| self.stop = Some(Stop::Failed(why))).ok()
    }

    fn join(&mut self, mut parts: Vec<Typed>) -> Result<Typed, String> {
        if parts.iter().any(|(ty, _)| *ty == Type::Unknown) {
            return Ok((Type::Unknown, None));
        }
        match parts.iter().position(|(ty, _)| !ty.converts_to(Type::String)) {
            Some(_) if parts.len() == 1 => Ok(parts.remove(0)),
            Some(at) => Err(format!(
                "output of an HIL expression must be a string, or a single list (argument {} is {})",
                at + 1,
                parts[at].0.constant()
            )),
            None => {
                let environment = self.context.environment;
                let join = |terms: Vec<Term>| {
                    environment.work(weight(&terms))?;
                    functions::joined(terms.iter().map(Term::text), "")
                };
                Ok((Type::String, self.compute(parts, |_| Type::String, join)))
            }
        }
    }

    fn index(&mut self, reference: usize, key: Vec<Typed>) -> Result<Typed, String> {
        let (name, target) = (&self.template.references[reference].name, self.variables[reference].clone());
        let (kind, wanted, a_key) = match target.ty() {
            ty if ty == Type::Unknown || key[0].0 == Type::Unknown => return Ok((Type::Unknown, None)),
            Type::List => ("list", Type::Int, "an int"),
            Type::Map => ("map", Type::String, "a string"),
            other => {
                return Err(format!("invalid index operation into non-indexable type: {}", other.constant()));
            }
        };
        if !key[0].0.converts_to(wanted) {
            return Err(format!("key of an index must be {a_key}, was {}", key[0].0.constant()));
        }
        let target = target.data();
        if target.element_count() == 0 {
            return Err(format!("{kind} \"{name}\" does not have any elements so cannot determine type."));
        }
        self.context.environment.work(target.element_count() / ELEMENTS_PER_STEP)?;
        let mut types = target.values().map(Type::of).filter(|ty| *ty != Type::Unknown);
        let ty = types.next().unwrap_or(Type::Unknown);
        if let Some(other) = types.find(|other| *other != ty) {
            let (first, other) = (ty.constant(), other.constant());
            return Err(format!(
                "{kind} \"{name}\" does not have homogenous types. found {first} and then {other}"
            ));
        }
        let element = |key: Vec<Term>| match &key[0] {
            Term::Int(at) => {
                (usize::try_from(*at).ok().and_then(|at| target.items().get(at))).ok_or_else(|| {
                    format!("index {at} out of range for list {name} (max {})", target.element_count())
                })
            }
            key => (target.get(key.text()))
                .ok_or_else(|| format!("key {} does not exist in map {name}", go_quote(key.text()))),
        };
        Ok((ty, self.compute(key, |_| wanted, |key| Ok(Term::Data(element(key)?.clone())))))
    }

    /// `name` is what the modern engine calls the function.
    fn call(&mut self, written: &str, name: &str, arguments: Vec<Typed>) -> Result<Typed, String> {
        let Some(function) = functions::find(written, self.context.terraform) else {
            return Ok((Type::Unknown, None));
        };
        for (at, (ty, _)) in arguments.iter().enumerate() {
            let wanted = function.parameter(at);
            if *ty == Type::Unknown && wanted != Type::Any {
                return Ok((Type::Unknown, None));
            }
            if !ty.converts_to(wanted) {
                // Terraform counts the repeated arguments from 0, and the others from 1.
                let number = at + usize::from(at < function.parameters.len());
                return Err(format!("{written}: argument {number} should be {wanted}, got {ty}"));
            }
        }
        let (environment, span) = (self.context.environment, self.template.span);
        let body = |arguments: Vec<Term>| {
            if let Some(partly_known) = arguments.iter().find(|term| !term.data().is_wholly_known()) {
                return Ok(Term::Data(Value::dynamic().with_origin(partly_known.data().origin())));
            }
            let only_looks_up = matches!(name, "element" | "length" | "lookup");
            environment.work(if only_looks_up { 1 } else { weight(&arguments) })?;
            let result = (function.body)(&Call { name, arguments: &arguments, environment, span });
            let result = result.map_err(|why| format!("{written}: {why}"))?;
            environment.work(result.data().weight() as usize).map(|()| result)
        };
        let result = self.compute(arguments, |at| function.parameter(at), body);
        Ok((
            result
                .as_ref()
                .map(Term::ty)
                .filter(|_| function.returns == Type::Any)
                .unwrap_or(function.returns),
            result,
        ))
    }

    fn operate(&mut self, operator: &str, operands: Vec<Typed>) -> Result<Typed, String> {
        let types = [operands[0].0, operands[1].0];
        if types.contains(&Type::Unknown) {
            return Ok((Type::Unknown, None));
        }
        let (wanted, result) = operators::types(operator, types)?;
        Ok((
            result,
            self.compute(operands, |_| wanted, |terms| operators::apply(operator, &terms[0], &terms[1])),
        ))
    }

    fn choose(&mut self, parts: Vec<Typed>) -> Result<Typed, String> {
        let [condition, then, otherwise] = [parts[0].0, parts[1].0, parts[2].0];
        if condition == Type::Unknown {
            return Ok((Type::Unknown, None));
        }
        if !condition.converts_to(Type::Bool) {
            return Err(format!("condition must be type bool, not {condition}"));
        }
        // A string gives way to the other arm's type.
        let (ty, converted) = if then == Type::String { (otherwise, then) } else { (then, otherwise) };
        if then != Type::Unknown && otherwise != Type::Unknown && !converted.converts_to(ty) {
            return Err(format!("true and false expression types must match; have {then} and {otherwise}"));
        }
        let ty = match (then, otherwise) {
            (Type::List, _) => return Err("conditional operator cannot be used with list values".into()),
            (Type::Map, _) => return Err("conditional operator cannot be used with map values".into()),
            (Type::Unknown, known) | (known, Type::Unknown) => known,
            _ => ty,
        };
        let pick = |mut terms: Vec<Term>| Ok(terms.swap_remove(if terms[0].is_true() { 1 } else { 2 }));
        Ok((ty, self.compute(parts, |at| if at == 0 { Type::Bool } else { ty }, pick)))
    }
}

fn advice(why: &str) -> &'static str {
    [
        ("conditional operator cannot", "Choose between two strings, and split() the result: split(\",\", c ? join(\",\", a) : join(\",\", b))."),
        ("with an empty list", "Both arms of a conditional are always evaluated. Pad the list: element(concat(the_list, list(\"\")), 0)."),
        ("does not have any elements", "Both arms of a conditional are always evaluated. Pad the list: element(concat(the_list, list(\"\")), 0)."),
        ("unknown function called", "This version of Terraform has no function by that name."),
        ("or a single list", "A list cannot stand inside other text. Call join()."),
        ("__builtin_StringTo", "The string had to be converted. A conditional does that when its other arm is a number or a boolean."),
    ]
    .into_iter()
    .find_map(|(sign, advice)| why.contains(sign).then_some(advice))
    .unwrap_or_default()
}
