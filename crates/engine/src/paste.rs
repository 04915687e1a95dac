//! Answers about pasted output. Nothing else in the engine reaches the readers.

use std::cell::RefCell;

use planscope_paste::Detail;
use planscope_provider::pack::catalogue::Listing;
use planscope_scenario::Scenario;
use planscope_scenario::report::{PasteProduct, Response};

use crate::library::{Library, pack_file};

pub fn answer(library: &Library, paste: &str, product: PasteProduct) -> Response {
    let missing = RefCell::new(vec![]);
    let packs = |listing: Listing| {
        let pack = library.pack(&Scenario::default(), listing.provider, Some(listing.version));
        missing.borrow_mut().extend(pack.is_none().then(|| pack_file(listing)));
        pack
    };
    let response = match product {
        PasteProduct::Explanation => Ok(Response::Paste(Box::new(planscope_paste::read(paste, &packs)))),
        PasteProduct::Markdown => planscope_paste::explain(paste, &packs, Detail::TEXT)
            .map(|explanation| Response::Markdown(planscope_paste::markdown(&explanation))),
        PasteProduct::Scenario => planscope_paste::scenario(paste, &packs).map(Response::Rebuilt),
    };
    match missing.into_inner() {
        missing if missing.is_empty() => response.unwrap_or_else(Response::Failed),
        missing => Response::NeedPacks(missing),
    }
}
