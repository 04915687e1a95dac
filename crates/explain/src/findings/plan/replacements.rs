//! Replacements that were not meant, or that happen in a way that was not.

use planscope_core::config::ROOT;
use planscope_core::graph::Item;
use planscope_core::{Action, Reason, ResourceChange};
use planscope_scenario::report::FindingKind;
use planscope_syntax::Span;
use planscope_value::{Path, Value};

use crate::Viewer;
use crate::chains::{Tracer, dependency_path, edge, transition, trigger, written_at};
use crate::findings::diagnosis::Draft;
use crate::findings::{Diagnosis, Remedy};
use crate::history::{History, Moment};
use crate::leaves::differ_only_in_blanks;
use crate::locate::node_name;
use crate::unknowns::Cause;
use crate::words::listed;

pub fn find(history: History) -> Vec<Diagnosis> {
    if !history.change.action.is_replace() {
        return vec![];
    }
    let checks = [imported, needless, ignored_value_taken, triggered_by_update, created_first];
    checks.iter().filter_map(|check| check(history)).collect()
}

fn name_of(path: &Path) -> String {
    path.to_string().trim_start_matches('.').to_owned()
}

fn draft(history: History<'_>, kind: FindingKind, title: String, span: Option<Span>) -> Draft<'_> {
    Draft::new(history.viewer, kind, &history.change.address, title, span)
}

fn imported(history: History) -> Option<Diagnosis> {
    let change = history.change;
    let path = change.replace_paths.first().filter(|_| change.importing.is_some())?;
    let title = format!("`{}` is imported, and then destroyed and replaced", change.address);
    let mut draft = draft(history, FindingKind::ImportReplaced, title, written_at(change, path));
    draft.why(
        "An import takes its arguments from what the provider reads or assumes, not from the configuration.",
    );
    draft.why_at(
        written_at(change, path),
        format!(
            "From there {}, and the provider cannot change that in place.",
            transition(history.viewer, change, path)
        ),
    );
    let mut names: Vec<_> =
        change.replace_paths.iter().filter_map(|path| Some(path.first()?.name()?.to_owned())).collect();
    names.dedup();
    let quoted: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
    draft.advise(format!("Write the imported values, or add {} to `ignore_changes`.", listed(&quoted)));
    draft.ignore(change, names);
    Some(draft.done())
}

/// Every argument that forces the replacement is unknown, and turns out as it was.
fn needless(history: History) -> Option<Diagnosis> {
    let (viewer, change) = (history.viewer, history.change);
    let path =
        change.replace_paths.first().filter(|_| change.reason == Some(Reason::ReplaceBecauseCannotUpdate))?;
    let (config, last) = (history.value(Moment::Config)?, history.value(Moment::FinalConfig));
    let cause = Cause::of(viewer, config.at(path)?)?;
    let is_needless = |path: &Path| {
        config.at(path).is_some_and(|value| !value.is_wholly_known())
            && match last {
                Some(last) => last
                    .at(path)
                    .zip(change.before.at(path))
                    .is_some_and(|(new, old)| differ_only_in_blanks(old, new)),
                None => cause.change.is_some_and(|source| source.waits_for.is_some()),
            }
    };
    if !change.replace_paths.iter().all(is_needless) {
        return None;
    }
    let (name, span) = (name_of(path), written_at(change, path));
    let outcome = if last.is_some() { "turns out unchanged" } else { "may not change at all" };
    let title = format!("`{}` is replaced over `{name}`, which {outcome}", change.address);
    let mut draft = draft(history, FindingKind::NeedlessReplacement, title, span);
    draft.blame(Some(&cause));
    draft.why_at(span, format!("That makes `{name}` unknown. An unknown counts as a change, and a change to `{name}` forces replacement."));
    let tracer = Tracer::of_argument(viewer, change, path);
    match known_twin(history, &cause, &tracer) {
        Some((span, reference)) => {
            draft.advise(format!("Use `{reference}`, which has the same value and stays known."));
            draft.suggest(Remedy::replace(format!("Use `{reference}`"), span, reference));
        }
        None if cause.change.is_some_and(|source| source.waits_for.is_some()) => draft.cure(Some(&cause)),
        None => draft.advise("Refer to something that stays known in the plan, such as the variable or local that the value is made from."),
    }
    draft.chain(tracer);
    Some(draft.done())
}

/// A reference to an argument of the same resource that holds what the unknown attribute held, and is known.
fn known_twin(history: History, cause: &Cause, tracer: &Tracer) -> Option<(Span, String)> {
    let (source, span) = (cause.change?, tracer.last_reference?);
    let origin = history.value(Moment::Config)?.at(history.change.replace_paths.first()?)?.origin()?;
    let attribute = origin.root().path.first()?.name()?.to_owned();
    let old = source.before.get(&attribute).filter(|old| !crate::leaves::is_blank(old))?;
    let config = &source.stages.as_ref()?.config;
    let is_twin = |name: &str, value: &Value| {
        value.is_present() && *name != attribute && source.before.get(name) == Some(old)
    };
    let (twin, _) = config.entries().iter().find(|(name, value)| is_twin(name, value))?;
    let text = history.viewer.step.config.sources.snippet(span);
    let (start, rest) = text.rsplit_once(&format!(".{attribute}"))?;
    Some((span, format!("{start}.{twin}{rest}")))
}

fn ignored_value_taken(history: History) -> Option<Diagnosis> {
    let change = history.change;
    let config = history.value(Moment::Config)?;
    let (path, span) = change.declaration.as_ref()?.lifecycle.ignore_changes.iter().find(|(path, _)| {
        let pair = change.before.at(path).zip(config.at(path));
        pair.is_some_and(|(old, new)| {
            new.is_present()
                && new.is_wholly_known()
                && !crate::leaves::is_blank(new)
                && !differ_only_in_blanks(old, new)
        })
    })?;
    let title = format!("The replacement changes `{}`, though it is in `ignore_changes`", name_of(path));
    let mut draft = draft(history, FindingKind::IgnoredValueTaken, title, Some(*span));
    draft.why_at(*span, "`ignore_changes` keeps a value only while the object is updated. A new object takes all that the configuration says.");
    draft.why_at(
        written_at(change, path),
        format!(
            "`{}` is replaced for another reason, so {}.",
            change.address,
            transition(history.viewer, change, path)
        ),
    );
    draft.advise("If the old value must stay, write it in the configuration before the replacement.");
    Some(draft.done())
}

fn triggered_by_update(history: History) -> Option<Diagnosis> {
    let (viewer, change) = (history.viewer, history.change);
    let (expr, source) = trigger(
        viewer.step.plan.as_deref().filter(|_| change.reason == Some(Reason::ReplaceByTriggers))?,
        change,
    )?;
    let written = viewer.step.config.sources.snippet(expr.span);
    let is_whole = written.split('[').next()?.matches('.').count() == 1 && !written.contains("].");
    if source.action != Action::Update || !is_whole {
        return None;
    }
    let title = format!("`{}` is replaced because `{}` is updated in place", change.address, source.address);
    let mut draft = draft(history, FindingKind::TriggeredByUpdate, title, Some(expr.span));
    draft.why_at(
        expr.span,
        "A whole resource in `replace_triggered_by` fires on any change to it, not only on its replacement.",
    );
    draft.chain(Tracer::of_action(viewer, change));
    draft.advise(format!("To follow only its replacement, name `{written}.id`."));
    draft.suggest(Remedy::replace("Trigger on its `id`", expr.span, format!("{written}.id")));
    Some(draft.done())
}

/// `create_before_destroy` spread from a dependent.
fn created_first(history: History) -> Option<Diagnosis> {
    let (viewer, change) = (history.viewer, history.change);
    let declaration = change.declaration.as_ref()?;
    if change.action != Action::CreateThenDelete || declaration.lifecycle.create_before_destroy {
        return None;
    }
    let path = path_from_asker(viewer, change)?;
    let asker = viewer.step.graph.resource(path[0])?;
    let name = node_name(viewer.step, path[0]);
    let title =
        format!("`{}` is created before it is destroyed, though it does not ask for that", change.address);
    let mut draft = draft(history, FindingKind::CreatedFirst, title, Some(declaration.span));
    draft.why_at(asker.declaration.span, format!("`{name}` has `create_before_destroy`, which spreads to all that it depends on, even to a block that says `false`."));
    draft.why_all(path.windows(2).filter_map(|pair| edge(viewer, pair[0], pair[1])).collect());
    draft.advise("If the two objects cannot exist at once, cut that dependency. A local counts as a whole, whichever part of it is used.");
    Some(draft.done())
}

fn path_from_asker(viewer: Viewer, change: &ResourceChange) -> Option<Vec<usize>> {
    let graph = &*viewer.step.graph;
    let module = graph.config.module_at(ROOT, &change.address.module)?;
    let own = graph.find(module, Item::Resource(change.address.resource.clone()))?;
    let asks =
        |id: &usize| graph.resource(*id).is_some_and(|node| node.declaration.lifecycle.create_before_destroy);
    (0..graph.nodes.len()).filter(asks).find_map(|asker| dependency_path(graph, asker, own))
}
