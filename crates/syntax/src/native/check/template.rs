//! Quoted strings, heredocs and template files.

use std::borrow::Cow;

use super::Checker;
use super::collection::Derailed;
use crate::native::escapes::unescape_quoted;
use crate::native::lexer::{Kind, Pair, Token};
use crate::native::lower::Lowering;
use crate::{Expr, did_you_mean};

const KEYWORDS: [&str; 5] = ["if", "else", "endif", "for", "endfor"];
const ESCAPE_HINT: &str = "If this is meant for a shell or another program, write $${ to keep it as text.";

impl<'a> Checker<'a> {
    /// A text that is one template.
    pub fn template_file(&mut self) -> Option<Expr> {
        let range = self.peek().start..self.input.text.len();
        self.template(None);
        if self.faults > 0 {
            return None;
        }
        Lowering::template_file(self.input, &self.plain, range).map_err(|error| self.push(error)).ok()
    }

    /// The rest of a template that `pair` opened.
    pub(super) fn template(&mut self, pair: Option<Pair>) {
        let first = self.peek();
        let mut directives = vec![];
        loop {
            let token = self.advance();
            match token.kind {
                kind if kind == pair.map_or(Kind::End, Kind::Close) => break,
                Kind::Text if pair == Some(Pair::Quote) => drop(self.quoted_text(token)),
                Kind::Text => {}
                Kind::Open(Pair::Sequence) => {
                    let outcome = self.with_newlines_skipped(true, |checker| {
                        if checker.text(token).starts_with('$') {
                            checker.interpolation(first, pair)
                        } else {
                            checker.directive(token, &mut directives)
                        }
                    });
                    if outcome.is_err() {
                        self.skip_to_close(Pair::Sequence);
                    }
                }
                _ => {
                    let detail = if pair == Some(Pair::Heredoc) {
                        "A heredoc ends with its marker alone on a line, followed by a line break."
                    } else {
                        "The closing quote is missing."
                    };
                    self.report_first(token, "Unterminated template string", detail);
                    self.skip_to_close(pair.unwrap_or(Pair::Quote));
                    break;
                }
            }
        }
        self.balance(&directives);
    }

    pub(super) fn quoted_text(&mut self, token: Token) -> Cow<'a, str> {
        unescape_quoted(self.text(token), &mut |place| {
            let escape = Token { start: token.start + place.start, end: token.start + place.end, ..token };
            let detail = "The escapes are \\n, \\r, \\t, \\\", \\\\, \\uNNNN and \\UNNNNNNNN. For a backslash, as in \
                          a pattern or a Windows path, write two.";
            self.report(escape, "Invalid escape sequence", detail);
        })
    }

    fn interpolation(&mut self, template_start: Token, pair: Option<Pair>) -> Result<(), Derailed> {
        self.expression();
        if self.eat(Kind::Close(Pair::Sequence)) {
            return Ok(());
        }
        if self.at(Kind::End) || (self.at(Kind::Open(Pair::Quote)) && pair == Some(Pair::Quote)) {
            let detail = "A ${ in this string lacks its closing brace.";
            self.report_first(template_start, "Unclosed template interpolation sequence", detail);
            return Err(Derailed);
        }
        let detail = format!("Expected the }} that closes ${{. {ESCAPE_HINT}");
        Err(self.refuse_next("Extra characters after interpolation expression", &detail))
    }

    fn directive(&mut self, open: Token, directives: &mut Vec<(&'a str, Token)>) -> Result<(), Derailed> {
        let hint = "A directive is if, else, endif, for or endfor. To keep %{ as text, write %%{.";
        if !self.at(Kind::Name) {
            return Err(self.refuse_next("Invalid template directive", hint));
        }
        let keyword = self.text(self.peek());
        if !KEYWORDS.contains(&keyword) {
            let detail = format!("{hint}{}", did_you_mean(keyword, KEYWORDS));
            return Err(self.refuse_next("Invalid template control keyword", &detail));
        }
        self.advance();
        if keyword == "for" {
            self.for_names("Invalid 'for' directive")?;
        }
        if matches!(keyword, "if" | "for") {
            self.expression();
        }
        directives.push((keyword, Token { end: self.peek().end, ..open }));
        if self.eat(Kind::Close(Pair::Sequence)) {
            return Ok(());
        }
        Err(self
            .refuse_next(&format!("Extra characters in {keyword} marker"), "Expected the } that closes %{."))
    }

    fn balance(&mut self, directives: &[(&str, Token)]) {
        let mut open = vec![];
        for &(keyword, token) in directives {
            if matches!(keyword, "if" | "for") {
                open.push(keyword);
                continue;
            }
            match (open.pop(), keyword) {
                (Some("if"), "else") => open.push(keyword),
                (Some("if" | "else"), "endif") | (Some("for"), "endfor") => {}
                (innermost, _) => {
                    let detail = innermost.map_or("No directive is open here.", missing_end);
                    self.report(token, &format!("Unexpected {keyword} directive"), detail);
                }
            }
        }
        for keyword in open.into_iter().rev() {
            self.report(self.last, "Unexpected end of template", missing_end(keyword));
        }
    }
}

fn missing_end(keyword: &str) -> &'static str {
    if keyword == "for" {
        "An earlier %{ for } needs its %{ endfor } first."
    } else {
        "An earlier %{ if } needs its %{ endif } first."
    }
}
