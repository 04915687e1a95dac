//! A quick way to tell that an update is real, without reading its values.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// What a change removes, less what it adds, wherever that stands. Noise only moves values and swaps
/// blanks, so it always leaves nothing.
#[derive(Default)]
pub struct Balance(u64);

impl Balance {
    /// Takes a value as the plan prints it.
    pub fn remove(&mut self, value: &str) {
        self.0 = self.0.wrapping_sub(digest(value));
    }

    pub fn add(&mut self, value: &str) {
        self.0 = self.0.wrapping_add(digest(value));
    }

    pub fn is_upset(&self) -> bool {
        self.0 != 0
    }
}

fn digest(value: &str) -> u64 {
    // Up to 0.11 every value is printed as a string.
    let is_blank = matches!(value, "\"\"" | "null" | "0" | "false" | "[]" | "{}" | "\"0\"" | "\"false\"");
    if is_blank { 0 } else { FxBuildHasher.hash_one(value) }
}
