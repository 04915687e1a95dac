//! The whole run of a configuration, from Terraform 0.12 on.

#![no_main]

use planscope_fuzz::{explore, scenario};

libfuzzer_sys::fuzz_target!(|text: &str| {
    scenario(text, &["1.15.5", "1.5.7", "0.14.11", "0.12.31"]).map(explore);
});
