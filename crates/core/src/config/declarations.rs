//! The blocks of one module. Each `span` is where Terraform says that the thing is declared.

use std::collections::BTreeMap;
use std::rc::Rc;

use ecow::EcoString;
use planscope_syntax::{Body, Expr, Span, Traversal};
use planscope_value::{Path, Type, Value};

use crate::{AddressPattern, ProviderSource, ResourceName};

type Declared<T> = BTreeMap<EcoString, Rc<T>>;

#[derive(Debug, Default)]
pub struct Module {
    /// The value of `path.module`.
    pub folder: String,
    pub variables: Declared<Variable>,
    pub locals: Declared<Local>,
    pub outputs: Declared<Output>,
    /// With the data sources inside `check` blocks.
    pub resources: BTreeMap<ResourceName, Rc<Resource>>,
    pub calls: Declared<ModuleCall>,
    pub checks: Declared<Check>,
    pub providers: BTreeMap<ProviderRef, Rc<ProviderBlock>>,
    /// By local name, from `required_providers`.
    pub provider_sources: BTreeMap<EcoString, ProviderSource>,
    pub moved: Vec<Moved>,
    pub removed: Vec<Removed>,
    pub imports: Vec<Rc<Import>>,
}

impl Module {
    pub fn provider_source(&self, local_name: &str) -> ProviderSource {
        self.provider_sources
            .get(local_name)
            .cloned()
            .unwrap_or_else(|| ProviderSource::implied_by(local_name))
    }
}

#[derive(Debug)]
pub struct Variable {
    pub name: EcoString,
    pub span: Span,
    pub constraint: Type,
    /// Already converted.
    pub default: Option<Value>,
    pub description: Option<String>,
    pub nullable: bool,
    pub sensitive: bool,
    pub ephemeral: bool,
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
    pub constraint: Option<Type>,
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
    pub source: String,
    /// The arguments for the module's variables.
    pub body: Body,
    pub repetition: Repetition,
    pub depends_on: Vec<Traversal>,
    /// The caller's provider configurations, by their name inside the module.
    pub providers: BTreeMap<ProviderRef, ProviderRef>,
}

/// A provider configuration as one module names it: `aws` or `aws.west`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProviderRef {
    pub name: EcoString,
    pub alias: Option<EcoString>,
}

#[derive(Debug)]
pub struct ProviderBlock {
    pub span: Span,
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
}
