//! Pasted output, and the scenario made from it.

#![no_main]

use std::rc::Rc;

use planscope_provider::pack::catalogue::Listing;
use planscope_provider::pack::{Pack, Packs};

thread_local! {
    static PACKS: Packs = planscope_packs::all();
}

fn open(listing: Listing) -> Option<Rc<Pack>> {
    PACKS.with(|packs| packs.get(listing.provider, Some(listing.version)).cloned())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    planscope_paste::read(text, &open);
    planscope_paste::without_sensitive(text, &open);
    planscope_paste::scenario(text, &open).ok();
});
