//! YAML in Terraform's layout: block style, quoted strings, and long strings folded.

use planscope_value::{Data, Value};

const FOLD_AFTER_COLUMN: usize = 80;
const MAX_PLAIN_KEY_BYTES: usize = 128;

#[derive(Default)]
struct Writer {
    text: String,
    column: usize,
}

pub(super) fn encode(value: &Value) -> String {
    let mut writer = Writer::default();
    writer.node(value, if value.element_count() == 0 { 2 } else { 0 });
    writer.start_line(0);
    if matches!(value.data(), Data::Null(_) | Data::Bool(_) | Data::Number(_)) {
        writer.push("...\n");
    }
    writer.text
}

impl Writer {
    /// Starts where the writer stands, and puts further lines at `indent`.
    fn node(&mut self, value: &Value, indent: usize) {
        match value.data() {
            Data::Null(_) | Data::Unknown(_) => self.push("null"),
            Data::Bool(flag) => self.push(&flag.to_string()),
            Data::Number(number) => self.push(&number.to_string()),
            Data::String(text) => self.string(text, indent),
            _ if value.element_count() == 0 => {
                self.push(if value.as_items().is_some() { "[]" } else { "{}" });
            }
            _ => {
                for (index, child) in value.values().enumerate() {
                    if index > 0 {
                        self.start_line(indent);
                    }
                    match value.entries().get(index) {
                        Some((key, _)) => self.entry(key, child, indent),
                        None => self.after("- ", child, indent),
                    }
                }
            }
        }
    }

    fn after(&mut self, marker: &str, value: &Value, indent: usize) {
        self.push(marker);
        self.node(value, indent + 2);
    }

    fn entry(&mut self, key: &str, value: &Value, indent: usize) {
        if key.len() > MAX_PLAIN_KEY_BYTES || key.contains(is_break) {
            self.after("? ", &key.into(), indent);
            self.start_line(indent);
            return self.after(": ", value, indent);
        }
        self.quoted(key, None);
        if value.element_count() == 0 {
            return self.after(": ", value, indent);
        }
        let indent = if value.as_items().is_some() { indent } else { indent + 2 };
        self.push(":");
        self.start_line(indent);
        self.node(value, indent);
    }

    fn string(&mut self, text: &str, indent: usize) {
        let has_trailing_space = text.split(is_break).any(|line| line.ends_with(' '));
        if !text.contains('\n') || has_trailing_space || !text.chars().all(is_printable) {
            return self.quoted(text, Some(indent));
        }
        self.push(if text.starts_with(|first| first == ' ' || is_break(first)) { "|2" } else { "|" });
        self.push(match text.strip_suffix(is_break) {
            None => "-\n",
            Some(rest) if rest.is_empty() || rest.ends_with(is_break) => "+\n",
            Some(_) => "\n",
        });
        for line in text.split_inclusive(is_break) {
            if !line.starts_with(is_break) {
                self.start_line(indent);
            }
            self.push(line);
        }
    }

    /// A key has no `indent`, as it is never folded.
    fn quoted(&mut self, text: &str, indent: Option<usize>) {
        self.push("\"");
        for (offset, character) in text.char_indices() {
            let (before, after) = (&text[..offset], &text[offset + character.len_utf8()..]);
            let may_fold =
                character == ' ' && !before.is_empty() && !before.ends_with(' ') && !after.is_empty();
            if let Some(indent) = indent.filter(|_| may_fold && self.column > FOLD_AFTER_COLUMN) {
                self.start_line(indent);
                self.push(if after.starts_with(' ') { "\\" } else { "" });
            } else if is_printable(character) && !is_break(character) && !matches!(character, '"' | '\\') {
                self.push(character.encode_utf8(&mut [0; 4]));
            } else {
                self.push(&escape(character));
            }
        }
        self.push("\"");
    }

    fn start_line(&mut self, indent: usize) {
        self.push(if self.column == 0 { "" } else { "\n" });
        self.push(&" ".repeat(indent));
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.column = if text.ends_with(is_break) { 0 } else { self.column + text.chars().count() };
    }
}

fn is_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_printable(character: char) -> bool {
    matches!(character, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && character != '\u{feff}'
}

fn escape(character: char) -> String {
    let mut named =
        "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\\u{85}\u{2028}\u{2029}".chars().zip("0abtnvfre\"\\NLP".chars());
    match (named.find(|(special, _)| *special == character), u32::from(character)) {
        (Some((_, letter)), _) => format!("\\{letter}"),
        (_, code @ ..=0xff) => format!("\\x{code:02X}"),
        (_, code @ ..=0xffff) => format!("\\u{code:04X}"),
        (_, code) => format!("\\U{code:08X}"),
    }
}
