//! Objects that are destroyed or rewritten only because their addresses changed.

use std::collections::{BTreeMap, VecDeque};

use planscope_core::{Action, InstanceKey, Mode, Plan, Reason, ResourceChange};
use planscope_scenario::report::FindingKind;
use planscope_syntax::Span;
use planscope_value::{EcoString, Path, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Viewer;
use crate::chains::{Tracer, transition, written_at};
use crate::findings::diagnosis::Draft;
use crate::findings::{Diagnosis, MAX_FINDINGS, Remedy};
use crate::leaves::{differ_only_in_blanks, differences, is_blank, leaves};
use crate::words::{agreeing, counted};

/// The arguments that the configuration sets, and whose planned values are known.
fn settled_arguments(change: &ResourceChange) -> Vec<EcoString> {
    let configured = change.stages.iter().flat_map(|stages| stages.config.entries());
    let is_settled = |name: &str| change.after.get(name).is_some_and(Value::is_wholly_known);
    configured
        .filter(|(name, value)| !is_blank(value) && is_settled(name))
        .map(|(name, _)| name.clone())
        .collect()
}

/// Equal for two objects that agree in these arguments, blanks aside.
fn fingerprint(object: &Value, names: &[EcoString]) -> String {
    let chosen =
        Value::object(names.iter().map(|name| (name.clone(), object.attribute(name)))).unmarked_deep();
    let telling = leaves(&chosen).into_iter().filter(|(_, value)| !is_blank(value));
    telling.flat_map(|(path, value)| [path, value.to_json().to_string()]).collect()
}

/// The counted block around an instance: its address, the index in it, and the span of its `count`.
fn counted_block(viewer: Viewer, change: &ResourceChange) -> Option<(String, usize, Option<Span>)> {
    let address = &change.address;
    if let InstanceKey::Index(index) = address.key {
        let count =
            change.declaration.as_ref().and_then(|block| block.repetition.expr()).map(|expr| expr.span);
        return Some((address.module.qualify(&address.resource), index, count));
    }
    let (_, InstanceKey::Index(index)) = address.module.0.last()? else { return None };
    let config = &viewer.step.config;
    let call = config
        .module_at(planscope_core::config::ROOT, &address.module)
        .and_then(|id| config.modules[id].parent.as_ref());
    let module = address.module.to_string();
    Some((
        module.rsplit_once('[')?.0.to_owned(),
        *index,
        call.and_then(|(_, call)| Some(call.repetition.expr()?.span)),
    ))
}

pub fn shifted_lists(viewer: Viewer, plan: &Plan) -> Vec<Diagnosis> {
    let is_rewritten =
        |change: &ResourceChange| change.action == Action::Update || change.action.is_replace();
    if !plan.changes.iter().any(is_rewritten) {
        return vec![];
    }
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for change in plan.changes.iter().filter(|change| change.deposed.is_none()) {
        if let Some((block, index, _)) = counted_block(viewer, change) {
            groups.entry((block, &change.address.resource)).or_default().push((index, change));
        }
    }
    let mut seen = FxHashSet::default();
    let shift = |((block, _), instances): ((String, _), Vec<(usize, &ResourceChange)>)| {
        let (_, first) = *instances.iter().find(|(_, change)| is_rewritten(change))?;
        let mut names = settled_arguments(first);
        names.retain(|name| {
            !differ_only_in_blanks(&first.before.attribute(name), &first.after.attribute(name))
        });
        let old = instances.iter().filter(|(_, change)| !change.before.is_null());
        let old: FxHashMap<_, _> =
            old.clone().map(|(index, change)| (fingerprint(&change.before, &names), *index)).collect();
        // Without a value of its own for each instance, nothing says which went where.
        let is_telling = old.len() == instances.iter().filter(|(_, change)| !change.before.is_null()).count();
        let new = instances.iter().filter(|(_, change)| !change.after.is_null());
        let moves: Vec<_> = new
            .filter_map(|(new, change)| Some((*old.get(&fingerprint(&change.after, &names))?, *new)))
            .collect();
        let (from, index) = *moves.iter().find(|(old, new)| old != new).filter(|_| is_telling)?;
        let (_, first) = *instances.iter().find(|(at, _)| *at == index)?;
        let path = Path::attribute(names.first()?.clone());
        seen.insert(block.clone()).then(|| explain_shift(viewer, &block, first, &path, (from, index), moves))
    };
    groups.into_iter().filter_map(shift).take(MAX_FINDINGS).collect()
}

fn explain_shift(
    viewer: Viewer,
    block: &str,
    first: &ResourceChange,
    path: &Path,
    (from, to): (usize, usize),
    moves: Vec<(usize, usize)>,
) -> Diagnosis {
    let shifted = moves.iter().filter(|(old, new)| old != new).count();
    let verb = if first.action == Action::Update { "rewritten" } else { "replaced" };
    let title = format!(
        "{} of `{block}` {} {verb} only because {} position in a list changed",
        counted(shifted, "instance"),
        agreeing(shifted, "is", "are"),
        agreeing(shifted, "its", "their")
    );
    let count = counted_block(viewer, first).and_then(|(_, _, span)| span);
    let mut draft = Draft::new(viewer, FindingKind::ListShifts, &block, title, count);
    draft.why_at(count, "With `count`, Terraform knows an instance by its index, not by its values.");
    draft.why_at(
        written_at(first, path),
        format!("What was at `[{from}]` is now at `[{to}]`, so there {}.", transition(viewer, first, path)),
    );
    draft.chain(Tracer::of_argument(viewer, first, path));
    draft.advise(
        "Use `for_each` with a key from each element, and `moved` blocks to keep the objects that exist.",
    );
    if let Some(count) = count {
        draft.suggest(Remedy::KeyByElement(count, moves));
    }
    draft.done()
}

pub fn changed_addresses(viewer: Viewer, plan: &Plan) -> Option<Diagnosis> {
    let with = |action| {
        plan.changes.iter().filter(move |change| {
            change.action == action
                && change.deposed.is_none()
                && change.address.resource.mode == Mode::Managed
        })
    };
    with(Action::Delete).next()?;
    let mut pairs: Vec<(&ResourceChange, &ResourceChange)> = vec![];
    let mut taken = FxHashSet::default();
    // An instance of the same block is a likelier match than one of another.
    for is_same_block in [true, false] {
        let family = |change: &ResourceChange| {
            if is_same_block {
                change.address.without_keys()
            } else {
                change.address.resource.type_name.to_string()
            }
        };
        let mut destroyed = FxHashMap::<_, Vec<_>>::default();
        with(Action::Delete).for_each(|old| destroyed.entry(family(old)).or_default().push(old));
        let mut indexes = FxHashMap::default();
        for new in with(Action::Create) {
            let (family, names) = (family(new), settled_arguments(new));
            let Some(candidates) = destroyed.get(&family).filter(|_| is_same_block || !names.is_empty())
            else {
                continue;
            };
            let wanted = fingerprint(&new.after, &names);
            let index = indexes.entry((family, names)).or_insert_with_key(|(_, names)| {
                let mut index = FxHashMap::<_, VecDeque<&ResourceChange>>::default();
                for old in candidates {
                    index.entry(fingerprint(&old.before, names)).or_default().push_back(old);
                }
                index
            });
            let Some(alike) = index.get_mut(&wanted).filter(|_| !taken.contains(&new.address)) else {
                continue;
            };
            let old = std::iter::from_fn(|| alike.pop_front()).find(|old| !taken.contains(&old.address));
            if let Some(old) = old.filter(|old| is_same_object(old, new)) {
                taken.extend([&old.address, &new.address]);
                pairs.push((old, new));
            }
        }
    }
    explain_moves(viewer, &pairs)
}

fn is_same_object(old: &ResourceChange, new: &ResourceChange) -> bool {
    let leaves = differences(&old.before, &new.after);
    leaves
        .iter()
        .all(|leaf| leaf.is_blank() || leaf.to.as_ref().is_some_and(|value| !value.is_wholly_known()))
}

fn explain_moves(viewer: Viewer, pairs: &[(&ResourceChange, &ResourceChange)]) -> Option<Diagnosis> {
    let (old, new) = pairs.first()?;
    let title = format!(
        "{} {} destroyed and created again only because {} changed",
        counted(pairs.len(), "object"),
        agreeing(pairs.len(), "is", "are"),
        agreeing(pairs.len(), "its address", "their addresses")
    );
    let span = new.declaration.as_ref().map(|block| block.span);
    let mut draft = Draft::new(viewer, FindingKind::AddressChanged, &new.address, title, span);
    draft.why_at(
        span,
        format!(
            "The state has `{}`, and the configuration has `{}`, with the same arguments.",
            old.address, new.address
        ),
    );
    draft.why(match (old.reason, &old.address.key) {
        (Some(Reason::DeleteBecauseWrongRepetition), InstanceKey::Index(_)) => {
            "Terraform knows an object only by its address, and an index never equals a key, not even `0` and `\"0\"`."
        }
        _ => "Terraform knows an object only by its address, so it sees one gone and one new.",
    });
    draft.advise("If it is the same object, say so with a `moved` block.");
    draft.suggest(Remedy::Move(
        pairs.iter().map(|(old, new)| (old.address.to_string(), new.address.to_string())).collect(),
    ));
    Some(draft.done())
}
