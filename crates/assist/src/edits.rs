//! Changing source text, and nothing around the change.

use std::collections::BTreeMap;
use std::ops::Range;

use planscope_scenario::report::Patch;
use planscope_syntax::{Block, Sources, Span, parse_file};

use crate::literal::indented;

/// Changes to the files of one step. They are written with `\n`, and take on each file's line breaks.
pub struct Edits<'a> {
    pub sources: &'a Sources,
    by_file: BTreeMap<String, Vec<(Range<usize>, String)>>,
}

pub struct Edited {
    /// Relative to the root module.
    pub name: String,
    pub text: String,
    pub patches: Vec<Patch>,
}

impl<'a> Edits<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self { sources, by_file: BTreeMap::new() }
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.sources.snippet(span)
    }

    pub fn replace(&mut self, span: Span, text: impl Into<String>) {
        let edits = self.by_file.entry(self.sources.name(span.file).to_owned()).or_default();
        edits.push((span.start as usize..span.end as usize, text.into()));
    }

    pub fn insert_before(&mut self, span: Span, text: impl Into<String>) {
        self.replace(Span { end: span.start, ..span }, text);
    }

    pub fn insert_after(&mut self, span: Span, text: impl Into<String>) {
        self.replace(Span { start: span.end, ..span }, text);
    }

    /// Adds blocks to the end of a file, which need not exist yet.
    pub fn append(&mut self, name: &str, blocks: &str) {
        let old = self.original(name);
        let gap = match old {
            "" => "",
            _ if old.ends_with('\n') => "\n",
            _ => "\n\n",
        };
        self.by_file
            .entry(name.to_owned())
            .or_default()
            .push((old.len()..old.len(), format!("{gap}{blocks}")));
    }

    /// Adds whole lines to the end of a body, whose span has its braces.
    pub fn add_to_body(&mut self, body: Span, lines: &str) {
        let (outer, text) = (self.indent_at(body), self.text(body));
        let (inner, content) =
            (format!("{outer}  "), text.get(1..text.len().saturating_sub(1)).unwrap_or_default());
        let lines = indented(lines, &inner);
        let opening = Span { end: body.start + 1, ..body };
        if !content.contains('\n') {
            let written = if content.trim().is_empty() {
                String::new()
            } else {
                format!("{inner}{}\n", content.trim())
            };
            return self.replace(body, format!("{{\n{written}{lines}{outer}}}"));
        }
        let end = opening.end + u32::try_from(content.trim_end().len()).unwrap_or_default();
        self.insert_after(Span { end, ..body }, format!("\n{}", lines.trim_end()));
    }

    /// The indentation of the line on which a span starts.
    pub fn indent_at(&self, span: Span) -> &'a str {
        let before = &self.sources.text(span.file)[..span.start as usize];
        let line = &before[before.rfind('\n').map_or(0, |at| at + 1)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// The top-level block around a span, with its meta-arguments.
    pub fn block_around(&self, span: Span) -> Option<Block> {
        let blocks = parse_file(self.sources, span.file, &mut vec![]).read_without_schema().blocks;
        blocks.into_iter().find(|block| block.header.start <= span.start && span.end <= block.body.span.end)
    }

    pub fn original(&self, name: &str) -> &'a str {
        self.sources.find(name).map_or("", |file| self.sources.text(file))
    }

    /// Of two edits that overlap, the later is left out.
    pub fn finish(self) -> Vec<Edited> {
        let finish = |(name, edits): (&String, &Vec<_>)| apply(name, self.original(name), edits.clone());
        self.by_file.iter().map(finish).collect()
    }
}

pub fn apply(name: &str, old: &str, mut edits: Vec<(Range<usize>, String)>) -> Edited {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let line_start = |at: usize| {
        if at == old.len() && old.ends_with('\n') { at } else { old[..at].rfind('\n').map_or(0, |at| at + 1) }
    };
    let line_end = |at: usize| old[at..].find('\n').map_or(old.len(), |length| at + length + 1);
    let (mut text, mut patches, mut done, mut line) = (String::new(), Vec::<Patch>::new(), 0, 1);
    let mut edits = edits.into_iter().peekable();
    while let Some((first, _)) = edits.peek() {
        // The edits that share lines make one patch.
        let (start, mut end) = (line_start(first.start).max(done), line_end(first.start));
        let (mut new, mut at) = (String::new(), start);
        while let Some((range, replacement)) =
            edits.next_if(|(range, _)| range.start < end || end == old.len())
        {
            if range.start >= at {
                new.extend([
                    &old[at..range.start],
                    &replacement.replace("\r\n", "\n").replace('\n', newline),
                ]);
                (at, end) = (range.end, end.max(line_end(range.end)));
            }
        }
        new.push_str(&old[at..end]);
        if new.trim().is_empty() {
            new.clear();
        }
        line += old[done..start].matches('\n').count();
        match (patches.last_mut(), patch(name, line, &old[start..end], &new)) {
            (Some(last), next) if last.line + last.removed.len() == next.line => {
                last.removed.extend(next.removed);
                last.added.extend(next.added);
            }
            (_, next) => patches.push(next),
        }
        line += old[start..end].matches('\n').count();
        text.extend([&old[done..start], &new]);
        done = end;
    }
    text.push_str(&old[done..]);
    Edited { name: name.to_owned(), text, patches }
}

fn patch(file: &str, line: usize, old: &str, new: &str) -> Patch {
    let shared = old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count();
    let rest = |text: &str| text.lines().skip(shared).map(str::to_owned).collect();
    Patch { file: file.to_owned(), line: line + shared, removed: rest(old), added: rest(new) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_line_breaks_and_drops_a_line_left_blank() {
        let old = "a {\r\n  b = 1\r\n  c = 2\r\n}\r\n";
        let edits = vec![
            (7..12, String::new()),
            (20..21, "3\n  d = 4".to_owned()),
            (old.len()..old.len(), "e {}\n".to_owned()),
        ];
        let edited = apply("main.tf", old, edits);
        assert_eq!(edited.text, "a {\r\n  c = 3\r\n  d = 4\r\n}\r\ne {}\r\n");
        assert_eq!(edited.patches.iter().map(|patch| patch.line).collect::<Vec<_>>(), [2, 5]);
    }
}
