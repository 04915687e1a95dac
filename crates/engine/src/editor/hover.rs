//! What the word under the pointer is, and its value in the last run.

use planscope_core::Step;
use planscope_eval::function_help;
use planscope_explain::{Viewer, concealed};
use planscope_provider::schema::{Member, Plugin, Probing};
use planscope_render::format_value;
use planscope_scenario::report::{Fact, Hover, StepKind};
use planscope_syntax::lexer::{Kind, Pair, Token};
use planscope_value::Value;

use super::expression::{Part, function_start, trailing_reference};
use super::outline::{Form, Item};
use super::references::{address, written};
use super::schemas::{allowed_values, is_required, is_writable, type_name};
use super::values::Instance;
use super::{Answer, Declaration, Site, declarations};

const MOST_INSTANCES: usize = 3;
const MOST_LINES: usize = 24;
const MOST_BYTES: usize = 2000;

impl Site<'_> {
    pub(super) fn hover(&self) -> Answer<Option<Hover>> {
        let Some(item) = self.item.map(|index| &self.file().items[index]) else { return Ok(None) };
        let tokens = self.file().tokens_in(item.span.start..self.offset + 1);
        let is_word =
            |token: &Token| matches!(token.kind, Kind::Name | Kind::Text) && token.end >= self.offset;
        let Some(last) = tokens.iter().rposition(is_word) else { return Ok(None) };
        let word = tokens[last];
        let (from, hover) = if last == 0 {
            (word.start, self.of_name(item)?)
        } else if item.form != Form::Argument {
            (word.start, self.of_label(item, word.start)?)
        } else if self
            .file()
            .tokens_in(word.end..word.end + 1)
            .first()
            .is_some_and(|next| next.kind == Kind::Open(Pair::Parenthesis))
        {
            let from = function_start(&tokens[..=last]).unwrap_or(word.start);
            (from, of_function(&self.cursor.text[from..word.end]))
        } else {
            let Some((from, parts)) = trailing_reference(self.file(), &tokens[1..=last]) else {
                return Ok(None);
            };
            (from, Some(self.of_reference(&parts)?))
        };
        let is_useful = |hover: &Hover| hover.description.is_some() || !hover.facts.is_empty();
        Ok(hover.filter(is_useful).map(|hover| Hover { from, to: word.end, ..hover }))
    }

    /// The name of an argument or of a nested block.
    fn of_name(&self, item: &Item) -> Answer<Option<Hover>> {
        let Some(top) = self.enclosing().next() else {
            return self
                .is_variables_file()
                .then(|| self.of_reference(&[Part::Name("var"), Part::Name(item.name)]))
                .transpose();
        };
        if top.item.name == "locals" {
            return self.of_reference(&[Part::Name("local"), Part::Name(item.name)]).map(Some);
        }
        let name = if item.name == "dynamic" { item.label(0) } else { item.name };
        let names = self.nested_names().unwrap_or_default();
        let title = [top.item.label(0)].into_iter().chain(names).chain([name]).collect::<Vec<_>>().join(".");
        let mut hover = Hover { title, ..Hover::default() };
        if let Some(member) = self.body_schema()?.as_ref().and_then(|schema| schema.member(name)) {
            hover.facts = member_facts(member);
            if item.form == Form::Argument {
                hover.facts.extend(self.value_facts(&|step| self.argument_values(step, name)));
            }
        } else if item.form == Form::Argument {
            let called = self.called_files(top);
            let variable = declarations(&called, "variable").find(|variable| variable.item.label(0) == name);
            variable.inspect(|variable| describe_variable(&mut hover, *variable));
            // A default is written before the variable makes it sensitive.
            if top.item.name != "variable" && !variable.into_iter().chain([top]).any(is_sensitive) {
                let expression = &self.cursor.text[item.inside..item.span.end];
                hover.facts.extend(self.value_facts(&|step| self.evaluate(step, expression)));
            }
        }
        Ok(Some(hover))
    }

    fn of_label(&self, item: &Item, start: usize) -> Answer<Option<Hover>> {
        if item.name == "dynamic" {
            return self.of_name(item);
        }
        let is_first = item.labels.first().is_some_and(|label| label.span.start == start);
        let Some(schema) = self.schema(item.name, item.label(0))?.filter(|_| is_first) else {
            let address = address(item);
            return self.of_reference(&address.split('.').map(Part::Name).collect::<Vec<_>>()).map(Some);
        };
        let provider = self.provider(item.label(0))?;
        let pack = provider.as_ref().and_then(|provider| provider.pack());
        let mut facts = vec![];
        facts.extend(
            pack.and_then(|pack| Some(fact("Provider", format!("{} {}", pack.provider(), pack.version()?)))),
        );
        facts.push(fact(
            "Written with",
            if schema.plugin == Plugin::Sdk { "the plugin SDK" } else { "the plugin framework" },
        ));
        let required: Vec<_> = schema
            .block
            .members()
            .filter(|member| is_required(*member))
            .map(|member| member.name().as_str())
            .collect();
        facts.extend((!required.is_empty()).then(|| fact("Requires", required.join(", "))));
        let description = match schema.probing {
            Probing::SchemaOnly if pack.is_some() => {
                Some("Only its schema is known, not its defaults or what forces replacement.")
            }
            Probing::Partial => Some(
                "For some of its arguments, the default and whether they force replacement are not known.",
            ),
            _ => None,
        };
        Ok(Some(Hover {
            title: schema.name.to_string(),
            description: description.map(str::to_owned),
            facts,
            ..Hover::default()
        }))
    }

    fn of_reference(&self, parts: &[Part]) -> Answer<Hover> {
        let mut hover = Hover { title: written(parts), ..Hover::default() };
        let mut expression = hover.title.clone();
        match parts {
            [Part::Name("var"), Part::Name(name)] => {
                let variable = self.declared("variable").find(|variable| variable.item.label(0) == *name);
                variable.inspect(|variable| describe_variable(&mut hover, *variable));
            }
            [Part::Name(iterator), Part::Name(side @ ("key" | "value")), rest @ ..]
                if let Some(collection) = self.iterated(iterator) =>
            {
                let element = written(&[&[Part::Name(side)], rest].concat());
                expression = format!("[for key, value in ({collection}) : {element}]");
                hover.description =
                    Some("One for each element of `for_each`, listed here in order.".to_owned());
            }
            [base @ .., Part::Name(name)] => {
                let block = self.referenced_block(base)?;
                hover
                    .facts
                    .extend(block.iter().filter_map(|block| block.member(name)).flat_map(member_facts));
            }
            _ => {}
        }
        let holder = written(&parts[..parts.len().min(2)]);
        hover.facts.extend(self.value_facts(&|step| {
            let holders = Value::tuple(self.evaluate(step, &holder).into_iter().map(|(_, holder)| holder));
            let instances = self.evaluate(step, &expression).into_iter();
            instances
                .map(|(instance, value)| (instance, concealed(self.workspace.run, &value, &holders)))
                .collect()
        }));
        // An attribute that is unknown of itself waits for nothing else.
        hover.facts.retain(|fact| fact.text != hover.title);
        Ok(hover)
    }

    /// The values in the plan, and after the apply if that makes a difference.
    fn value_facts(&self, values: &dyn Fn(&Step) -> Vec<Instance>) -> Vec<Fact> {
        let [planned, applied] =
            [StepKind::Plan, StepKind::Apply].map(|kind| self.step(kind).map(|step| (step, values(step))));
        let Some((plan, planned)) = planned else { return vec![] };
        let mut facts = self.instance_facts("In the plan", plan, &planned);
        let origin = planned.iter().find_map(|(_, value)| value.as_unknown()?.origin.clone());
        facts.extend(origin.map(|origin| fact("Waits for", origin.root().to_string())));
        if let Some((apply, mut applied)) = applied.filter(|(_, applied)| *applied != planned) {
            applied.retain(|(_, value)| value.is_known());
            facts.extend(self.instance_facts("After apply", apply, &applied));
        }
        facts
    }

    fn instance_facts(&self, label: &str, step: &Step, instances: &[Instance]) -> Vec<Fact> {
        let viewer = Viewer { run: self.workspace.run, step };
        let are_alike = instances.iter().all(|(_, value)| *value == instances[0].1);
        let shown =
            instances.iter().take(if are_alike { 1 } else { MOST_INSTANCES }).map(|(instance, value)| Fact {
                label: if are_alike || instance.is_empty() {
                    label.to_owned()
                } else {
                    format!("{label}, {instance}")
                },
                text: clipped(&concealed(viewer.run, value, &Value::NULL)),
                invented: viewer.is_invented(value),
            });
        let hidden = instances.len().checked_sub(MOST_INSTANCES).filter(|hidden| *hidden > 0 && !are_alike);
        shown.chain(hidden.map(|hidden| fact(label, format!("… and {hidden} more")))).collect()
    }
}

fn of_function(name: &str) -> Option<Hover> {
    let function = function_help().into_iter().find(|function| function.name == name)?;
    Some(Hover { title: function.signature, description: Some(function.help.to_owned()), ..Hover::default() })
}

fn is_sensitive(block: Declaration) -> bool {
    ["sensitive", "ephemeral"]
        .into_iter()
        .any(|flag| block.argument(flag).is_some_and(|value| value != "false"))
}

fn describe_variable(hover: &mut Hover, variable: Declaration) {
    hover.description = variable.text("description").map(str::to_owned);
    hover.facts.push(fact("Type", variable.argument("type").unwrap_or("any")));
    let default = variable.argument("default").filter(|_| !is_sensitive(variable));
    hover.facts.extend(default.map(|default| fact("Default", default)));
}

fn member_facts(member: Member) -> Vec<Fact> {
    let (facts, allowed) = (member.facts(), allowed_values(member));
    let (is_computed, is_argument, is_deprecated) = match member {
        Member::Attribute(attribute) => (attribute.computed, is_writable(member), attribute.deprecated),
        Member::Block(block) => (block.computed, true, block.block.deprecated),
    };
    let usage = match (is_argument, is_computed) {
        _ if is_required(member) => "required",
        (false, _) => "read-only",
        (true, true) => "optional, else set by the provider",
        (true, false) => "optional",
    };
    let replaces = match (facts.force_new, facts.probed.update) {
        (true, _) => "yes",
        _ if facts.sometimes_forces_new() => "for some changes",
        (false, true) => "no",
        (false, false) => "not known",
    };
    let rows = [
        Some(fact(
            "Type",
            format!("{}, {usage}{}", type_name(member), if is_deprecated { ", deprecated" } else { "" }),
        )),
        facts.default.as_ref().map(|default| fact("Default", clipped(default))),
        (!allowed.is_empty()).then(|| fact("One of", clip(&allowed.join(", ")))),
        is_argument.then(|| fact("Forces replacement", replaces)),
    ];
    rows.into_iter().flatten().collect()
}

fn fact(label: &str, text: impl Into<String>) -> Fact {
    Fact { label: label.to_owned(), text: text.into(), invented: false }
}

fn clipped(value: &Value) -> String {
    if value.is_null() && !value.is_sensitive() { "null".to_owned() } else { clip(&format_value(value)) }
}

fn clip(text: &str) -> String {
    let lines_end = text.match_indices('\n').nth(MOST_LINES - 1).map_or(text.len(), |(end, _)| end + 1);
    let end = text.floor_char_boundary(lines_end.min(MOST_BYTES));
    format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" })
}
