//! Errors about how a resource block is written.

use planscope_core::graph::NodeKind;
use planscope_provider::schema::Member;
use planscope_scenario::report::FindingKind;
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Step, Type};

use crate::Viewer;
use crate::chains::{Tracer, change_named, written_at};
use crate::findings::diagnosis::Draft;
use crate::findings::{Diagnosis, Remedy};
use crate::locate::{Spot, arguments, encloses, member, node_name};
use crate::words::listed;

/// An argument that is usually written as blocks, and so lacks fields.
pub fn blocks_as_attribute(viewer: Viewer, spot: &Spot) -> Option<Diagnosis> {
    let (NodeKind::Resource(resource), expr) = (spot.kind(), &spot.held.expr) else { return None };
    let Member::Attribute(attribute) = member(resource, &spot.held.names)? else { return None };
    let Type::Object(fields) = attribute.ty.element().filter(|_| attribute.nested.is_none())? else {
        return None;
    };
    let missing = spot.sites().iter().filter_map(|site| site.value(expr)).find_map(|list| {
        list.values().filter(|element| element.as_entries().is_some()).find_map(|element| {
            let missing = fields.iter().filter(|(name, _)| element.get(name).is_none());
            Some(missing.map(|(name, _)| format!("`{name}`")).collect::<Vec<_>>())
                .filter(|missing| !missing.is_empty())
        })
    })?;
    let name = &attribute.name;
    let title = format!("Written with `=`, `{name}` needs every field, even the optional ones");
    let mut draft = Draft::new(viewer, FindingKind::WrongForm, &spot.address(), title, Some(expr.span));
    draft.why(format!("`{name}` is really a list of objects. Only when it is written as blocks does Terraform fill in what is left out."));
    draft.why_at(expr.span, format!("This object lacks {}.", listed(&missing)));
    draft.advise(format!(
        "Write `{name} {{ … }}` blocks, or a `dynamic` block, or set each missing field to `null`."
    ));
    draft.suggest(Remedy::AsBlocks(expr.span));
    Some(draft.done())
}

/// A block type that is given a value, as was allowed up to Terraform 0.11.
pub fn assigned_block(viewer: Viewer, name_span: Span) -> Option<Diagnosis> {
    let graph = &viewer.step.graph;
    let mut resources = (0..graph.nodes.len()).filter_map(|id| Some((id, graph.resource(id)?)));
    let (id, resource) =
        resources.find(|(_, resource)| encloses(resource.declaration.body.span, name_span))?;
    let after = arguments(&resource.declaration.body)
        .into_iter()
        .filter(|held| held.expr.span.start >= name_span.end);
    let held = after.min_by_key(|held| held.expr.span.start)?;
    let Member::Block(block) = member(resource, &held.names)? else { return None };
    let name = &block.name;
    let title = format!("`{name}` is a block, and cannot be given a value with `=`");
    let mut draft =
        Draft::new(viewer, FindingKind::WrongForm, &node_name(viewer.step, id), title, Some(name_span));
    draft.why_at(name_span, "Up to 0.11, Terraform could not tell a block from an assignment. From 0.12 on, the provider's schema decides which is which.");
    draft.advise(format!("Write `{name} {{ … }}`. To make blocks from a value, use `dynamic \"{name}\"`."));
    draft.suggest(Remedy::AsBlocks(held.expr.span));
    Some(draft.done())
}

/// The provider refuses an argument, and its message names one of its own settings too.
pub fn clash_with_provider(viewer: Viewer, error: &Diagnostic) -> Option<Diagnosis> {
    let (graph, address) = (
        &viewer.step.graph,
        planscope_core::AddressPattern::parse(error.address.as_ref()?).ok()?.instance()?,
    );
    let module = graph.config.module_at(planscope_core::config::ROOT, &address.module)?;
    let resource = graph
        .resource(graph.find(module, planscope_core::graph::Item::Resource(address.resource.clone()))?)?;
    let is_named = |name: &str| error.summary.contains(&format!("\"{name}\""));
    let content = resource.declaration.body.read_without_schema();
    let argument = content.attributes.iter().find(|argument| is_named(&argument.name))?;
    let provider = &graph.provider(resource.provider)?.address;
    let blocks = graph.config.modules[graph.nodes[resource.provider].module].module.providers.iter();
    let blocks = blocks.filter(|(name, _)| name.alias == provider.alias && name.name == provider.source.name);
    let mut settings = blocks.flat_map(|(_, block)| arguments(&block.body));
    let setting = settings.find(|held| held.names[0] != argument.name && is_named(&held.names[0]))?;

    let (name, other) = (&argument.name, &setting.names[0]);
    let title = format!("The provider refuses `{name}` because of its own `{other}`");
    let mut draft =
        Draft::new(viewer, FindingKind::ClashesWithProvider, &address, title, Some(argument.span()));
    draft.why_at(setting.expr.span, format!("The provider block sets `{other}` for every resource."));
    draft.why_at(argument.span(), format!("This version of the provider checks `{name}` against that while it plans, and takes the overlap for a mistake."));
    draft.advise(format!("Remove from `{name}` what `{other}` already gives."));
    draft.suggest(Remedy::replace(format!("Remove `{name}`"), argument.span(), ""));
    draft.upgrade_provider(&provider.source.name);
    Some(draft.done())
}

/// Terraform says that an object is protected, but not why the plan would destroy it.
pub fn destroy_prevented(viewer: Viewer, error: &Diagnostic) -> Option<Diagnosis> {
    let plan = viewer.step.plan.as_deref()?;
    let change = error.address.as_ref().and_then(|address| change_named(plan, address)).or_else(|| {
        let mut destroyed = plan.changes.iter().filter(|change| change.action.names().contains(&"delete"));
        destroyed.find(|change| change.declaration.as_ref().map(|block| block.span) == error.span)
    })?;
    let title = format!("Plan fails: it would destroy `{}`, which has `prevent_destroy`", change.address);
    let span = change.replace_paths.first().and_then(|path| written_at(change, path)).or(error.span);
    let mut draft = Draft::new(viewer, FindingKind::DestroyPrevented, &change.address, title, span);
    let tracer = Tracer::of_action(viewer, change);
    draft.why_all(tracer.links.first().cloned().into_iter().collect());
    draft.chain(tracer);
    draft.advise("Undo the change that causes this, or remove `prevent_destroy` if the object may go.");
    let names: Vec<_> = change
        .replace_paths
        .iter()
        .filter_map(|path| path.first().and_then(Step::name))
        .map(str::to_owned)
        .collect();
    if !names.is_empty() {
        draft.ignore(change, names);
    }
    Some(draft.done())
}
