//! The source lines that a diagnostic points at.

use std::ops::Range;

use planscope_syntax::{Block, FileId, Sources, Span, parse_file};
use rustc_hash::FxHashMap;

/// The most text shown on either side of a span's start, so that many errors in one huge line stay small.
const MAX_REACH_BYTES: usize = 2_000;

pub struct Snippet<'a> {
    /// The header of the top-level block around it.
    pub context: Option<String>,
    /// Whole lines.
    pub code: &'a str,
    pub highlight: Range<usize>,
}

pub struct Snippets<'a> {
    sources: &'a Sources,
    blocks: FxHashMap<FileId, Vec<Block>>,
}

impl<'a> Snippets<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self { sources, blocks: FxHashMap::default() }
    }

    pub fn around(&mut self, span: Span) -> Snippet<'a> {
        let text = self.sources.text(span.file);
        let clamp = |byte: usize| text.floor_char_boundary(byte);
        let start = clamp(span.start as usize);
        let (lowest, highest) =
            (clamp(start.saturating_sub(MAX_REACH_BYTES)), clamp(start + MAX_REACH_BYTES));
        // Terraform underlines at least one character.
        let end = text.ceil_char_boundary((span.end as usize).max(start + 1)).min(highest);
        let first = text[lowest..start].rfind('\n').map_or(lowest, |index| lowest + index + 1);
        let first = if first == 0 { text.len() - text.trim_start_matches('\u{feff}').len() } else { first }
            .min(start);
        let last_character = clamp(end.saturating_sub(1)).max(start);
        let last = text[last_character..highest].find('\n').map_or(highest, |index| last_character + index);
        let code = text[first..last].trim_end_matches('\r');
        let within = |byte: usize| (byte - first).min(code.len());
        Snippet { context: self.context(span), code, highlight: within(start)..within(end) }
    }

    fn context(&mut self, span: Span) -> Option<String> {
        let blocks = self
            .blocks
            .entry(span.file)
            .or_insert_with(|| parse_file(self.sources, span.file, &mut vec![]).read_without_schema().blocks);
        let block = blocks[..blocks.partition_point(|block| block.header.start < span.start)].last()?;
        let labels = block.labels.iter().map(|label| format!(" {}", planscope_value::go_quote(&label.text)));
        (span.start <= block.body.span.end)
            .then(|| [block.kind.to_string()].into_iter().chain(labels).collect())
    }
}
