//! A link or a scenario file, and the run that opening it starts.

#![no_main]

use planscope_fuzz::{ask, explore};
use planscope_scenario::report::{Request, Response};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Response::Link(link) = ask(&Request::OpenLink(text.into())) {
        explore(link.scenario);
    }
});
