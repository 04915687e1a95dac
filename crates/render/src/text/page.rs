//! Text on its way to a terminal or a log.

use std::fmt::Write;

use planscope_scenario::report::ChangeAction;
use planscope_scenario::{Behaviour, Product, Terraform};

/// Terraform wraps prose here when it does not know the terminal's width.
pub const WIDTH: usize = 77;

/// Output being written, with or without colour. Control characters are shown as escapes, so that no
/// text from a configuration or a state can drive a terminal.
#[derive(Debug, Default)]
pub struct Page {
    text: String,
    colour: bool,
    /// Whose wording to use.
    pub(super) terraform: Terraform,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Bold,
    Underline,
    Red,
    Green,
    Yellow,
    Cyan,
    Grey,
    BoldRed,
    BoldGreen,
    BoldYellow,
    BoldCyan,
}

impl Ink {
    fn code(self) -> &'static str {
        match self {
            Self::Bold => "1",
            Self::Underline => "4",
            Self::Red => "31",
            Self::Green => "32",
            Self::Yellow => "33",
            Self::Cyan => "36",
            Self::Grey => "90",
            Self::BoldRed => "1;31",
            Self::BoldGreen => "1;32",
            Self::BoldYellow => "1;33",
            Self::BoldCyan => "1;36",
        }
    }
}

impl Page {
    pub fn new(colour: bool) -> Self {
        Self { colour, ..Self::default() }
    }

    pub fn finish(self) -> String {
        self.text
    }

    pub fn push(&mut self, mut text: &str) -> &mut Self {
        while let Some(index) = text.find(|c: char| c.is_control() && c != '\n' && c != '\t') {
            let (plain, rest) = text.split_at(index);
            self.text.push_str(plain);
            let mut characters = rest.chars();
            match characters.next() {
                Some('\r') if rest.starts_with("\r\n") => self.text.push('\r'),
                Some(control) => drop(write!(self.text, "\\x{:02x}", u32::from(control))),
                None => {}
            }
            text = characters.as_str();
        }
        self.text.push_str(text);
        self
    }

    pub fn paint(&mut self, ink: Ink, text: &str) -> &mut Self {
        if !self.colour {
            return self.push(text);
        }
        self.text.extend(["\x1b[", ink.code(), "m"]);
        self.push(text).text.push_str("\x1b[0m");
        self
    }

    /// Writes wrapped lines, each after `margin`. A line that starts with a space is left as it is.
    pub fn prose(&mut self, margin: &str, text: &str) -> &mut Self {
        for paragraph in text.split('\n') {
            let mut column = 0;
            self.push(margin);
            for (index, word) in paragraph.split(' ').enumerate() {
                let length = word.chars().count();
                let overflows = column + 1 + length > WIDTH - margin.len() && length < WIDTH;
                if index > 0 && overflows && length > 0 && !paragraph.starts_with(' ') {
                    self.push("\n").push(margin);
                    column = 0;
                } else if index > 0 {
                    self.push(" ");
                    column += 1;
                }
                self.push(word);
                column += length;
            }
            self.push("\n");
        }
        self
    }

    pub(super) fn has(&self, behaviour: Behaviour) -> bool {
        self.terraform.has(behaviour)
    }

    /// One of Terraform's own sentences, as the product in use has it.
    pub(super) fn branded(&self, sentence: &str) -> String {
        match self.terraform.product {
            Product::Terraform => sentence.to_owned(),
            Product::OpenTofu => {
                sentence.replace("Terraform", "OpenTofu").replace("terraform apply", "tofu apply")
            }
        }
    }

    /// Writes a paragraph of Terraform's own.
    pub(super) fn say(&mut self, sentences: &str) -> &mut Self {
        self.prose("", &self.branded(sentences))
    }

    /// Writes what `content` writes. In colour it stands behind a rule, as Terraform's diagnostics do.
    pub(crate) fn framed(&mut self, ink: Ink, content: &mut dyn FnMut(&mut Self)) {
        if !self.colour || !self.has(Behaviour::BoxedDiagnostics) {
            return content(self.push("\n"));
        }
        let mut inside = Self { terraform: self.terraform, ..Self::new(true) };
        content(&mut inside);
        self.paint(ink, "╷").push("\n");
        for line in inside.text.lines() {
            self.paint(ink, "│").text.extend([" ", line, "\n"]);
        }
        self.paint(ink, "╵").push("\n");
    }

    /// Starts a line of a diff: the indentation, then the action's symbol and a space.
    pub(crate) fn start(&mut self, depth: usize, action: ChangeAction) -> &mut Self {
        self.text.extend(std::iter::repeat_n("    ", depth));
        match action {
            ChangeAction::NoOp => self.push("   "),
            ChangeAction::Create => self.push("  ").paint(Ink::Green, "+"),
            ChangeAction::Update => self.push("  ").paint(Ink::Yellow, "~"),
            ChangeAction::Delete => self.push("  ").paint(Ink::Red, "-"),
            ChangeAction::Read => self.push(" ").paint(Ink::Cyan, "<="),
            ChangeAction::DeleteThenCreate => self.paint(Ink::Red, "-").push("/").paint(Ink::Green, "+"),
            ChangeAction::CreateThenDelete => self.paint(Ink::Green, "+").push("/").paint(Ink::Red, "-"),
            ChangeAction::Forget => self.push(" ").paint(Ink::Red, "."),
        };
        self.push(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_control_characters_as_escapes() {
        let mut page = Page::new(true);
        page.paint(Ink::Red, "a\x1b[2J\u{9b}\rb").push("\tc\r\n");
        assert_eq!(page.finish(), "\x1b[31ma\\x1b[2J\\x9b\\x0db\x1b[0m\tc\r\n");
    }

    #[test]
    fn wraps_prose_but_not_indented_lines() {
        let long = "word ".repeat(20);
        let mut page = Page::default();
        page.prose("", &format!("{long}end\n {long}end"));
        let lengths: Vec<_> = page.finish().lines().map(str::len).collect();
        assert_eq!(lengths, [74, 28, 104]);
    }
}
