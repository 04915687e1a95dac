//! The resources of a plan, parted into real changes and noise.

use planscope_scenario::report::ChangeAction::{
    self, CreateThenDelete, Delete, DeleteThenCreate, NoOp, Update,
};
use planscope_scenario::report::ResourceDiff;
use rustc_hash::FxHashSet;

use super::pattern::Pattern;
use super::tree::{Tree, forces_replacement};
use super::{Change, Form, NO_ADDRESS};
use crate::schemas::Schemas;

/// How many real changes keep their attributes, and how many that are noise.
pub const MAX_TREES: usize = 1000;

#[derive(Default)]
pub struct Listing {
    /// What destroys something comes first.
    pub real: Vec<ResourceDiff>,
    /// They would be noise, if part of them were not missing.
    pub doubtful: Vec<ResourceDiff>,
    pub noise: Vec<ResourceDiff>,
    /// The addresses of those with lines that are missing or can't be read.
    pub cut: Vec<String>,
}

impl Listing {
    pub fn of(changes: &[Change], form: Form, schemas: &Schemas) -> Self {
        let (mut listing, mut trees, mut noise_patterns) = (Self::default(), 0, FxHashSet::default());
        listing.real.reserve(changes.len());
        let ranked = (0..3).flat_map(|wanted| changes.iter().filter(move |it| rank(it.action) == wanted));
        for change in ranked {
            let resource_type = crate::address::resource_type(&change.address);
            let mut diff = ResourceDiff {
                address: change.address.to_string(),
                resource_type: resource_type.to_owned(),
                action: change.action,
                headline: change.headline.to_owned(),
                ..ResourceDiff::default()
            };
            let can_be_noise = change.action == Update && change.reasons.is_empty();
            let is_in_doubt = can_be_noise && !change.is_plainly_real;
            // So much noise comes from many instances of a few resources.
            let has_pattern = is_in_doubt && !change.is_cut && !change.texts.is_empty();
            let pattern = (has_pattern && listing.noise.len() >= MAX_TREES)
                .then(|| Pattern::of(resource_type, &change.texts));
            if pattern.as_ref().is_some_and(|pattern| noise_patterns.contains(pattern)) {
                listing
                    .noise
                    .push(ResourceDiff { reason: Some(ResourceDiff::ONLY_NOISE.to_owned()), ..diff });
                continue;
            }
            let is_wanted = diff.has_both_sides() && trees < MAX_TREES;
            let tree = (is_wanted || is_in_doubt).then(|| Tree::of(change, form, schemas));
            let is_cut = tree.as_ref().map_or(change.is_cut, |tree| tree.is_cut);
            let seems_noise = can_be_noise && tree.as_ref().is_some_and(|tree| tree.seems_noise);
            diff.reason = reason(change, form, tree.as_ref());
            diff.attributes = tree.map(|tree| tree.nodes).filter(|_| is_wanted || seems_noise);
            listing.cut.extend((is_cut && change.address != NO_ADDRESS).then(|| diff.address.clone()));
            if seems_noise {
                noise_patterns.extend(pattern.filter(|_| !is_cut));
                let list = if is_cut { &mut listing.doubtful } else { &mut listing.noise };
                if list.len() >= MAX_TREES {
                    drop_tree(&mut diff);
                }
                list.push(diff);
            } else {
                trees += usize::from(is_wanted);
                listing.real.push(diff);
            }
        }
        listing
    }
}

/// Without its attributes, only the reason can tell that a change is noise.
pub fn drop_tree(diff: &mut ResourceDiff) {
    if diff.is_noise() {
        diff.reason = Some(ResourceDiff::ONLY_NOISE.to_owned());
    }
    diff.attributes = None;
}

/// Terraform's own reasons, and why the tree lacks what one would look for in it.
fn reason(change: &Change, form: Form, tree: Option<&Tree>) -> Option<String> {
    let lack = tree.filter(|tree| form != Form::Stream && !tree.is_cut).and_then(|Tree { nodes, .. }| {
        if change.action == Update && nodes.iter().all(|node| node.action == NoOp) {
            return Some("no value differs, so the change is in what is hidden or marked sensitive");
        }
        let is_forced =
            form != Form::Json && change.headline == "must be replaced" && change.reasons.is_empty();
        (is_forced && !nodes.iter().any(forces_replacement))
            .then_some("Terraform's text does not mark what forces it")
    });
    let reasons: Vec<&str> = change.reasons.iter().map(String::as_str).chain(lack).collect();
    (!reasons.is_empty()).then(|| reasons.join("; "))
}

fn rank(action: ChangeAction) -> u8 {
    match action {
        Delete | DeleteThenCreate | CreateThenDelete => 0,
        Update => 1,
        _ => 2,
    }
}
