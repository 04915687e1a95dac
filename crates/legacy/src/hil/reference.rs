//! What a name means. A whole reference, dots and all, is one name to HIL.

use ecow::EcoString;
use planscope_core::{Mode, ResourceName};
use planscope_scenario::{Behaviour, Terraform};
use planscope_syntax::Span;

use crate::go;
use crate::problem::Problem;

#[derive(Clone, Debug)]
pub struct Reference {
    pub name: EcoString,
    pub span: Span,
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// With a key, which only 0.6 allows: `var.amis.west`.
    Variable(EcoString, Option<EcoString>),
    Local(EcoString),
    Output {
        module: EcoString,
        name: EcoString,
    },
    Resource {
        name: ResourceName,
        index: Index,
        field: EcoString,
    },
    Count(EcoString),
    Path(EcoString),
    Terraform(EcoString),
    OwnAttribute,
    /// A name without a dot.
    Bare,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Index {
    None,
    At(usize),
    Splat,
}

impl Reference {
    pub fn parse(name: &str, span: Span, terraform: Terraform) -> Result<Self, Problem> {
        let target = Target::parse(name, terraform).map_err(|message| Problem::new(message, span))?;
        Ok(Self { name: name.into(), span, target })
    }
}

impl Target {
    fn parse(name: &str, terraform: Terraform) -> Result<Self, String> {
        let Some((root, rest)) = name.split_once('.') else { return Ok(Self::Bare) };
        let parts = rest.split_once('.');
        Ok(match (root, parts) {
            ("count", _) => Self::Count(rest.into()),
            ("path", _) => Self::Path(rest.into()),
            ("self", _) => Self::OwnAttribute,
            ("terraform", None) if terraform.has(Behaviour::Environments) => Self::Terraform(rest.into()),
            ("var", None) => Self::Variable(rest.into(), None),
            ("var", Some((map, key))) if !terraform.has(Behaviour::ListsAndMaps) => {
                Self::Variable(map.into(), Some(key.into()))
            }
            ("var", Some(_)) => {
                return Err(format!(
                    "Invalid dot index found: '{name}'. Values in maps and lists can be referenced using square \
                     bracket indexing, like: 'var.mymap[\"key\"]' or 'var.mylist[1]'."
                ));
            }
            ("local", None) if terraform.has(Behaviour::Locals) => Self::Local(rest.into()),
            ("local", Some(_)) if terraform.has(Behaviour::Locals) => {
                return Err(format!(
                    "Can't use dot (.) attribute access in {name}; use square bracket indexing"
                ));
            }
            ("module", Some((module, output))) => Self::Output { module: module.into(), name: output.into() },
            ("module", None) => {
                return Err(format!("{name}: module variables must be three parts: module.name.attr"));
            }
            ("data", _) if terraform.has(Behaviour::DataSources) => Self::resource(Mode::Data, rest)
                .ok_or_else(|| format!("{name}: data variables must be four parts: data.TYPE.NAME.ATTR"))?,
            _ => Self::resource(Mode::Managed, name)
                .ok_or_else(|| format!("{name}: resource variables must be three parts: TYPE.NAME.ATTR"))?,
        })
    }

    fn resource(mode: Mode, text: &str) -> Option<Self> {
        let (type_name, rest) = text.split_once('.')?;
        let (name, field) = rest.split_once('.')?;
        let indexed = field.split_once('.').and_then(|(first, rest)| match first {
            "*" => Some((Index::Splat, rest)),
            _ => Some((Index::At(go::parse_int(first).ok()?.try_into().ok()?), rest)),
        });
        let (index, field) = indexed.unwrap_or((Index::None, field));
        let name = ResourceName { mode, type_name: type_name.into(), name: name.into() };
        Some(Self::Resource { name, index, field: field.into() })
    }
}
