mod dirt;
mod errors;
mod limits;
mod plans;
mod reports;
mod round_trip;
mod secrets;

use std::rc::Rc;

use planscope_provider::pack::Pack;
use planscope_provider::pack::catalogue::Listing;
use planscope_render::Page;
use planscope_scenario::report::Explanation;

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests");

fn recorded(name: &str) -> String {
    std::fs::read_to_string(format!("{TESTS}/pastes/{name}")).unwrap()
}

#[expect(clippy::unnecessary_wraps, reason = "the readers take a function that may lack a pack")]
fn packs(listing: Listing) -> Option<Rc<Pack>> {
    thread_local!(static PACKS: planscope_provider::pack::Packs = planscope_packs::all());
    Some(PACKS.with(|packs| packs.get(listing.provider, Some(listing.version)).unwrap().clone()))
}

#[track_caller]
fn explain(paste: &str) -> Explanation {
    planscope_paste::explain(paste, &packs).unwrap()
}

fn text(paste: &str) -> String {
    planscope_paste::explain(paste, &packs).map_or_else(
        |problem| problem,
        |explanation| {
            let mut page = Page::default();
            planscope_paste::text(&explanation, &mut page);
            page.finish()
        },
    )
}

/// Checks that the answer holds each piece, wherever its lines break. A piece after `!` must be absent.
#[track_caller]
fn check(paste: &str, pieces: &[&str]) {
    let answer = text(paste);
    let line = answer.split_whitespace().collect::<Vec<_>>().join(" ");
    for piece in pieces {
        let holds =
            piece.strip_prefix('!').map_or_else(|| line.contains(piece), |piece| !line.contains(piece));
        assert!(holds, "{piece:?} fails on:\n{answer}");
    }
}
