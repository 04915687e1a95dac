//! HCL1, HIL and the whole run before Terraform 0.12.

#![no_main]

use planscope_fuzz::{explore, scenario};

libfuzzer_sys::fuzz_target!(|text: &str| {
    scenario(text, &["0.11.14", "0.9.11", "0.7.8", "0.6.16"]).map(explore);
});
