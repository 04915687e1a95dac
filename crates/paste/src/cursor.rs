//! Reading text whose spaces cannot be trusted, because terminals and people break lines anywhere.

use planscope_value::EcoString;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(rest: &'a str) -> Self {
        Self { rest }
    }

    pub fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_ascii_start();
    }

    /// Steps over an ASCII phrase if it comes next, whatever spaces either has.
    pub fn eat(&mut self, phrase: &str) -> bool {
        let (bytes, mut at) = (self.rest.as_bytes(), 0);
        for wanted in phrase.bytes().filter(|byte| *byte != b' ') {
            while bytes.get(at).is_some_and(u8::is_ascii_whitespace) {
                at += 1;
            }
            if bytes.get(at) != Some(&wanted) {
                return false;
            }
            at += 1;
        }
        self.rest = &self.rest[at..];
        true
    }

    pub fn expect(&mut self, phrase: &str) -> Option<()> {
        self.eat(phrase).then_some(())
    }

    pub fn sees(mut self, phrase: &str) -> bool {
        self.eat(phrase)
    }

    /// Steps over the next occurrence of a phrase, and gives what came before it.
    pub fn until(&mut self, phrase: &str) -> Option<&'a str> {
        let first_word = phrase.split(' ').next()?;
        let (text, mut after) = (self.rest, *self);
        let (start, _) = text.match_indices(first_word).find(|(start, _)| {
            after.rest = &text[*start..];
            after.eat(phrase)
        })?;
        *self = after;
        Some(text[..start].trim())
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    pub fn count(&mut self) -> Option<usize> {
        self.skip_spaces();
        self.take_while(|c| c.is_ascii_digit()).parse().ok()
    }

    /// A string as it is written, with its quotes.
    pub fn quoted(&mut self) -> Option<&'a str> {
        let text = Some(self.rest.trim_ascii_start()).filter(|text| text.starts_with('"'))?;
        let mut end = 1;
        while *text.as_bytes().get(end)? != b'"' {
            end += 1 + usize::from(text.as_bytes()[end] == b'\\');
        }
        self.rest = &text[end + 1..];
        Some(&text[..=end])
    }

    /// A string in double quotes, with the escapes of Go or JSON.
    pub fn string(&mut self) -> Option<EcoString> {
        let mut rest = self.rest.trim_ascii_start().strip_prefix('"')?;
        let mut text = EcoString::new();
        loop {
            let (plain, special) = rest.split_at(rest.bytes().position(|byte| matches!(byte, b'"' | b'\\'))?);
            text.push_str(plain);
            if let Some(after) = special.strip_prefix('"') {
                self.rest = after;
                return Some(text);
            }
            let (character, after) = escape(&special[1..])?;
            text.push(character);
            rest = after;
        }
    }
}

/// `text` follows a backslash.
fn escape(text: &str) -> Option<(char, &str)> {
    let letter = text.chars().next()?;
    let rest = &text[letter.len_utf8()..];
    let digits = match letter {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        _ => {
            let control = (7..).zip("abtnvfr".chars()).find(|(_, name)| *name == letter);
            return Some((control.map_or(letter, |(code, _): (u8, _)| code.into()), rest));
        }
    };
    let (code, rest) = rest.split_at_checked(digits)?;
    Some((char::from_u32(u32::from_str_radix(code, 16).ok()?).unwrap_or(char::REPLACEMENT_CHARACTER), rest))
}

pub fn is_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

/// Whether a string is still open at the end of the text.
pub fn ends_in_string(text: &str) -> bool {
    let (mut is_open, mut bytes) = (false, text.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_open = !is_open,
            b'\\' => drop(bytes.next()),
            _ => {}
        }
    }
    is_open
}

/// The text up to a length that suits one line, without a backtick that would end its code span.
pub fn shortened(text: &str, length: usize) -> String {
    let start = &text[..text.floor_char_boundary(length)];
    start.replace('`', "'") + if start.len() < text.len() { "…" } else { "" }
}
