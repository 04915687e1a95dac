//! Pasted output, and all that is made from it.

#![no_main]

use planscope_fuzz::ask;
use planscope_scenario::report::{PasteProduct, Request};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for product in [PasteProduct::Explanation, PasteProduct::Markdown, PasteProduct::Scenario] {
        ask(&Request::Paste(text.into(), product));
    }
});
