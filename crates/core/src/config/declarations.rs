//! The blocks of one module. Each `span` is where Terraform says that the thing is declared.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use ecow::EcoString;
use planscope_eval::TypeConstraint;
use planscope_syntax::{Body, Expr, Span, Traversal};
use planscope_value::{Path, Value};

use super::VersionConstraint;
use crate::{AddressPattern, ProviderSource, ResourceName};

type Declared<T> = BTreeMap<EcoString, Rc<T>>;

#[derive(Debug, Default)]
pub struct Module {
    /// The value of `path.module`.
    pub folder: String,
    pub source_bytes: usize,
    pub variables: Declared<Variable>,
    pub locals: Declared<Local>,
    pub outputs: Declared<Output>,
    /// With the data sources inside `check` blocks.
    pub resources: BTreeMap<ResourceName, Rc<Resource>>,
    pub calls: Declared<ModuleCall>,
    pub checks: Declared<Check>,
    pub providers: BTreeMap<ProviderRef, Rc<ProviderBlock>>,
    /// The empty `provider` blocks of a called module, which only say what it expects to be given.
    pub empty_providers: BTreeMap<ProviderRef, Span>,
    /// By local name.
    pub required_providers: BTreeMap<EcoString, RequiredProvider>,
    /// On the version of Terraform.
    pub required_versions: Vec<VersionConstraint>,
    pub moved: Vec<Moved>,
    pub removed: Vec<Removed>,
    pub imports: Vec<Rc<Import>>,
}

impl Module {
    pub(crate) fn declaration_count(&self) -> usize {
        self.variables.len()
            + self.locals.len()
            + self.outputs.len()
            + self.resources.len()
            + self.calls.len()
            + self.checks.len()
    }

    pub fn provider_source(&self, local_name: &str) -> ProviderSource {
        let required = self.required_providers.get(local_name);
        required.map_or_else(|| ProviderSource::implied_by(local_name), |required| required.source.clone())
    }
}

#[derive(Debug)]
pub struct RequiredProvider {
    pub span: Span,
    pub source: ProviderSource,
    pub version: Option<VersionConstraint>,
    /// The configurations that callers must pass.
    pub aliases: Vec<ProviderRef>,
}

#[derive(Debug)]
#[expect(clippy::struct_excessive_bools, reason = "each is an argument of the block")]
pub struct Variable {
    pub name: EcoString,
    pub span: Span,
    pub constraint: TypeConstraint,
    /// Whether `-var` gives it text as it is, rather than an expression.
    pub takes_text: bool,
    /// Already converted.
    pub default: Option<Value>,
    pub description: Option<String>,
    pub nullable: bool,
    pub sensitive: bool,
    pub ephemeral: bool,
    /// Declared `const`, so that module sources may use it.
    pub constant: bool,
    pub deprecated: Option<String>,
    pub validations: Vec<Condition>,
}

#[derive(Debug)]
pub struct Local {
    pub name: EcoString,
    pub span: Span,
    pub expr: Expr,
}

#[derive(Debug)]
pub struct Output {
    pub name: EcoString,
    pub span: Span,
    pub value: Expr,
    pub constraint: Option<TypeConstraint>,
    pub sensitive: bool,
    pub ephemeral: bool,
    pub deprecated: Option<String>,
    pub depends_on: Vec<Traversal>,
    pub preconditions: Vec<Condition>,
}

/// A validation, precondition, postcondition or assertion.
#[derive(Debug)]
pub struct Condition {
    pub span: Span,
    pub condition: Expr,
    pub error_message: Expr,
}

#[derive(Clone, Debug, Default)]
pub enum Repetition {
    #[default]
    Single,
    Count(Expr),
    ForEach(Expr),
}

/// A `resource`, `data` or `ephemeral` block.
#[derive(Debug)]
pub struct Resource {
    pub name: ResourceName,
    pub span: Span,
    pub type_span: Span,
    /// Without the meta-arguments.
    pub body: Body,
    pub repetition: Repetition,
    /// As written, or else implied by the type's prefix.
    pub provider: ProviderRef,
    /// Whether it has a `provider` argument.
    pub names_provider: bool,
    pub depends_on: Vec<Traversal>,
    pub lifecycle: Lifecycle,
    pub provisioners: Vec<Provisioner>,
    pub connection: Option<Body>,
    /// The `check` block that this data source is inside.
    pub check: Option<EcoString>,
}

#[derive(Debug, Default)]
pub struct Lifecycle {
    pub create_before_destroy: bool,
    pub prevent_destroy: bool,
    pub ignore_all_changes: bool,
    pub ignore_changes: Vec<(Path, Span)>,
    /// Each names a resource, perhaps with `[count.index]` or `[each.key]` and an attribute.
    pub replace_triggered_by: Vec<Expr>,
    pub preconditions: Vec<Condition>,
    pub postconditions: Vec<Condition>,
}

#[derive(Debug)]
pub struct Provisioner {
    pub kind: EcoString,
    pub span: Span,
    /// Without `when`, `on_failure` and `connection`.
    pub body: Body,
    pub connection: Option<Body>,
    pub on_destroy: bool,
}

#[derive(Debug)]
pub struct ModuleCall {
    pub name: EcoString,
    pub span: Span,
    pub source: Expr,
    pub version: Option<Expr>,
    /// The arguments for the module's variables.
    pub body: Body,
    pub repetition: Repetition,
    pub depends_on: Vec<Traversal>,
    /// The caller's provider configurations, by their name inside the module.
    pub providers: BTreeMap<ProviderRef, ProviderRef>,
    /// Where each of those is passed.
    pub provider_spans: BTreeMap<ProviderRef, Span>,
    pub ignores_nested_deprecations: bool,
}

/// A provider configuration as one module names it: `aws` or `aws.west`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProviderRef {
    pub name: EcoString,
    pub alias: Option<EcoString>,
}

impl ProviderRef {
    /// The default configuration of the provider that a resource type's name starts with.
    pub fn implied_by(type_name: &str) -> Self {
        let name = type_name.split_once('_').map_or(type_name, |(prefix, _)| prefix);
        Self { name: name.to_lowercase().into(), alias: None }
    }
}

impl fmt::Display for ProviderRef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)?;
        self.alias.iter().try_for_each(|alias| write!(f, ".{alias}"))
    }
}

#[derive(Debug)]
pub struct ProviderBlock {
    pub span: Span,
    pub version: Option<VersionConstraint>,
    /// Without the meta-arguments.
    pub body: Body,
}

#[derive(Debug)]
pub struct Check {
    pub name: EcoString,
    pub span: Span,
    pub assertions: Vec<Condition>,
}

/// Addresses are relative to the declaring module.
#[derive(Debug)]
pub struct Moved {
    pub span: Span,
    pub from: AddressPattern,
    pub to: AddressPattern,
}

#[derive(Debug)]
pub struct Removed {
    pub span: Span,
    pub from: AddressPattern,
    pub destroy: bool,
}

#[derive(Debug)]
pub struct Import {
    pub span: Span,
    /// An address whose keys may be expressions.
    pub to: Expr,
    /// The same with no keys.
    pub to_resource: AddressPattern,
    pub id: Option<Expr>,
    pub identity: Option<Expr>,
    pub for_each: Option<Expr>,
    pub provider: Option<(ProviderRef, Span)>,
}
