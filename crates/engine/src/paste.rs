//! Answers about pasted output. Nothing else in the engine reaches the readers.

use std::cell::RefCell;

use planscope_provider::pack::catalogue::Listing;
use planscope_scenario::Scenario;
use planscope_scenario::report::{Explanation, PackFile, PasteProduct, Reproduction, Response};

use crate::library::{Library, pack_file};

pub fn answer(library: &Library, paste: &str, product: &PasteProduct) -> Response {
    let missing = RefCell::new(vec![]);
    let packs = |listing: Listing| {
        let pack = library.pack(&Scenario::default(), listing.provider, Some(listing.version));
        missing.borrow_mut().extend(pack.is_none().then(|| pack_file(listing)));
        pack
    };
    let response = match product {
        PasteProduct::Explanation => Ok(Response::Paste(Box::new(planscope_paste::read(paste, &packs)))),
        PasteProduct::Markdown => planscope_paste::explain(paste, &packs)
            .map(|explanation| Response::Markdown(planscope_paste::markdown(&explanation))),
        PasteProduct::Json => planscope_paste::explain(paste, &packs)
            .map(|explanation| json(library, &explanation).map_or_else(Response::NeedPacks, Response::Json)),
        PasteProduct::Scenario => planscope_paste::scenario(paste, &packs).map(Response::Rebuilt),
        PasteProduct::Change(plan, is_drift, address) => {
            planscope_paste::change(paste, &packs, *plan, *is_drift, address).map(Response::Change)
        }
    };
    match missing.into_inner() {
        missing if missing.is_empty() => response.unwrap_or_else(Response::Failed),
        missing => Response::NeedPacks(missing),
    }
}

fn json(library: &Library, explanation: &Explanation) -> Result<String, Vec<PackFile>> {
    let reproduction = explanation.bug_report.as_ref().map(|report| {
        library.run(&report.scenario).map(|run| Reproduction::of(&report.symptoms, &crate::report::of(&run)))
    });
    Ok(planscope_paste::to_json(explanation, reproduction.transpose()?.as_ref()).to_string())
}
