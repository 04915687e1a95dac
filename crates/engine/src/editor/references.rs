//! Completion of references and function names.

use std::collections::BTreeSet;
use std::rc::Rc;

use planscope_eval::function_help;
use planscope_provider::schema::Block;
use planscope_scenario::report::{Completion, CompletionKind};
use planscope_syntax::lexer::Token;
use planscope_value::{Type, Value};

use super::complete::{completion, with_snippet};
use super::expression::{Part, bound_names};
use super::outline::Item;
use super::schemas::{inner_block, type_name};
use super::{Answer, Declaration, Site, declarations};

const RESOURCE_KINDS: [&str; 3] = ["resource", "data", "ephemeral"];

impl Site<'_> {
    /// What a reference can start with, whole addresses included. `tokens` lead up to the cursor.
    pub(super) fn roots(&self, tokens: &[Token]) -> Vec<Completion> {
        let bound =
            bound_names(self.file(), tokens).into_iter().map(|name| reference(name, "bound by `for`"));
        bound.chain(self.addresses().iter().map(|(address, detail)| reference(address, detail))).collect()
    }

    /// What may follow a reference and a dot.
    pub(super) fn members(&self, parts: &[Part]) -> Answer<Vec<Completion>> {
        let prefix = written(parts) + ".";
        let addresses = self.addresses();
        let mut seen = BTreeSet::new();
        let next = addresses.iter().filter_map(|(address, detail)| {
            let rest = address.strip_prefix(&prefix)?;
            let name = rest.split('.').next().filter(|name| seen.insert(*name))?;
            Some(reference(name, if name == rest { detail } else { "" }))
        });
        let next: Vec<_> = next.collect();
        if !next.is_empty() {
            return Ok(next);
        }
        if let Some(block) = self.referenced_block(parts)? {
            return Ok(block.members().map(|member| reference(member.name(), &type_name(member))).collect());
        }
        if let [Part::Name("module"), Part::Name(name)]
        | [Part::Name("module"), Part::Name(name), Part::Index(_)] = parts
        {
            let files = self
                .declared("module")
                .find(|call| call.item.label(0) == *name)
                .map(|call| self.called_files(call));
            let outputs = declarations(files.as_deref().unwrap_or_default(), "output");
            let outputs: Vec<_> = outputs.map(|output| reference(output.item.label(0), "output")).collect();
            if !outputs.is_empty() {
                return Ok(outputs);
            }
        }
        Ok(self.referenced_value(parts).map(|value| keys(&value)).unwrap_or_default())
    }

    /// The schema of the object that a reference into a resource stands for.
    pub(super) fn referenced_block(&self, parts: &[Part]) -> Answer<Option<Rc<Block>>> {
        let names: Vec<_> = parts
            .iter()
            .filter_map(|part| if let Part::Name(name) = part { Some(*name) } else { None })
            .collect();
        let top = self.enclosing().next().map(|block| block.item);
        let (kind, type_name, rest) = match (&names[..], top) {
            (["self", rest @ ..], Some(top)) => (top.name, top.label(0), rest),
            ([kind @ ("data" | "ephemeral"), type_name, _, rest @ ..], _) => (*kind, *type_name, rest),
            ([type_name, _, rest @ ..], _) if type_name.contains('_') => ("resource", *type_name, rest),
            _ => return Ok(None),
        };
        Ok(self.schema(kind, type_name)?.and_then(|schema| inner_block(&schema.block, rest.iter().copied())))
    }

    /// The `for_each` that gives `each`, or the iterator of a `dynamic` block, its values.
    pub(super) fn iterated(&self, name: &str) -> Option<&str> {
        let iterates = |block: &Declaration| iterator_name(*block) == Some(name);
        self.enclosing().rev().find(iterates)?.argument("for_each")
    }

    /// What a reference holds in the last run. One element stands for all.
    fn referenced_value(&self, parts: &[Part]) -> Option<Value> {
        let first_element =
            |value: &Value| value.values().next().map(|element| element.clone().marked(value.marks()));
        let (start, rest) = match parts {
            [Part::Name(name), Part::Name("value"), rest @ ..]
                if let Some(collection) = self.iterated(name) =>
            {
                (first_element(&self.sample(collection)?)?, rest)
            }
            _ => {
                let (start, rest) =
                    parts.split_at(parts.iter().take_while(|part| matches!(part, Part::Name(_))).count());
                (self.sample(&written(start))?, rest)
            }
        };
        rest.iter().try_fold(start, |value, part| match part {
            Part::Name(name) => Some(value.attribute(name).marked(value.marks())),
            Part::Index(key) => match value.get(key.trim_matches('"')) {
                Some(element) => Some(element.clone().marked(value.marks())),
                None => first_element(&value),
            },
        })
    }

    /// All that can be referred to here, nearest first, each with a few words about it.
    fn addresses(&self) -> Vec<(String, String)> {
        let mut all = vec![];
        let mut add = |address: String, detail: &str| all.push((address, detail.to_owned()));
        for block in self.enclosing().rev() {
            if let Some(name) = iterator_name(block) {
                add(format!("{name}.key"), "");
                add(format!("{name}.value"), "");
            }
            if block.item.parent.is_none() && block.argument("count").is_some() {
                add("count.index".to_owned(), "number");
            }
            if matches!(block.item.name, "provisioner" | "connection" | "postcondition") {
                add("self".to_owned(), "this resource");
            }
        }
        for variable in self.declared("variable") {
            add(format!("var.{}", variable.item.label(0)), variable_type(variable));
        }
        for (_, local) in self.declared("locals").flat_map(|locals| locals.file.children(Some(locals.index)))
        {
            add(format!("local.{}", local.name), "");
        }
        let own = self.enclosing().next().map(|block| block.item);
        for kind in RESOURCE_KINDS.into_iter().chain(["module"]) {
            for declared in self
                .declared(kind)
                .filter(|declared| !own.is_some_and(|own| std::ptr::eq(own, declared.item)))
            {
                add(address(declared.item), kind);
            }
        }
        for name in ["path.module", "path.root", "path.cwd", "terraform.workspace"] {
            add(name.to_owned(), "string");
        }
        all
    }
}

pub fn functions() -> Vec<Completion> {
    let offer = |function: planscope_eval::FunctionHelp| {
        let parameters = function.signature.strip_prefix(&function.name).unwrap_or_default();
        with_snippet(
            completion(&function.name, CompletionKind::Function, parameters),
            format!("{}(${{}})", function.name),
        )
    };
    function_help().into_iter().map(offer).collect()
}

/// How a top-level block is referred to.
pub fn address(block: &Item) -> String {
    let labels = block.labels.iter().map(|label| label.text);
    let prefix = match block.name {
        "resource" => None,
        "variable" => Some("var"),
        kind => Some(kind),
    };
    prefix.into_iter().chain(labels).collect::<Vec<_>>().join(".")
}

/// The start of the type constraint, up to any list of fields.
pub fn variable_type(variable: Declaration<'_>) -> &str {
    let constraint = variable.argument("type").unwrap_or("any");
    if constraint.contains(['{', '\n']) {
        constraint.split('(').next().unwrap_or_default()
    } else {
        constraint
    }
}

pub fn written(parts: &[Part]) -> String {
    let steps = parts.iter().map(|part| match part {
        Part::Name(name) => format!(".{name}"),
        Part::Index(key) => format!("[{key}]"),
    });
    steps.collect::<String>().trim_start_matches('.').to_owned()
}

fn iterator_name(block: Declaration<'_>) -> Option<&str> {
    match block.item.name {
        "dynamic" => Some(block.argument("iterator").unwrap_or(block.item.label(0))),
        _ => (block.item.parent.is_none() && block.argument("for_each").is_some()).then_some("each"),
    }
}

fn keys(value: &Value) -> Vec<Completion> {
    let named = |name: &str, ty: &Type| reference(name, &ty.friendly_name());
    match value.ty() {
        _ if value.is_sensitive() => vec![],
        Type::Object(fields) => fields.iter().map(|(name, ty)| named(name, ty)).collect(),
        _ => {
            let entries = value.entries().iter().filter(|(key, _)| planscope_syntax::is_identifier(key));
            entries.map(|(key, value)| named(key, &value.ty())).collect()
        }
    }
}

fn reference(name: &str, detail: &str) -> Completion {
    completion(name, CompletionKind::Reference, detail)
}
