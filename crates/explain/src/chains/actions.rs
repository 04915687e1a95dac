//! Why a resource is replaced, read late, updated or destroyed.

use planscope_core::graph::{Item, NodeKind};
use planscope_core::{
    Action, InstanceAddress, InstanceKey, Plan, Reason, Reference, ResourceChange, Subject,
};
use planscope_scenario::report::StepKind;
use planscope_syntax::{Expr, Span, Traversal};
use planscope_value::{Path, Step, Value};

use super::{Sought, Tracer, last_apply};
use crate::Viewer;
use crate::leaves::{Difference, described, differences};
use crate::locate::{Held, arguments};
use crate::secrets::concealed;

impl<'a> Tracer<'a> {
    pub(super) fn action(&mut self, change: &'a ResourceChange) {
        if self.seen.contains(&&change.address) || self.is_full() {
            return;
        }
        self.seen.push(&change.address);
        let (address, span) = (&change.address, declared(change));
        let repeated =
            change.declaration.as_ref().and_then(|block| block.repetition.expr()).map(|expr| expr.span);
        let (sentence, span) = match (change.action, change.reason) {
            (_, Some(Reason::ReplaceBecauseCannotUpdate)) => {
                return change
                    .replace_paths
                    .iter()
                    .take(1)
                    .for_each(|path| self.forces_replacement(change, path));
            }
            (_, Some(Reason::ReplaceByTriggers)) => return self.triggered(change),
            (Action::Read, _) if change.waits_for.is_some() => return self.waits(change),
            (_, Some(Reason::ReadBecauseConfigUnknown)) => return self.unknown_argument(change),
            (Action::Update, _) => return self.updated(change),
            (Action::NoOp, _) => return,
            (_, Some(Reason::ReplaceBecauseTainted)) => ("is marked as tainted in the state", span),
            (_, Some(Reason::ReplaceByRequest)) => ("is named in `-replace`", span),
            (_, Some(Reason::ReadBecauseCheckNested)) => {
                ("is inside a `check` block, which runs again after the apply", span)
            }
            (Action::Read, _) => ("is read only during apply, by a what-if switch", span),
            (_, Some(Reason::DeleteBecauseWrongRepetition)) => {
                ("has a key that the block's `count` or `for_each` can no longer give", repeated.or(span))
            }
            (_, Some(Reason::DeleteBecauseCountIndex)) => ("is past the end of the new `count`", repeated),
            (_, Some(Reason::DeleteBecauseEachKey)) => ("has a key that `for_each` no longer has", repeated),
            (_, Some(Reason::DeleteBecauseNoModule)) => ("is in an instance of a module that is gone", span),
            (_, Some(Reason::DeleteBecauseNoMoveTarget)) => {
                ("was moved to an address that no block declares", span)
            }
            (_, Some(_)) => ("is in the state, but its block is gone from the configuration", span),
            (Action::Create, None) if !change.stored.is_null() => {
                ("is in the state, but the refresh no longer finds it", span)
            }
            (Action::Create, None) => ("is in the configuration, but not yet in the state", span),
            (Action::Forget, None) => ("is named in a `removed` block with `destroy = false`", span),
            (_, None) if change.deposed.is_some() => {
                ("has an old object left from a replacement that failed", span)
            }
            (_, None) => ("is part of a plan that destroys it", span),
        };
        self.link(format!("`{address}` {sentence}."), span);
    }

    pub(super) fn forces_replacement(&mut self, change: &'a ResourceChange, path: &[Step]) {
        let (what, span) = (transition(self.viewer, change, path), written_at(change, path));
        self.link(
            format!("In `{}`, {what}, and the provider cannot change that in place.", change.address),
            span,
        );
        self.argument(change, path);
    }

    fn updated(&mut self, change: &'a ResourceChange) {
        let config = change.stages.as_ref().map(|stages| &stages.config);
        let mut changed: Vec<_> = change
            .after
            .entries()
            .iter()
            .filter(|(name, after)| {
                !differences(&change.before.attribute(name), after).iter().all(Difference::is_blank)
            })
            .collect();
        // What the configuration sets is the cause of what the provider then works out again.
        changed.sort_by_key(|(name, after)| {
            (config.is_none_or(|config| config.attribute(name).is_null()), !after.is_known())
        });
        let Some((name, _)) = changed.first() else {
            return self.link(
                format!("In `{}`, only empty values or sensitivity change.", change.address),
                declared(change),
            );
        };
        let path = Path::attribute(name.clone());
        self.link(
            format!("In `{}`, {}.", change.address, transition(self.viewer, change, &path)),
            written_at(change, &path),
        );
        self.argument(change, &path);
    }

    /// Where the new value of a place comes from, or else the old one.
    pub(super) fn argument(&mut self, change: &'a ResourceChange, path: &[Step]) {
        let path = reachable(&change.after, path);
        let subject = format!("`{}`", Path(path.to_vec()).to_string().trim_start_matches('.'));
        let config = change.stages.as_ref().map_or(&change.after, |stages| &stages.config);
        let origin = config.at(reachable(config, path)).and_then(Value::origin);
        // A read has no stages, and its own unknowns wrap those that it was given.
        let origin = origin
            .and_then(|origin| if change.stages.is_some() { Some(origin) } else { origin.cause.clone() });
        let at = |value: &Value| value.at(path).cloned().unwrap_or(Value::NULL);
        if let Some(origin) = origin {
            self.written(change, path, &subject, &Sought::Unknown(origin));
        } else if change.importing.is_some() {
            self.link("The old value is what the import read.".to_owned(), None);
        } else if !differences(&at(&change.stored), &at(&change.before)).iter().all(Difference::is_blank) {
            self.link(format!("The refresh read another {subject} than the state had: the remote object differs from what was applied."), None);
        } else if let Some(earlier) = last_apply(self.viewer) {
            let count = self.links.len();
            self.written(change, path, &subject, &Sought::ChangeSince(earlier));
            if self.viewer.step.kind == StepKind::Replan && self.links.len() == count {
                self.link(format!("The apply sent the same {subject}, but the API handed back another, and the state keeps that."), None);
            }
        }
    }

    /// Follows what the block writes at a path.
    pub(super) fn written(
        &mut self,
        change: &ResourceChange,
        path: &[Step],
        subject: &str,
        sought: &Sought<'a>,
    ) {
        let Some((declaration, site)) =
            change.declaration.as_ref().zip(self.viewer.step.site(&change.address.module))
        else {
            return;
        };
        let site = site.instance(&declaration.repetition, &change.address.key);
        self.follow(&site, subject, &held_at(change, path), sought, Some(&declaration.repetition));
    }

    fn unknown_argument(&mut self, change: &'a ResourceChange) {
        let is_given = |value: &Value| value.origin().is_some_and(|origin| origin.cause.is_some());
        if let Some((name, _)) = change.after.entries().iter().find(|(_, value)| is_given(value)) {
            let path = Path::attribute(name.clone());
            let sentence = format!("`{}` cannot be read while its `{name}` is unknown.", change.address);
            self.link(sentence, written_at(change, &path));
            self.argument(change, &path);
        }
    }

    fn waits(&mut self, change: &'a ResourceChange) {
        let (address, awaited) = (&change.address, change.waits_for.as_deref().unwrap_or_default());
        let (sentence, span) = match tying_dependency(self.viewer, change) {
            Some((None, traversal)) => (format!("`{address}` has `depends_on`"), Some(traversal.span)),
            Some((Some(call), traversal)) => (
                format!(
                    "`{address}` is inside `module.{call}`, whose `depends_on` applies to all that is in it"
                ),
                Some(traversal.span),
            ),
            None => (format!("`{address}` refers to another resource"), declared(change)),
        };
        self.link(format!("{sentence}, so it is not read while `{awaited}` has any change pending."), span);
        let mut changes = self.viewer.step.plan.iter().flat_map(|plan| &plan.changes);
        let pending =
            changes.find(|other| other.action != Action::NoOp && other.address.without_keys() == awaited);
        if let Some(pending) = pending {
            self.action(pending);
        }
    }

    fn triggered(&mut self, change: &'a ResourceChange) {
        let Some((expr, source)) = self.viewer.step.plan.as_deref().and_then(|plan| trigger(plan, change))
        else {
            return;
        };
        let verb = if source.action.is_replace() { "replaced" } else { "updated" };
        let sentence = format!(
            "The `replace_triggered_by` of `{}` names `{}`, which is {verb}.",
            change.address, source.address
        );
        self.link(sentence, Some(expr.span));
        self.action(source);
    }
}

fn declared(change: &ResourceChange) -> Option<Span> {
    change.declaration.as_ref().map(|declaration| declaration.span)
}

/// As much of a path as a value has.
fn reachable<'p>(value: &Value, path: &'p [Step]) -> &'p [Step] {
    let is_open = |length: &usize| {
        value.at(&path[..*length]).is_some()
            && !value.at(&path[..length - 1]).is_some_and(Value::is_sensitive)
    };
    let length = (1..=path.len())
        .take_while(|length| !matches!(path[length - 1], Step::Element(_)) && is_open(length));
    &path[..length.last().unwrap_or(path.len().min(1))]
}

/// The arguments of a block that are on a path, or inside its end.
fn held_at(change: &ResourceChange, path: &[Step]) -> Vec<Held> {
    let names =
        path.iter().filter_map(|step| if let Step::Attribute(name) = step { Some(name) } else { None });
    let mut held = change.declaration.as_ref().map(|block| arguments(&block.body)).unwrap_or_default();
    held.retain(|held| held.names.iter().zip(names.clone()).all(|(written, name)| written == name));
    held
}

/// Where a block writes a path, or else the block.
pub fn written_at(change: &ResourceChange, path: &[Step]) -> Option<Span> {
    held_at(change, path).first().map(|held| held.expr.span).or(declared(change))
}

/// Such as `` `port` goes from `80` to `443` ``.
pub fn transition(viewer: Viewer, change: &ResourceChange, path: &[Step]) -> String {
    let path = reachable(&change.after, reachable(&change.before, path));
    let at = |object: &Value| {
        concealed(viewer.run, object.at(path).unwrap_or(&Value::NULL), object).marked(object.marks())
    };
    let (before, after) = (at(&change.before), at(&change.after));
    let leaves = differences(&before, &after);
    let leaf =
        leaves.iter().find(|leaf| !leaf.is_blank() && !leaf.is_recomputed()).or(leaves.first()).cloned();
    let leaf = leaf.unwrap_or(Difference { path: String::new(), from: Some(before), to: Some(after) });
    let dot = if leaf.path.starts_with(char::is_alphabetic) { "." } else { "" };
    let path = format!("{}{dot}{}", Path(path.to_vec()), leaf.path);
    described(&Difference { path: path.trim_start_matches('.').to_owned(), ..leaf })
}

/// The entry of `replace_triggered_by` that fired, and the change that it names.
pub fn trigger<'a>(plan: &'a Plan, change: &'a ResourceChange) -> Option<(&'a Expr, &'a ResourceChange)> {
    change.declaration.as_ref()?.lifecycle.replace_triggered_by.iter().find_map(|expr| {
        let traversal = *expr.traversals().first()?;
        let reference = Reference::parse(traversal).ok()?;
        let attribute = traversal.attribute(reference.first_inner_step(traversal));
        let Subject::Resource(name) = reference.subject else { return None };
        let fires = |source: &&ResourceChange| {
            (source.action == Action::Update || source.action.is_replace())
                && attribute.is_none_or(|name| source.before.get(name) != source.after.get(name))
        };
        let first =
            InstanceAddress { module: change.address.module.clone(), resource: name, key: InstanceKey::None };
        let onward = &plan.changes[plan.changes.partition_point(|source| source.address < first)..];
        let is_instance = |source: &&ResourceChange| {
            source.address.module == first.module && source.address.resource == first.resource
        };
        Some((expr, onward.iter().take_while(is_instance).find(fires)?))
    })
}

/// The entry of a `depends_on` that puts off a read, with the name of the module call that has it.
pub fn tying_dependency<'a>(
    viewer: Viewer<'a>,
    read: &'a ResourceChange,
) -> Option<(Option<&'a str>, &'a Traversal)> {
    let (graph, awaited) = (&*viewer.step.graph, read.waits_for.as_ref()?);
    let module = graph.config.module_at(planscope_core::config::ROOT, &read.address.module)?;
    let own = graph.find(module, Item::Resource(read.address.resource.clone()));
    let modules = &graph.config.modules;
    let callers = std::iter::successors(modules[module].parent.as_ref(), |(parent, _)| {
        modules[*parent].parent.as_ref()
    });
    let calls = callers.filter_map(|(parent, call)| graph.find(*parent, Item::Expand(call.name.clone())));
    own.into_iter().chain(calls).find_map(|id| {
        let (call, written) = match &graph.nodes[id].kind {
            NodeKind::Expand(call) => (Some(call.name.as_str()), &call.depends_on),
            _ => (None, &read.declaration.as_ref()?.depends_on),
        };
        let leads_there = |target: &usize| {
            let reached = graph.closure([*target], |id| graph.resource(id).is_some());
            reached.iter().any(|id| graph.name(*id) == *awaited)
        };
        Some((call, written.get(graph.nodes[id].depends_on.iter().position(leads_there)?)?))
    })
}
