//! From a declaration to its expressions, and from a span to the scopes in which it was evaluated.

use planscope_core::config::{Condition, Repetition};
use planscope_core::graph::{NodeId, NodeKind, ResourceNode};
use planscope_core::{Site, Step};
use planscope_provider::schema::Member;
use planscope_syntax::{Body, Expr, ExprKind, Span};
use planscope_value::{EcoString, Value};

/// How many instances, and rounds of loops, one expression is looked at in.
const MAX_SITES: usize = 64;

/// An expression, and where a declaration holds it.
#[derive(Clone)]
pub struct Held {
    pub expr: Expr,
    /// The types of the blocks around it, then its argument's name.
    pub names: Vec<EcoString>,
    /// The iterator and `for_each` of each `dynamic` block around it, outermost first.
    pub loops: Vec<(EcoString, Expr)>,
}

impl Held {
    pub fn new(name: impl Into<EcoString>, expr: &Expr) -> Self {
        Self { expr: expr.clone(), names: vec![name.into()], loops: vec![] }
    }
}

pub fn encloses(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end
}

/// Every argument in a body, at any depth. The `for_each` of a `dynamic` block counts as one.
pub fn arguments(body: &Body) -> Vec<Held> {
    fn add(body: &Body, names: &[EcoString], loops: &[(EcoString, Expr)], found: &mut Vec<Held>) {
        let content = body.read_without_schema();
        let path_to = |name: &EcoString| [names, std::slice::from_ref(name)].concat();
        let held =
            |name, expr: &Expr| Held { expr: expr.clone(), names: path_to(name), loops: loops.to_vec() };
        found.extend(content.attributes.iter().map(|attribute| held(&attribute.name, &attribute.expr)));
        for block in &content.blocks {
            let name = block.produces();
            if block.kind != "dynamic" {
                add(&block.body, &path_to(name), loops, found);
                continue;
            }
            let dynamic = block.body.read_without_schema();
            let Some(for_each) = dynamic.expr("for_each") else { continue };
            found.push(held(name, for_each));
            let iterator =
                dynamic.expr("iterator").and_then(Expr::as_keyword).unwrap_or_else(|| name.clone());
            let loops = [loops, &[(iterator, for_each.clone())]].concat();
            for inner in dynamic.blocks_of("content") {
                add(&inner.body, &path_to(name), &loops, found);
            }
        }
    }
    let mut found = vec![];
    add(body, &[], &[], &mut found);
    found
}

pub fn repetition(kind: &NodeKind) -> Option<&Repetition> {
    match kind {
        NodeKind::Resource(resource) => Some(&resource.declaration.repetition),
        NodeKind::Expand(call) => Some(&call.repetition),
        _ => None,
    }
}

/// A module's arguments count as its call's.
pub fn expressions(kind: &NodeKind) -> Vec<Held> {
    let tests = |rules: &[Condition]| -> Vec<_> {
        rules.iter().map(|rule| Held::new("condition", &rule.condition)).collect()
    };
    let mut found = match kind {
        NodeKind::Local(local) => vec![Held::new(local.name.clone(), &local.expr)],
        NodeKind::Output(output) => {
            [vec![Held::new("value", &output.value)], tests(&output.preconditions)].concat()
        }
        NodeKind::Validation(variable, _) => tests(&variable.validations),
        NodeKind::Check(check) => tests(&check.assertions),
        NodeKind::Expand(call) => arguments(&call.body),
        NodeKind::Resource(resource) => {
            let declaration = &resource.declaration;
            [arguments(&declaration.body), tests(&declaration.lifecycle.preconditions)].concat()
        }
        NodeKind::Variable(..) | NodeKind::Close(_) | NodeKind::Provider(_) => vec![],
    };
    let repeated = repetition(kind).and_then(|repetition| repetition.keyword().zip(repetition.expr()));
    found.extend(repeated.map(|(keyword, expr)| Held::new(keyword, expr)));
    found
}

/// What the schema says of the argument or block that the names lead to.
pub fn member<'a>(resource: &'a ResourceNode, names: &[EcoString]) -> Option<Member<'a>> {
    let (first, rest) = names.split_first()?;
    let outermost = resource.typed.as_ref()?.0.block.member(first)?;
    rest.iter().try_fold(outermost, |member, name| member.inner()?.1.member(name))
}

/// A node as users write it, such as `module.app.local.ports`.
pub fn node_name(step: &Step, node: NodeId) -> String {
    let name = step.graph.name(node);
    name.rsplit_once(" (").map_or(name.clone(), |(name, _)| name.to_owned())
}

/// A stretch of an expression, in the declaration that holds it.
pub struct Spot<'a> {
    pub step: &'a Step,
    pub node: NodeId,
    pub held: Held,
    /// The expressions around the stretch, outermost first.
    pub nesting: Vec<Expr>,
}

impl<'a> Spot<'a> {
    /// One for each place where the module is used.
    pub fn all(step: &'a Step, span: Span) -> impl Iterator<Item = Self> {
        step.graph.nodes.iter().enumerate().filter_map(move |(node, declared)| {
            let extent = match &declared.kind {
                NodeKind::Resource(resource) => resource.declaration.body.span,
                NodeKind::Expand(call) => call.body.span,
                NodeKind::Local(local) => local.expr.span,
                _ => span,
            };
            let held = if encloses(extent, span) { expressions(&declared.kind) } else { vec![] };
            let held = held.into_iter().find(|held| encloses(held.expr.span, span))?;
            Some(Self { step, node, nesting: around(&held.expr, span), held })
        })
    }

    pub fn find(step: &'a Step, span: Span) -> Option<Self> {
        Self::all(step, span).next()
    }

    /// The innermost expression around the stretch.
    pub fn expr(&self) -> &Expr {
        self.nesting.last().unwrap_or(&self.held.expr)
    }

    pub fn kind(&self) -> &'a NodeKind {
        &self.step.graph.nodes[self.node].kind
    }

    pub fn address(&self) -> String {
        node_name(self.step, self.node)
    }

    /// Whether it is in the `count` or `for_each` of its resource or module call.
    pub fn is_repetition(&self) -> bool {
        repetition(self.kind())
            .and_then(Repetition::expr)
            .is_some_and(|expr| expr.span == self.held.expr.span)
    }

    /// The first few of the scopes in which the stretch was evaluated.
    pub fn sites(&self) -> Vec<Site<'a>> {
        let mut sites = self.step.sites(self.step.graph.nodes[self.node].module);
        if let Some(repetition) = repetition(self.kind()).filter(|_| !self.is_repetition()) {
            sites = multiplied(&sites, &|site| {
                let keys = site.keys_of(self.node).iter().take(MAX_SITES);
                keys.map(|key| site.instance(repetition, key)).collect()
            });
        }
        for (iterator, for_each) in &self.held.loops {
            sites = rounds(&sites, for_each, &|site, key, value| {
                site.with(iterator.clone(), Value::object([("key", key), ("value", value)]))
            });
        }
        for pair in self.nesting.windows(2) {
            let ExprKind::For(each) = &*pair[0].kind else { continue };
            let binding = &each.binding;
            if pair[1].span != binding.collection.span {
                sites = rounds(&sites, &binding.collection, &|site, key, value| {
                    let site =
                        binding.key_name.iter().fold(site, |site, name| site.with(name.clone(), key.clone()));
                    site.with(binding.value_name.clone(), value)
                });
            }
        }
        sites
    }
}

/// The parts of an expression that enclose a span, outermost first.
pub fn around(expr: &Expr, span: Span) -> Vec<Expr> {
    let mut nesting = vec![];
    expr.walk(&mut |inner, _| nesting.extend(encloses(inner.span, span).then(|| inner.clone())));
    nesting
}

fn multiplied<'a>(sites: &[Site<'a>], by: &dyn Fn(&Site<'a>) -> Vec<Site<'a>>) -> Vec<Site<'a>> {
    sites.iter().take(MAX_SITES).flat_map(by).take(MAX_SITES).collect()
}

fn rounds<'a>(
    sites: &[Site<'a>],
    collection: &Expr,
    bind: &dyn Fn(Site<'a>, Value, Value) -> Site<'a>,
) -> Vec<Site<'a>> {
    multiplied(sites, &|site| {
        let collection = site.value(collection).unwrap_or(Value::NULL);
        let marked = |value: Value| value.marked(collection.marks());
        let children = collection.children().take(MAX_SITES);
        children
            .map(|(key, value)| bind(site.clone(), marked(key.to_value()), marked(value.clone())))
            .collect()
    })
}
