//! The blocks and arguments of a file, read from its tokens alone so that half-typed text has them too.

use std::ops::Range;

use planscope_syntax::lexer::{self, Kind, Mode, Pair, Token};

pub struct Outline<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    /// In source order, each after the block that holds it.
    pub items: Vec<Item<'a>>,
}

pub struct Item<'a> {
    pub name: &'a str,
    pub labels: Vec<Label<'a>>,
    pub form: Form,
    /// From the name to the end of the value or the closing brace, or as far as an unclosed one reaches.
    pub span: Range<usize>,
    /// Just after the `=` or the `{`.
    pub inside: usize,
    pub parent: Option<usize>,
}

pub struct Label<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Argument,
    Block,
    /// A name, and perhaps labels, with neither `=` nor `{` yet.
    Unfinished,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut outline = Self { text, tokens: vec![], items: vec![] };
        let mut start = 0;
        // Each top-level block is read by itself, so that an unclosed quote or bracket spoils only one.
        for end in block_starts(text).chain([text.len()]) {
            let first = outline.tokens.len();
            let tokens = lexer::tokens(&text[start..end], Mode::Code(0)).into_iter();
            outline.tokens.extend(tokens.map(|token| Token {
                start: token.start + start,
                end: token.end + start,
                ..token
            }));
            outline.read_items(first, end);
            start = end;
        }
        outline
    }

    pub fn source(&self, token: &Token) -> &'a str {
        &self.text[token.start..token.end]
    }

    /// The items that hold the offset, outermost first.
    pub fn around(&self, offset: usize) -> Vec<usize> {
        let holds =
            |index: &usize| (self.items[*index].span.start..=self.items[*index].span.end).contains(&offset);
        let innermost = (0..self.items.len()).rev().find(holds);
        let mut chain: Vec<_> = std::iter::successors(innermost, |index| self.items[*index].parent).collect();
        chain.reverse();
        chain
    }

    pub fn children(&self, parent: Option<usize>) -> impl Iterator<Item = (usize, &Item<'a>)> {
        let (first, end) = parent.map_or((0, usize::MAX), |index| (index + 1, self.items[index].span.end));
        let inside =
            self.items.iter().enumerate().skip(first).take_while(move |(_, item)| item.span.start < end);
        inside.filter(move |(_, item)| item.parent == parent)
    }

    /// The text of an argument's value, directly inside a block.
    pub fn argument(&self, block: usize, name: &str) -> Option<&'a str> {
        let (_, item) =
            self.children(Some(block)).find(|(_, item)| item.name == name && item.form == Form::Argument)?;
        Some(self.text[item.inside..item.span.end].trim())
    }

    /// Whether the offset is inside a comment, or at the end of one that runs to the end of its line.
    pub fn is_comment(&self, offset: usize) -> bool {
        let last = self.tokens_in(0..offset).last();
        let skipped =
            &self.text[last.map_or(0, |last| if last.end > offset { last.start } else { last.end })..offset];
        let skipped = skipped.rsplit("*/").next().unwrap_or_default().trim_start();
        let is_code = last.is_none_or(|last| last.end <= offset || last.kind == Kind::Newline);
        is_code && ["#", "//", "/*"].iter().any(|opening| skipped.starts_with(opening))
    }

    /// The tokens that start in the range.
    pub fn tokens_in(&self, range: Range<usize>) -> &[Token] {
        let tokens = &self.tokens[self.tokens.partition_point(|token| token.start < range.start)..];
        &tokens[..tokens.partition_point(|token| token.start < range.end)]
    }

    fn read_items(&mut self, mut at: usize, end: usize) {
        let mut parent: Option<usize> = None;
        while let Some(&token) = self.tokens.get(at) {
            at += 1;
            match (token.kind, parent) {
                (Kind::Name, _) => {
                    let mut item = Item {
                        name: self.source(&token),
                        labels: self.read_labels(&mut at),
                        form: Form::Unfinished,
                        span: token.start..self.tokens[at].start,
                        inside: self.tokens[at].end,
                        parent,
                    };
                    if self.tokens[at].kind == Kind::Equals {
                        at = self.value_end(at + 1);
                        (item.form, item.span.end) = (Form::Argument, self.tokens[at].start);
                    } else if self.tokens[at].kind == Kind::Open(Pair::Brace) {
                        (item.form, item.span.end) = (Form::Block, end);
                        parent = Some(self.items.len());
                    }
                    self.items.push(item);
                }
                (Kind::Close(Pair::Brace), Some(block)) => {
                    self.items[block].span.end = token.start;
                    parent = self.items[block].parent;
                }
                _ => {}
            }
        }
    }

    fn read_labels(&self, at: &mut usize) -> Vec<Label<'a>> {
        let mut labels = vec![];
        loop {
            let token = self.tokens[*at];
            let span = match token.kind {
                Kind::Name => token.start..token.end,
                Kind::Open(Pair::Quote) => {
                    *at += usize::from(self.tokens[*at + 1].kind == Kind::Text);
                    let span = token.end..self.tokens[*at].end;
                    *at += usize::from(self.tokens[*at + 1].kind == Kind::Close(Pair::Quote));
                    span
                }
                _ => return labels,
            };
            *at += 1;
            labels.push(Label { text: &self.text[span.clone()], span });
        }
    }

    /// The index of the token that ends the value.
    fn value_end(&self, start: usize) -> usize {
        let mut depth = 0_usize;
        let ends = |token: &Token| match token.kind {
            Kind::End | Kind::BrokenLine => true,
            Kind::Newline | Kind::Close(Pair::Brace) if depth == 0 => true,
            kind => {
                depth = (depth + usize::from(matches!(kind, Kind::Open(_))))
                    .saturating_sub(usize::from(matches!(kind, Kind::Close(_))));
                false
            }
        };
        start + self.tokens[start..].iter().position(ends).unwrap_or_default()
    }
}

impl<'a> Item<'a> {
    pub fn label(&self, index: usize) -> &'a str {
        self.labels.get(index).map_or("", |label| label.text)
    }
}

/// The offsets of lines that open a top-level declaration in the first column.
fn block_starts(text: &str) -> impl Iterator<Item = usize> {
    const OPENINGS: [&str; 7] =
        ["resource \"", "data \"", "variable \"", "output \"", "module \"", "provider \"", "locals {"];
    let line_starts = text.match_indices('\n').map(|(index, _)| index + 1);
    line_starts.filter(|start| OPENINGS.iter().any(|opening| text[*start..].starts_with(opening)))
}
