//! Made-up values that look random and are the same in every run.

use std::cell::{Cell, RefCell};

use ecow::EcoString;
use planscope_value::Value;
use sha2::{Digest, Sha256};

pub(crate) const HEX_DIGITS: &str = "0123456789abcdef";

/// The source of chance for one call to the API.
pub(crate) struct Dice {
    seed: String,
    rolls: Cell<u32>,
    invented: RefCell<Vec<EcoString>>,
}

impl Dice {
    pub fn new(seed: String) -> Self {
        Self { seed, rolls: Cell::new(0), invented: RefCell::default() }
    }

    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        std::iter::repeat_with(|| {
            let roll = self.rolls.replace(self.rolls.get() + 1);
            Sha256::new().chain_update(&self.seed).chain_update(roll.to_le_bytes()).finalize()
        })
        .flatten()
    }

    pub fn text(&self, alphabet: &str, length: usize) -> String {
        let letters: Vec<char> = alphabet.chars().collect();
        let picks = self.bytes().map_while(|byte| usize::from(byte).checked_rem(letters.len()));
        picks.take(length).map(|index| letters[index]).collect()
    }

    pub fn uuid(&self) -> String {
        let hex = self.text(HEX_DIGITS, 30);
        format!("{}-{}-4{}-a{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..])
    }

    /// Remembers that the text is made up.
    pub fn invented(&self, text: impl Into<EcoString>) -> Value {
        let text = text.into();
        self.invented.borrow_mut().push(text.clone());
        Value::string(text)
    }

    pub fn into_invented(self) -> Vec<EcoString> {
        self.invented.into_inner()
    }
}
