//! Choosing versions, and comparing them.

mod comparing;
mod contrast;
mod hints;
mod pickers;
mod timeline;

pub use hints::hints;
pub use pickers::pickers;
pub use timeline::timeline;

use planscope_scenario::report::{Choice, OutcomeKind, Stretch};
use yew::prelude::*;

use super::parts::button;
use crate::state::{Page, State, Tab};

fn compare_button(page: &Page, class: &'static str) -> Html {
    let open = |state: &mut State| {
        state.view.tab = Some(Tab::Versions);
        state.view.jump_to_views = Some(crate::same::Same::new(()));
    };
    button(class, "Compare versions", page.click(open))
}

/// Runs every step on the newest version of a stretch.
fn use_button(page: &Page, stretch: &Stretch) -> Html {
    let choice: Choice = stretch.last.clone();
    let label = format!("Use {}", choice.title());
    button("link", &label, page.click(move |state| state.edit(|scenario| choice.apply(scenario))))
}

/// The tone and the icon.
fn look(kind: OutcomeKind) -> (&'static str, &'static str) {
    match kind {
        OutcomeKind::Passes => ("ok", "check"),
        OutcomeKind::DiffReturns => ("warning", "loop"),
        OutcomeKind::Fails => ("error", "cross"),
        OutcomeKind::NotComparable => ("idle", "minus"),
    }
}
