//! Overlays: what probing cannot learn about a provider, written in HCL. A section is parsed when a run
//! first uses one of its types.

mod edit;
mod formula;
mod rules;
#[cfg(test)]
mod tests;
mod tweak;

use std::cell::OnceCell;

use ecow::EcoString;
use planscope_scenario::{Tweak, Version};
use planscope_syntax::{Content, Diagnostic, Sources, parse_file};
use planscope_value::Value;

use crate::schema::{ResourceSchema, SchemaKind};
use crate::sdk::{zero, zeroed};
pub(crate) use formula::{Context, Failure, Formula, fitted};
pub use rules::FieldRules;
pub(crate) use rules::TypeRules;
pub(crate) use tweak::is_about;

macro_rules! overlays {
    ($($provider:literal: $($file:literal)+,)*) => {
        &[$($(($provider, include_str!(concat!("../../overlays/", $file, ".hcl"))),)+)*]
    };
}

/// Files by provider. Later sections win over earlier ones.
const FILES: &[(&str, &str)] = overlays! {
    "*": "any",
    "aws": "aws/common" "aws/compute" "aws/data" "aws/edge" "aws/identity" "aws/messaging" "aws/network" "aws/storage"
        "aws/checks" "aws/hashes" "aws/names" "aws/updates" "aws/legacy",
    "azurerm": "azurerm",
    "google": "google",
    "kubernetes": "kubernetes",
    "local": "local",
    "null": "null",
    "random": "random",
    "template": "template",
    "time": "time",
    "tls": "tls",
};

/// The overlay of one version of one provider.
#[derive(Debug)]
pub(crate) struct Overlay {
    provider: EcoString,
    /// `None` counts as the newest.
    version: Option<Version>,
    sections: Vec<Section>,
    general: OnceCell<General>,
}

/// One top-level block.
#[derive(Debug)]
struct Section {
    /// From its first line, which has its kind and its labels.
    text: &'static str,
    header: &'static str,
    content: OnceCell<Content>,
}

/// What the `provider` sections say.
#[derive(Debug, Default)]
pub(crate) struct General {
    /// The provider's objects live in the state alone.
    pub has_no_api: bool,
    /// Values for computed attributes without a `fill`, by a name or by `*` and how a name ends.
    pub shapes: Vec<(EcoString, Formula)>,
    locals: Vec<(EcoString, Formula)>,
}

impl Overlay {
    pub fn new(provider: &str, version: Option<Version>) -> Self {
        let files = FILES.iter().filter(|(name, _)| *name == provider || *name == "*");
        let blocks = files.flat_map(|(_, text)| text.split_inclusive("\n}"));
        let sections = blocks.filter_map(Section::new).collect();
        Self { provider: provider.into(), version, sections, general: OnceCell::new() }
    }

    pub fn general(&self) -> &General {
        self.general.get_or_init(|| {
            let mut general = General::default();
            for section in self.sections("provider", &self.provider) {
                let formulas = |name| section.expr(name).map(rules::entries).unwrap_or_default();
                general.has_no_api |= section.expr("no_api").is_some_and(rules::is_true);
                general
                    .locals
                    .extend(formulas("locals").into_iter().map(|(name, expr)| (name, Formula(expr))));
                let shapes = formulas("shapes");
                let shapes = shapes.iter().flat_map(|(names, expr)| {
                    names.split_whitespace().map(|name| (name.into(), Formula(expr.clone())))
                });
                general.shapes.splice(..0, shapes);
            }
            general
        })
    }

    /// The object that formulas know as `local`, for the settings of one `provider` block.
    pub fn locals(&self, settings: &Value) -> Value {
        let known = |value: &Value| if value.is_known() { zeroed(value) } else { zero(value.ty()) };
        let setting = |name: &str| settings.get(name).map(known);
        self.general().locals.iter().fold(Value::object::<&str>([]), |locals, (name, formula)| match formula
            .evaluate(Context::new(&setting), &[("local", &locals), ("written", settings)])
        {
            Ok(value) if value.is_wholly_known() && !value.is_null() => locals.with_entry(name, value),
            _ => locals,
        })
    }

    /// Writes the overlay and the switches into a schema, and returns the rules for the type as a whole.
    pub fn patch(&self, schema: &mut ResourceSchema, tweaks: &[Tweak]) -> TypeRules {
        let (name, kind) = (schema.name.clone(), schema.kind);
        let mut rules = TypeRules::default();
        if kind == SchemaKind::DataSource {
            // What a data source finds looks like what the resource of the same name creates.
            for fills in self.sections("resource", &name).filter_map(|section| section.expr("fill")) {
                rules::add_to_members(schema, "fill", fills);
            }
        }
        let keyword = match kind {
            SchemaKind::Provider => return rules,
            SchemaKind::Resource => "resource",
            SchemaKind::DataSource => "data",
            SchemaKind::Ephemeral => "ephemeral",
        };
        self.sections(keyword, &name).for_each(|section| rules.add(schema, section));
        for tweak in tweaks.iter().filter(|tweak| is_about(tweak, kind, &name)) {
            tweak::apply(tweak, schema, &mut rules);
        }
        rules
    }

    fn sections(&self, keyword: &str, name: &str) -> impl Iterator<Item = &Content> {
        let sections = self.sections.iter().filter(move |section| {
            section.header.starts_with(keyword) && section.labels().any(|label| label == name || label == "*")
        });
        sections.map(Section::content).filter(|content| self.is_in_range(content))
    }

    fn is_in_range(&self, content: &Content) -> bool {
        let is_reached = |name| {
            let bound: Version = rules::text(content.expr(name)?).parse().ok()?;
            Some(self.version.is_none_or(|version| version >= bound))
        };
        is_reached("since") != Some(false) && is_reached("until") != Some(true)
    }
}

impl Section {
    fn new(text: &'static str) -> Option<Self> {
        let preamble =
            text.split_inclusive('\n').take_while(|line| line.starts_with('#') || line.trim().is_empty());
        let text = &text[preamble.map(str::len).sum()..];
        Some(Self { text, header: text.lines().next()?, content: OnceCell::new() })
    }

    fn labels(&self) -> impl Iterator<Item = &'static str> {
        self.header.split('"').skip(1).step_by(2)
    }

    fn content(&self) -> &Content {
        self.content.get_or_init(|| self.parse(&mut vec![]))
    }

    fn parse(&self, diagnostics: &mut Vec<Diagnostic>) -> Content {
        let mut sources = Sources::default();
        let file = sources.add("overlay.hcl", self.text);
        let top = parse_file(&sources, file, diagnostics).read_without_schema();
        top.blocks.first().map(|block| block.body.read_without_schema()).unwrap_or_default()
    }
}
