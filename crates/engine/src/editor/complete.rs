//! Completion of block types, labels, argument names and their values.

use std::collections::BTreeSet;

use planscope_core::config::language_names;
use planscope_provider::pack::catalogue::CATALOGUE;
use planscope_provider::schema::{Member, SchemaKind};
use planscope_scenario::report::{Completion, CompletionKind};
use planscope_syntax::lexer::{Kind, Pair};
use planscope_value::Type;

use super::expression::{function_start, open_pairs, trailing_reference};
use super::outline::{Form, Item, Outline};
use super::schemas::{allowed_values, is_block, is_required, is_writable, schema_kind, type_name};
use super::{Answer, Site, declarations};

const TYPES: [&str; 10] = [
    "string",
    "number",
    "bool",
    "any",
    "list(${})",
    "set(${})",
    "map(${})",
    "object({ ${} })",
    "tuple([${}])",
    "optional(${})",
];

/// Where the text to replace starts, and what may replace it.
pub type Offer = (usize, Vec<Completion>);

impl Site<'_> {
    pub(super) fn completions(&self) -> Answer<Offer> {
        if self.file().is_comment(self.offset) {
            return Ok((self.offset, vec![]));
        }
        let Some(item) = self.item.map(|index| &self.file().items[index]) else {
            return Ok((self.offset, self.names()?));
        };
        if self.offset <= item.span.start + item.name.len() {
            let mut names = self.names()?;
            if item.form != Form::Unfinished || !item.labels.is_empty() {
                for name in &mut names {
                    name.snippet = None;
                }
            }
            return Ok((item.span.start, names));
        }
        match item.labels.first() {
            _ if item.form == Form::Argument && self.offset >= item.inside => self.values(item),
            Some(label) if (label.span.start..=label.span.end).contains(&self.offset) => {
                Ok((label.span.start, self.first_labels(item)?))
            }
            _ => Ok((self.offset, vec![])),
        }
    }

    /// The arguments and blocks that may still be written in the body around the cursor.
    fn names(&self) -> Answer<Vec<Completion>> {
        let path: Vec<_> = self.enclosing().map(|block| block.item.name).collect();
        if self.is_variables_file() {
            return Ok(self.unwritten(variables(&self.files), &[]));
        }
        let (mut names, mut single) = (vec![], vec![]);
        if let Some(schema) = self.body_schema()? {
            let mut members: Vec<_> = schema.members().filter(|member| is_writable(*member)).collect();
            members.sort_by_key(|member| (!is_required(*member), member.name()));
            let single_blocks = schema.blocks.iter().filter(|block| block.max_items == 1);
            single.extend(single_blocks.map(|block| block.name.clone()));
            names.extend(members.iter().map(|member| of_member(*member)));
            if members.iter().any(|member| is_block(*member)) {
                let snippet = "dynamic \"${}\" {\n\tfor_each = ${}\n\n\tcontent {\n\t\t${}\n\t}\n}";
                names.push(with_snippet(
                    completion("dynamic", CompletionKind::Keyword, ""),
                    snippet.to_owned(),
                ));
            }
        }
        let language = match (path.last(), self.enclosing().next()) {
            (Some(&"dynamic"), _) => {
                vec![("for_each", None), ("content", Some(&[][..])), ("iterator", None), ("labels", None)]
            }
            (Some(&"module"), Some(call)) => {
                names.extend(variables(&self.called_files(call)));
                language_names(&path)
            }
            _ => language_names(&path),
        };
        names.extend(language.into_iter().map(|(name, labels)| match labels {
            Some(labels) => block(name, labels.len(), ""),
            None => argument(name, ""),
        }));
        Ok(self.unwritten(names, &single))
    }

    /// Drops the arguments that the body already has, and the blocks that it may have only once.
    fn unwritten(
        &self,
        mut names: Vec<Completion>,
        single: &[planscope_value::EcoString],
    ) -> Vec<Completion> {
        let others =
            self.file().children(self.blocks.last().copied()).filter(|(index, _)| Some(*index) != self.item);
        let is_final =
            |item: &Item| item.form == Form::Argument || single.iter().any(|name| name == item.name);
        let written: BTreeSet<_> =
            others.filter(|(_, item)| is_final(item)).map(|(_, item)| item.name).collect();
        names.retain(|name| !written.contains(name.label.as_str()));
        names
    }

    fn first_labels(&self, item: &Item) -> Answer<Vec<Completion>> {
        let providers = CATALOGUE.iter().map(|listing| listing.provider);
        let providers: BTreeSet<_> =
            providers.chain(self.workspace.scenario.schemas.keys().map(String::as_str)).collect();
        let kind = match schema_kind(item.name) {
            _ if item.name == "dynamic" => {
                let schema = self.body_schema()?;
                let blocks =
                    schema.iter().flat_map(|schema| schema.members()).filter(|member| is_block(*member));
                return Ok(blocks
                    .map(|block| completion(block.name(), CompletionKind::Block, &type_name(block)))
                    .collect());
            }
            Some(SchemaKind::Provider) => {
                return Ok(providers
                    .into_iter()
                    .map(|name| completion(name, CompletionKind::Type, "provider"))
                    .collect());
            }
            Some(kind) => kind,
            None => return Ok(vec![]),
        };
        // A provider's pack is fetched only once its whole name has been typed.
        let prefix = item.label(0).split('_').next().unwrap_or_default();
        let mut types = vec![];
        for name in providers.into_iter().chain(["terraform"]) {
            match self.provider(name) {
                Ok(provider) => {
                    let names = provider.iter().flat_map(|provider| provider.names(kind));
                    types.extend(names.map(|name| completion(&name, CompletionKind::Type, "")));
                }
                Err(pack) if name == prefix => return Err(pack),
                Err(_) => types.push(completion(&format!("{name}_"), CompletionKind::Type, "provider")),
            }
        }
        Ok(types)
    }

    fn values(&self, item: &Item) -> Answer<Offer> {
        let tokens = self.file().tokens_in(item.inside..self.offset);
        let open = open_pairs(tokens);
        let schema = self.body_schema()?;
        let member = schema.as_ref().and_then(|schema| schema.member(item.name));
        // Inside a call or an object, the value is no longer the argument's own.
        let is_direct = open.iter().all(|pair| matches!(pair, Pair::Bracket | Pair::Quote));
        let allowed = member.filter(|_| is_direct).map(allowed_values).unwrap_or_default();
        let value = |text: &str| completion(text, CompletionKind::Value, "");

        if let (Some(Pair::Quote | Pair::Heredoc), Some(last)) = (open.last(), tokens.last()) {
            let start = if last.kind == Kind::Text { last.start } else { last.end };
            return Ok((start, allowed.iter().map(|text| value(text.trim_matches('"'))).collect()));
        }
        let (start, before) = match tokens.split_last() {
            Some((last, before)) if last.kind == Kind::Name && last.end >= self.offset => {
                (last.start, before)
            }
            Some((last, _))
                if last.end >= self.offset && matches!(last.kind, Kind::Number | Kind::Close(_)) =>
            {
                return Ok((self.offset, vec![]));
            }
            _ => (self.offset, tokens),
        };
        match before.split_last() {
            Some((dot, base)) if dot.kind == Kind::Dot => {
                let reference = trailing_reference(self.file(), base);
                Ok((start, reference.map_or(Ok(vec![]), |(_, parts)| self.members(&parts))?))
            }
            Some((colons, _)) if colons.kind == Kind::DoubleColon => {
                Ok((function_start(tokens).unwrap_or(start), super::references::functions()))
            }
            _ if item.name == "type" && self.enclosing().map(|block| block.item.name).eq(["variable"]) => {
                let named = |snippet: &str| {
                    with_snippet(
                        completion(snippet.split('(').next().unwrap_or(snippet), CompletionKind::Type, ""),
                        snippet.to_owned(),
                    )
                };
                Ok((start, TYPES.map(named).into()))
            }
            _ => {
                let mut offered: Vec<_> = allowed.iter().map(|text| value(text)).collect();
                let keywords = ["true", "false", "null"].map(value);
                let is_flag = is_direct && member.is_some_and(|member| member.ty() == Type::Bool);
                offered.extend(keywords.iter().filter(|_| is_flag).cloned());
                if !self.is_variables_file() {
                    offered.extend(self.roots(tokens));
                    offered.extend(super::references::functions());
                }
                offered.extend(keywords.into_iter().filter(|_| !is_flag));
                Ok((start, offered))
            }
        }
    }
}

pub fn completion(label: &str, kind: CompletionKind, detail: &str) -> Completion {
    Completion { label: label.to_owned(), kind, detail: detail.to_owned(), snippet: None }
}

pub fn with_snippet(completion: Completion, snippet: String) -> Completion {
    Completion { snippet: Some(snippet), ..completion }
}

fn argument(name: &str, detail: &str) -> Completion {
    with_snippet(completion(name, CompletionKind::Argument, detail), format!("{name} = ${{}}"))
}

fn block(name: &str, labels: usize, detail: &str) -> Completion {
    let snippet = format!("{name}{} {{\n\t${{}}\n}}", " \"${}\"".repeat(labels));
    with_snippet(completion(name, CompletionKind::Block, detail), snippet)
}

fn of_member(member: Member) -> Completion {
    let detail = format!("{}{}", type_name(member), if is_required(member) { ", required" } else { "" });
    if is_block(member) { block(member.name(), 0, &detail) } else { argument(member.name(), &detail) }
}

/// A module's variables as arguments, the required ones first.
fn variables(files: &[Outline]) -> Vec<Completion> {
    let mut variables: Vec<_> = declarations(files, "variable").collect();
    variables.sort_by_key(|variable| variable.argument("default").is_some());
    let offer = |variable: super::Declaration| {
        let need = if variable.argument("default").is_none() { ", required" } else { "" };
        argument(variable.item.label(0), &format!("{}{need}", super::references::variable_type(variable)))
    };
    variables.into_iter().map(offer).collect()
}
