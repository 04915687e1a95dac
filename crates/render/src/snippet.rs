//! The source lines that a diagnostic points at.

mod references;

use std::collections::BTreeMap;
use std::ops::Range;

use planscope_core::Step;
use planscope_syntax::{Block, FileId, Span, parse_file};
use planscope_value::go_quote;
use rustc_hash::FxHashMap;

/// The most text shown on either side of a span's start, so that many errors in one huge line stay small.
const MAX_REACH_BYTES: usize = 2_000;

/// Looking values up takes a pass over the module's instances, so only so many diagnostics get them.
const MAX_SNIPPETS_WITH_VALUES: usize = 100;

pub struct Snippet<'a> {
    /// The header of the top-level block around it.
    pub context: Option<String>,
    /// Whole lines.
    pub code: &'a str,
    pub highlight: Range<usize>,
    /// A phrase such as `is null` for each reference.
    pub values: BTreeMap<String, String>,
}

pub struct Snippets<'a> {
    step: &'a Step,
    blocks: FxHashMap<FileId, Vec<Block>>,
    made: usize,
}

impl<'a> Snippets<'a> {
    pub fn new(step: &'a Step) -> Self {
        Self { step, blocks: FxHashMap::default(), made: 0 }
    }

    pub fn around(&mut self, span: Span) -> Snippet<'a> {
        let step = self.step;
        let text = step.config.sources.text(span.file);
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
        self.made += 1;
        let has_values = self.made <= MAX_SNIPPETS_WITH_VALUES;
        let block = self.block_around(span);
        let values = block.filter(|_| has_values).map(|block| references::described(step, &block.body, span));
        let (context, values) = (block.map(header), values.unwrap_or_default());
        Snippet { context, code, highlight: within(start)..within(end), values }
    }

    fn block_around(&mut self, span: Span) -> Option<&Block> {
        let parse =
            || parse_file(&self.step.config.sources, span.file, &mut vec![]).read_without_schema().blocks;
        let blocks = self.blocks.entry(span.file).or_insert_with(parse);
        let earlier = &blocks[..blocks.partition_point(|block| block.header.start < span.start)];
        earlier.last().filter(|block| span.start <= block.body.span.end)
    }
}

fn header(block: &Block) -> String {
    block.labels.iter().fold(block.kind.to_string(), |header, label| header + " " + &go_quote(&label.text))
}
