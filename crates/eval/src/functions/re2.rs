//! Rewrites a pattern from Go's RE2 syntax into that of `regex-lite`.
//!
//! `regex-lite` is small because it has no Unicode tables. So a class such as `\pL` is written out
//! for ASCII and for the other characters of the one string that it will be tried on.

use std::collections::BTreeSet;

use super::unicode_class::UnicodeClass;

/// RE2's own limit.
const MAX_REPEAT: u32 = 1000;

/// The library refuses a pattern long before this size.
const MAX_SIZE: usize = 1 << 20;

type Parsed<T> = Result<T, &'static str>;

#[derive(Default)]
pub(super) struct Translation {
    pub pattern: String,
    /// One for each group that captures; empty if it has no name.
    pub group_names: Vec<String>,
    /// About how many states it has once its counts are written out.
    pub size: usize,
    pub is_approximate: bool,
}

/// The characters of `subject` that the translation of `pattern` depends on.
pub(super) fn alphabet(pattern: &str, subject: &str) -> String {
    if subject.is_ascii() || !["\\p", "\\P", "(?i"].iter().any(|feature| pattern.contains(feature)) {
        return String::new();
    }
    subject.chars().filter(|character| !character.is_ascii()).collect::<BTreeSet<_>>().into_iter().collect()
}

/// A `partial` translation captures nothing, and also matches wherever the text ends in the middle of a match.
pub(super) fn translate(pattern: &str, alphabet: &str, partial: bool) -> Parsed<Translation> {
    let out = Translation { size: 1, ..Translation::default() };
    let mut translator =
        Translator { rest: pattern, alphabet, partial, out, open_groups: vec![], last_start: 0 };
    translator.run()?;
    translator.out.is_approximate = pattern.contains("(?i") && !pattern.is_ascii() && !alphabet.is_empty();
    Ok(translator.out)
}

struct Translator<'a> {
    rest: &'a str,
    alphabet: &'a str,
    partial: bool,
    out: Translation,
    /// The size before each group that is still open, and before what a count would repeat.
    open_groups: Vec<usize>,
    last_start: usize,
}

impl<'a> Translator<'a> {
    fn run(&mut self) -> Parsed<()> {
        let mut follows_repeat = false;
        while !self.rest.is_empty() {
            if let Some(repeat) = self.repeat()? {
                if follows_repeat {
                    return Err("one repetition follows another");
                }
                self.push(repeat);
                follows_repeat = true;
                continue;
            }
            follows_repeat = false;
            if let Some(members) = self.named_class()? {
                self.atom(&format!("[{members}]"));
            } else if let Some(symbol) =
                ["\\A", "\\z", "\\b", "\\B", "^", "$", "."].into_iter().find(|text| self.eat(text))
            {
                self.atom(symbol);
            } else if self.eat("\\Q") {
                let (quoted, rest) = self.rest.split_once("\\E").unwrap_or((self.rest, ""));
                self.rest = rest;
                quoted.chars().for_each(|literal| self.atom(&escaped(literal)));
            } else if self.eat("|") {
                self.push("|");
            } else if self.eat(")") {
                self.push(")");
                self.last_start = self.open_groups.pop().unwrap_or(0);
            } else if self.eat("(") {
                self.group()?;
            } else if self.eat("[") {
                self.class()?;
            } else {
                let literal = self.character()?;
                self.atom(&escaped(literal));
            }
        }
        Ok(())
    }

    /// Adds what matches one character, or one place.
    fn atom(&mut self, text: &str) {
        self.last_start = self.out.size;
        if self.partial { self.push(&format!("(?:{text}|\\z)")) } else { self.push(text) }
    }

    fn push(&mut self, text: &str) {
        self.out.pattern.push_str(text);
        self.out.size += 1 + text.len() / 64;
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, most: usize, wanted: impl Fn(&u8) -> bool) -> &'a str {
        self.take(self.rest.bytes().take(most).take_while(wanted).count())
    }

    fn next(&mut self) -> Parsed<char> {
        let character = self.rest.chars().next().ok_or("it ends too early")?;
        self.take(character.len_utf8());
        Ok(character)
    }

    /// `*`, `+`, `?` or a count in braces, perhaps lazy. Any other brace is a literal.
    fn repeat(&mut self) -> Parsed<Option<&'a str>> {
        let mut length = 1;
        if !self.rest.starts_with(['*', '+', '?']) {
            let Some(inside) = self.rest.strip_prefix('{') else { return Ok(None) };
            let after =
                inside.trim_start_matches(|character: char| character.is_ascii_digit() || character == ',');
            let counts = &inside[..inside.len() - after.len()];
            let (least, most) =
                counts.split_once(',').filter(|(_, most)| !most.is_empty()).unwrap_or_else(|| {
                    let least = counts.strip_suffix(',').unwrap_or(counts);
                    (least, least)
                });
            let count = |digits: &str| {
                digits.parse::<u32>().ok().filter(|_| digits == "0" || !digits.starts_with('0'))
            };
            let (Some(least), Some(most), true) = (count(least), count(most), after.starts_with('}')) else {
                return Ok(None);
            };
            if least > most || most > MAX_REPEAT {
                return Err("a count must run upwards, to 1000 at most");
            }
            let copies = (self.out.size + 1).saturating_sub(self.last_start).saturating_mul(most as usize);
            self.out.size = self.out.size.saturating_add(copies).min(MAX_SIZE);
            length = counts.len() + 2;
        }
        Ok(Some(self.take(length + usize::from(self.rest[length..].starts_with('?')))))
    }

    fn group(&mut self) -> Parsed<()> {
        self.open_groups.push(self.out.size);
        let opening = if self.partial { "(?:" } else { "(" };
        if self.eat("?P<") || self.eat("?<") {
            let name = self.take_while(usize::MAX, |byte| byte.is_ascii_alphanumeric() || *byte == b'_');
            if name.is_empty() || !self.eat(">") {
                return Err("a group needs a name of letters, digits and _, and there is no lookbehind");
            }
            self.out.group_names.push(name.to_owned());
            self.push(opening);
        } else if self.eat("?") {
            let flags = self.take_while(usize::MAX, |byte| b"imsU-".contains(byte));
            let end @ (':' | ')') = self.next()? else {
                return Err("(? takes the flags i, m, s and U, and there is no lookahead");
            };
            self.push(&format!("(?{flags}{end}"));
            if end == ')' {
                self.open_groups.pop();
            }
        } else {
            self.out.group_names.push(String::new());
            self.push(opening);
        }
        Ok(())
    }

    fn class(&mut self) -> Parsed<()> {
        let mut class = String::from(if self.eat("^") { "[^" } else { "[" });
        let start = class.len();
        while class.len() == start || !self.eat("]") {
            if let Some(end) = self.rest.strip_prefix("[:").and_then(|name| name.find(":]")) {
                class += &posix_class(self.take(end + 4))?;
            } else if let Some(members) = self.named_class()? {
                class += &members;
            } else {
                class += &escaped(self.character()?);
                if !self.rest.starts_with("-]") && self.eat("-") {
                    class = format!("{class}-{}", escaped(self.character()?));
                }
            }
        }
        self.atom(&(class + "]"));
        Ok(())
    }

    /// `\d`, `\pL` and the like, as the inside of a class.
    fn named_class(&mut self) -> Parsed<Option<String>> {
        let perl = [
            ("\\d", "0-9"),
            ("\\D", "[:^digit:]"),
            ("\\w", "[:word:]"),
            ("\\W", "[:^word:]"),
            // Without the vertical tab.
            ("\\s", "\\t\\n\\f\\r "),
            ("\\S", "\\x0B[:^space:]"),
        ];
        if let Some((_, members)) = perl.into_iter().find(|(name, _)| self.eat(name)) {
            return Ok(Some(members.into()));
        }
        let is_negated = self.eat("\\P");
        if !is_negated && !self.eat("\\p") {
            return Ok(None);
        }
        let name = if self.eat("{") {
            let name = self.take(self.rest.find('}').ok_or("a class name lacks its }")?);
            self.take(1);
            name
        } else {
            self.take_while(1, u8::is_ascii)
        };
        let class =
            UnicodeClass::named(name.trim_start_matches('^')).ok_or("there is no such Unicode class")?;
        let wanted = is_negated == name.starts_with('^');
        let members = ('\0'..='\x7f')
            .chain(self.alphabet.chars())
            .filter(|character| class.contains(*character) == wanted);
        // A class may not be empty, and no text holds this noncharacter.
        Ok(Some(members.chain([char::MAX]).map(escaped).collect()))
    }

    /// One literal character, which may be escaped.
    fn character(&mut self) -> Parsed<char> {
        const BAD_ESCAPE: &str = "it has an escape that RE2 does not know";
        if !self.eat("\\") {
            return self.next();
        }
        let is_octal = |byte: &u8| (b'0'..=b'7').contains(byte);
        let (digits, radix) =
            if self.rest.starts_with('0') || self.rest.bytes().take(2).filter(is_octal).count() == 2 {
                (self.take_while(3, is_octal), 8)
            } else if self.eat("x{") {
                let digits = self.take_while(usize::MAX, u8::is_ascii_hexdigit);
                (if self.eat("}") { digits } else { "" }, 16)
            } else if self.eat("x") {
                (
                    Some(self.take_while(2, u8::is_ascii_hexdigit))
                        .filter(|digits| digits.len() == 2)
                        .unwrap_or(""),
                    16,
                )
            } else {
                let letter = self.next()?;
                let control = "afnrtv".find(letter).map(|index| char::from(b"\x07\x0c\n\r\t\x0b"[index]));
                return control
                    .or((letter.is_ascii() && !letter.is_ascii_alphanumeric()).then_some(letter))
                    .ok_or(BAD_ESCAPE);
            };
        u32::from_str_radix(digits, radix).ok().and_then(char::from_u32).ok_or(BAD_ESCAPE)
    }
}

fn escaped(character: char) -> String {
    // With `(?i)`, `regex-lite` refuses an escaped letter at the end of a range.
    if character.is_ascii_alphabetic() {
        return character.into();
    }
    format!("\\x{{{:x}}}", u32::from(character))
}

fn posix_class(class: &str) -> Parsed<String> {
    const NAMES: &str = "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";
    let name = class[2..class.len() - 2].trim_start_matches('^');
    if NAMES.split(' ').any(|known| known == name) {
        Ok(class.into())
    } else {
        Err("there is no such [:class:]")
    }
}
