//! `prevent_destroy`, which is deleted along with its block.

use planscope_core::config::ROOT;
use planscope_core::{Action, Plan};
use planscope_scenario::report::FindingKind;
use rustc_hash::FxHashSet;

use crate::Viewer;
use crate::chains::last_apply;
use crate::findings::diagnosis::Draft;
use crate::findings::{Diagnosis, MAX_FINDINGS, Remedy};

pub fn find(viewer: Viewer, plan: &Plan) -> Vec<Diagnosis> {
    let Some(earlier) = last_apply(viewer).map(|step| &step.config) else { return vec![] };
    let mut seen = FxHashSet::default();
    let orphans =
        plan.changes.iter().filter(|change| change.action == Action::Delete && change.declaration.is_none());
    let protected = orphans.map(|change| &change.address).filter(|address| {
        let module = earlier.module_at(ROOT, &address.module).map(|id| &earlier.modules[id].module);
        let block = module.and_then(|module| module.resources.get(&address.resource));
        block.is_some_and(|block| block.lifecycle.prevent_destroy) && seen.insert(address.without_keys())
    });
    let explain = |address: &planscope_core::InstanceAddress| {
        let title = format!("`{address}` is destroyed, though it had `prevent_destroy`");
        let mut draft = Draft::new(viewer, FindingKind::ProtectionGone, address, title, None);
        draft.why("`prevent_destroy` lives in the block, not in the state, so deleting the block deletes the protection.");
        draft.advise(
            "To stop managing the object and keep it, write a `removed` block with `destroy = false`.",
        );
        draft.suggest(Remedy::Forget(address.without_keys()));
        draft.done()
    };
    protected.map(explain).take(MAX_FINDINGS).collect()
}
