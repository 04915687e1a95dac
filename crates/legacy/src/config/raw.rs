//! A value as written, with its strings parsed but nothing evaluated.

use std::collections::BTreeMap;
use std::rc::Rc;

use ecow::{EcoString, eco_format};
use planscope_scenario::Terraform;
use planscope_syntax::{Sources, Span};
use planscope_value::{Data, Value};

use crate::hcl::{self, Item, Key, Node};
use crate::hil::{Context, Reference, Template, check_size};
use crate::problem::Problem;

#[derive(Clone, Debug)]
pub struct Raw {
    pub span: Span,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Literal(Value),
    Template(Rc<Template>),
    List(Vec<Raw>),
    /// Maps, each from one `k { }` or `k = { }`. Only a schema can tell whether they are blocks or one map.
    Blocks(Vec<Raw>),
    Map(Entries),
}

pub type Entries = BTreeMap<EcoString, Entry>;

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Box<Raw>,
    pub value: Raw,
}

/// What `k { }` stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Braces {
    /// A list of maps, as a provider gets it.
    Blocks,
    /// One map, as variables, locals and outputs hold it.
    Map,
    /// The same where nothing is interpolated, so that lists may hold lists.
    Constant,
}

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub sources: &'a Sources,
    /// `None` where `${` is plain text, as in a variables file.
    pub terraform: Option<Terraform>,
}

impl Reader<'_> {
    /// A repeated key replaces a single value, and adds to a list or to blocks.
    pub fn map<'i>(self, items: impl IntoIterator<Item = &'i Item>, span: Span) -> Result<Raw, Problem> {
        let mut entries = Entries::new();
        for Item { keys, value } in items {
            let mut value = self.value(value)?;
            for key in keys[1..].iter().rev() {
                let span = key.span.to(value.span);
                let map = Kind::Map([(key.text.clone(), self.entry(key, value)?)].into());
                value = Raw { span, kind: Kind::Blocks(vec![Raw { span, kind: map }]) };
            }
            if let Kind::Blocks(maps) = &mut value.kind {
                maps[0].span = keys[0].span.to(value.span);
            }
            match (entries.get_mut(&keys[0].text).map(|earlier| &mut earlier.value.kind), value.kind) {
                (Some(Kind::Blocks(all) | Kind::List(all)), Kind::Blocks(more) | Kind::List(more)) => {
                    all.extend(more);
                }
                (_, kind) => {
                    drop(entries.insert(keys[0].text.clone(), self.entry(&keys[0], Raw { kind, ..value })?));
                }
            }
        }
        Ok(Raw { span, kind: Kind::Map(entries) })
    }

    pub fn value(self, node: &Node) -> Result<Raw, Problem> {
        let kind = match &node.kind {
            hcl::Kind::Literal(value) => Kind::Literal(value.clone()),
            hcl::Kind::Text(text) => self.text(text, node.span)?,
            hcl::Kind::Object(items) => Kind::Blocks(vec![self.map(items, node.span)?]),
            hcl::Kind::List(nodes) => {
                let element = |node: &Node| match &node.kind {
                    hcl::Kind::Object(items) => self.map(items, node.span),
                    _ => self.value(node),
                };
                Kind::List(nodes.iter().map(element).collect::<Result<_, _>>()?)
            }
        };
        Ok(Raw { span: node.span, kind })
    }

    fn entry(self, key: &Key, value: Raw) -> Result<Entry, Problem> {
        Ok(Entry { key: Box::new(Raw { span: key.span, kind: self.text(&key.text, key.span)? }), value })
    }

    fn text(self, text: &EcoString, span: Span) -> Result<Kind, Problem> {
        let Some(terraform) = self.terraform.filter(|_| text.contains('$')) else {
            return Ok(Kind::Literal(Value::string(text.clone())));
        };
        let template = Template::parse(text, span, self.sources.snippet(span), terraform)?;
        Ok(match template.constant() {
            Some(value) => Kind::Literal(value.clone()),
            None => Kind::Template(Rc::new(template)),
        })
    }
}

impl Raw {
    pub fn entries(&self) -> &Entries {
        match &self.kind {
            Kind::Map(entries) => entries,
            _ => const { &Entries::new() },
        }
    }

    pub fn templates(&self) -> Vec<&Template> {
        match &self.kind {
            Kind::Literal(_) => vec![],
            Kind::Template(template) => vec![template],
            Kind::List(all) | Kind::Blocks(all) => all.iter().flat_map(Self::templates).collect(),
            Kind::Map(entries) => entries
                .values()
                .flat_map(|entry| [&*entry.key, &entry.value])
                .flat_map(Self::templates)
                .collect(),
        }
    }

    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.templates().into_iter().flat_map(|template| &template.references)
    }

    /// Where a key such as `origin.0.origin_id` is written, or else the nearest thing around it.
    pub fn locate(&self, key: &str) -> Span {
        let (step, rest) = key.split_once('.').unwrap_or((key, ""));
        match &self.kind {
            Kind::Map(entries) => match entries.get(step) {
                Some(entry) if rest.is_empty() => entry.key.span.to(entry.value.span),
                Some(entry) => entry.value.locate(rest),
                None => self.span,
            },
            Kind::List(all) | Kind::Blocks(all) => step
                .parse()
                .ok()
                .and_then(|at: usize| all.get(at))
                .map_or(self.span, |each| each.locate(rest)),
            _ => self.span,
        }
    }

    /// Lists are tuples and maps are objects. Numbers and booleans stay as they are written.
    pub fn evaluate(&self, braces: Braces, context: Context) -> Result<Value, Problem> {
        let value = self.value(braces, &|template| template.evaluate(context))?;
        check_size([&value]).map_err(|why| Problem::new(why, self.span))?;
        Ok(value)
    }

    /// With each interpolation left as text.
    pub fn as_written(&self) -> Value {
        self.value(Braces::Constant, &|template| Ok(Value::string(template.text.clone())))
            .unwrap_or(Value::NULL)
    }

    fn value(
        &self,
        braces: Braces,
        text: &dyn Fn(&Template) -> Result<Value, Problem>,
    ) -> Result<Value, Problem> {
        let each = |all: &[Self]| {
            let values = all.iter().map(|raw| raw.value(braces, text)).collect::<Result<Vec<_>, _>>()?;
            check_size(&values).map(|()| values).map_err(|why| Problem::new(why, self.span))
        };
        Ok(match &self.kind {
            Kind::Literal(value) => value.clone(),
            Kind::Template(template) => text(template)?,
            Kind::Blocks(maps) if braces != Braces::Blocks => merged(&each(maps)?),
            Kind::Blocks(maps) => Value::tuple(each(maps)?),
            Kind::List(all) if braces == Braces::Constant => Value::tuple(each(all)?),
            // A list inside a list is spliced into it.
            Kind::List(all) => Value::tuple(each(all)?.into_iter().flat_map(|item| match item.as_items() {
                Some(inner) => inner.iter().map(|each| each.clone().marked(item.marks())).collect(),
                None => vec![item],
            })),
            Kind::Map(entries) => {
                let mut pairs = vec![];
                for Entry { key, value } in entries.values() {
                    // The SDK takes a map's keys from its source, and then finds no value for an interpolated one.
                    if let (Kind::Template(template), Braces::Blocks) = (&key.kind, braces) {
                        pairs.push((template.text.clone(), "".into()));
                        continue;
                    }
                    let key = key.value(braces, text)?;
                    let Some(name) = key.as_string() else { return Ok(key) };
                    pairs.push((name.clone(), value.value(braces, text)?.marked(key.marks())));
                }
                Value::object(pairs)
            }
        })
    }
}

/// One map of all their entries, or the first of them that is no map.
pub fn merged(maps: &[Value]) -> Value {
    let entries = |map: &Value| {
        map.entries()
            .iter()
            .map(|(key, value)| (key.clone(), value.clone().marked(map.marks())))
            .collect::<Vec<_>>()
    };
    let odd = maps.iter().find(|map| map.as_entries().is_none());
    odd.cloned().unwrap_or_else(|| Value::object(maps.iter().flat_map(entries)))
}

/// As a variable holds it: every primitive is a string, and `true` is `"1"`.
pub fn as_text(value: &Value) -> Value {
    match value.data() {
        Data::Bool(flag) => Value::from(if *flag { "1" } else { "0" }).marked(value.marks()),
        Data::Number(number) => Value::string(eco_format!("{number}")).marked(value.marks()),
        _ => value.map_children(&mut |_, child| as_text(child)),
    }
}
