//! Made-up values that look random and are the same in every run.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use ecow::EcoString;
use planscope_value::Value;
use sha2::{Digest, Sha256};

pub(crate) const HEX_DIGITS: &str = "0123456789abcdef";

/// The source of chance for one call to the API.
pub(crate) struct Dice {
    seed: String,
    rolls: Cell<u32>,
    inventions: Cell<u32>,
    made_up: RefCell<MadeUp>,
}

/// The strings that no real API gave.
#[derive(Clone, Debug, Default)]
pub(crate) struct MadeUp {
    pub invented: BTreeSet<EcoString>,
    /// Those whose very shape is a guess.
    pub guessed: BTreeSet<EcoString>,
}

impl Dice {
    pub fn new(seed: String) -> Self {
        Self { seed, rolls: Cell::new(0), inventions: Cell::new(0), made_up: RefCell::default() }
    }

    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        self.note_invention();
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

    /// Grows whenever something made up is used, which tells whether a result rests on any.
    pub fn inventions(&self) -> u32 {
        self.inventions.get()
    }

    pub fn note_invention(&self) {
        self.inventions.set(self.inventions.get() + 1);
    }

    /// Remembers that a value is made up. Beside its made-up strings an object may hold plain words, which
    /// would be wrongly labelled wherever else they stand; those have no digits.
    pub fn label(&self, value: &Value, is_guess: bool) {
        let MadeUp { invented, guessed } = &mut *self.made_up.borrow_mut();
        value.walk(&mut |path, inner| {
            let is_made_up =
                |text: &&EcoString| path.is_empty() || text.contains(|each: char| each.is_ascii_digit());
            let text = inner.as_string().filter(|text| !text.is_empty()).filter(is_made_up);
            invented.extend(text.cloned());
            guessed.extend(text.filter(|_| is_guess).cloned());
            true
        });
    }

    /// Remembers that the text is made up.
    pub fn invented(&self, text: impl Into<EcoString>) -> Value {
        let value = Value::string(text);
        self.label(&value, true);
        value
    }

    pub fn into_made_up(self) -> MadeUp {
        self.made_up.into_inner()
    }
}
