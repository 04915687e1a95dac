//! Changes to the providers and to the simulated remote objects.

use std::mem::discriminant;

use planscope_scenario::{Drift, Switch, Tweak};

use super::State;

/// Whether the two are positions of the same switch.
fn is_rival(a: &Tweak, b: &Tweak) -> bool {
    let is_shape = |tweak: &Tweak| matches!(tweak.switch, Switch::List | Switch::Set);
    (&a.subject, &a.path) == (&b.subject, &b.path)
        && (discriminant(&a.switch) == discriminant(&b.switch) || (is_shape(a) && is_shape(b)))
}

impl State {
    /// For a switch of two positions: back to the real provider if it was moved, or else to this one.
    pub fn flip(&mut self, tweak: &Tweak) {
        let is_moved = self.scenario().tweaks.iter().any(|other| is_rival(other, tweak));
        self.set_switch(tweak, !is_moved);
    }

    pub fn set_switch(&mut self, tweak: &Tweak, is_on: bool) {
        self.edit(|scenario| {
            scenario.tweaks.retain(|other| !is_rival(other, tweak));
            scenario.tweaks.extend(is_on.then(|| tweak.clone()));
        });
    }

    pub fn set_drift(&mut self, address: &str, drift: Option<Drift>) {
        self.view.subject = Some(address.to_owned());
        self.edit_revision(|revision| match drift {
            Some(drift) => drop(revision.drift.insert(address.to_owned(), drift)),
            None => drop(revision.drift.remove(address)),
        });
    }
}
