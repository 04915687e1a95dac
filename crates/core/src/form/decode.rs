//! Evaluating a form into the value that a provider receives.

use ecow::EcoString;
use planscope_eval::Evaluator;
use planscope_provider::schema::{Member, NestedBlock, Nesting};
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Data, Marks, Step, Type, Value, convert};

use super::{Argument, Child, Dynamic, Form};
use crate::UnknownBlock;

/// Nested `dynamic` blocks multiply.
const MAX_BLOCKS: usize = 100_000;

pub struct Decoded {
    pub value: Value,
    /// Those of the expressions stay with the evaluator.
    pub diagnostics: Vec<Diagnostic>,
    pub unknown_blocks: Vec<UnknownBlock>,
}

pub fn decode(form: &Form, evaluator: &mut Evaluator) -> Decoded {
    let mut decoder =
        Decoder { evaluator, diagnostics: vec![], unknown_blocks: vec![], path: vec![], count: 0 };
    let value = decoder.object(form, None);
    Decoded { value, diagnostics: decoder.diagnostics, unknown_blocks: decoder.unknown_blocks }
}

struct Decoder<'a, 'e> {
    evaluator: &'a mut Evaluator<'e>,
    diagnostics: Vec<Diagnostic>,
    unknown_blocks: Vec<UnknownBlock>,
    path: Vec<EcoString>,
    count: usize,
}

/// One block, written out or made by a `dynamic` block.
struct Element<'a> {
    child: &'a Child,
    value: Value,
    /// The unknown collection that leaves open how many such blocks there are.
    undecided: Option<Value>,
}

impl Decoder<'_, '_> {
    /// Inside a `dynamic` block over the unknown `undecided`, every argument is unknown.
    fn object(&mut self, form: &Form, undecided: Option<&Value>) -> Value {
        self.diagnostics.extend_from_slice(&form.mistakes);
        let mut entries = form.blank.entries().to_vec();
        let mut set = |name: &EcoString, value| {
            if let Ok(index) = entries.binary_search_by(|(key, _)| key.cmp(name)) {
                entries[index].1 = value;
            }
        };
        for argument in &form.arguments {
            set(&argument.name, self.argument(argument, undecided));
        }
        let mut elements = vec![];
        for child in &form.children {
            self.path.push(child.name.clone());
            self.expand(child, undecided, &mut elements);
            self.path.pop();
        }
        elements.sort_by_key(|element| &element.child.name);
        for group in elements.chunk_by(|a, b| a.child.name == b.child.name) {
            let name = &group[0].child.name;
            match form.schema.member(name) {
                Some(Member::Block(nested)) => set(name, self.blocks(nested, group, form.opening)),
                Some(Member::Attribute(attribute)) => {
                    set(name, Value::sequence(attribute.ty.clone(), values(group)));
                }
                None => {}
            }
        }
        for nested in form.schema.blocks.iter().filter(|nested| nested.min_items > 0) {
            if elements.iter().all(|element| element.child.name != nested.name) {
                self.check_count(nested, &[], form.opening);
            }
        }
        form.blank.with_entries(entries)
    }

    fn argument(
        &mut self,
        Argument { name, expr, constraint }: &Argument,
        undecided: Option<&Value>,
    ) -> Value {
        let unknown = || Value::unknown(constraint.without_optional());
        if let Some(cause) = undecided {
            return unknown().with_origin(cause.origin()).marked(cause.marks());
        }
        convert(&self.evaluator.eval(expr), constraint).unwrap_or_else(|error| {
            let place = error.path.to_string();
            let detail = format!("The value of {name}{place} does not fit: {}.", error.message);
            self.diagnostics.push(Diagnostic::error("Incorrect attribute value type", detail).at(expr.span));
            unknown()
        })
    }

    fn expand<'a>(&mut self, child: &'a Child, undecided: Option<&Value>, elements: &mut Vec<Element<'a>>) {
        let Some(dynamic) = &child.dynamic else {
            let value = self.object(&child.form, undecided);
            return elements.push(Element { child, value, undecided: undecided.cloned() });
        };
        let Some(collection) = self.collection(dynamic) else { return };
        let marks = collection.marks();
        let mut repeat = |decoder: &mut Self, key: Value, value: Value, undecided: Option<&Value>| {
            decoder.evaluator.bind(dynamic.iterator.clone(), Value::object([("key", key), ("value", value)]));
            let mut value = decoder.object(&child.form, undecided);
            decoder.evaluator.unbind();
            if !marks.is_empty() {
                value = marked_arguments(&child.form, value, marks);
            }
            elements.push(Element { child, value, undecided: undecided.cloned() });
        };
        if !collection.is_known() {
            let (path, span) = (self.path.clone(), dynamic.for_each.span);
            self.unknown_blocks.push(UnknownBlock { path, span, for_each: collection.clone() });
            let unknown = Value::dynamic().with_origin(collection.origin());
            return repeat(self, unknown.clone(), unknown, Some(&collection));
        }
        for (step, value) in collection.children() {
            self.count += 1;
            if self.count > MAX_BLOCKS {
                let detail = format!("Planscope makes at most {MAX_BLOCKS} dynamic blocks in one resource.");
                let refusal = Diagnostic::error("Too many dynamic blocks", detail).at(dynamic.for_each.span);
                return self.diagnostics.push(refusal);
            }
            repeat(self, step.to_value(), value.clone(), undecided);
        }
    }

    fn collection(&mut self, Dynamic { for_each, .. }: &Dynamic) -> Option<Value> {
        let collection = self.evaluator.eval(for_each);
        let detail = match (collection.data(), collection.ty()) {
            (_, ty) if ty.is_primitive() => format!("A dynamic block repeats over a collection, not a {ty}."),
            (Data::Null(_), _) => {
                "The value is null. To make no blocks, use an empty list, such as `[]`.".into()
            }
            _ => return Some(collection),
        };
        self.diagnostics.push(Diagnostic::error("Invalid dynamic for_each value", detail).at(for_each.span));
        None
    }

    fn blocks(&mut self, nested: &NestedBlock, group: &[Element], opening: Span) -> Value {
        let is_single = matches!(nested.nesting, Nesting::Single | Nesting::Group);
        if let Some(cause) =
            group.iter().find_map(|element| element.undecided.as_ref()).filter(|_| !is_single)
        {
            return Value::unknown(nested.ty()).with_origin(cause.origin());
        }
        self.check_count(nested, group, opening);
        match nested.ty() {
            _ if is_single => group[0].value.clone(),
            ty if nested.nesting == Nesting::Map => {
                let keyed = group.iter().map(|element| (element.child.key.clone(), element.value.clone()));
                Value::mapping(ty, keyed.collect())
            }
            ty @ (Type::List(_) | Type::Set(_)) => Value::sequence(ty, values(group)),
            _ => Value::tuple(values(group)),
        }
    }

    fn check_count(&mut self, nested: &NestedBlock, group: &[Element], opening: Span) {
        let (name, count) = (&nested.name, group.len());
        let is_single = matches!(nested.nesting, Nesting::Single | Nesting::Group);
        let (least, most) =
            (nested.min_items as usize, if is_single { 1 } else { nested.max_items as usize });
        let (summary, span) = match group.get(most).filter(|_| most > 0) {
            Some(extra) if is_single => (format!("Duplicate {name} block"), extra.child.header),
            Some(extra) => (format!("Too many {name} blocks"), extra.child.form.opening),
            None if count >= least => return,
            None if is_single => (format!("Missing {name} block"), opening),
            None => (format!("Insufficient {name} blocks"), opening),
        };
        let bound = if count < least { format!("at least {least}") } else { format!("at most {most}") };
        let detail = format!("The number of `{name}` blocks here must be {bound}, but is {count}.");
        self.diagnostics.push(Diagnostic::error(summary, detail).at(span));
    }
}

fn values(group: &[Element]) -> Vec<Value> {
    group.iter().map(|element| element.value.clone()).collect()
}

/// A block made from a sensitive collection is sensitive, and so is each of its arguments.
fn marked_arguments(form: &Form, block: Value, marks: Marks) -> Value {
    let mark =
        |block: Value, argument: &Argument| block.marked_at(&[Step::Attribute(argument.name.clone())], marks);
    form.arguments.iter().fold(block, mark).marked(marks)
}
