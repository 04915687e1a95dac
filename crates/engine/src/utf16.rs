//! The one place where the engine's byte positions and a browser's UTF-16 positions meet.

use planscope_core::{Run, Step};
use planscope_scenario::report::{ChangeNode, Comparison, Report, SetTrace, Shown, Source};
use planscope_scenario::{Range, Scenario, join_path};
use planscope_syntax::Sources;

/// How many UTF-16 code units come before a byte offset.
pub fn units_before(text: &str, byte: usize) -> usize {
    let before = &text[..text.floor_char_boundary(byte)];
    if before.is_ascii() { before.len() } else { before.encode_utf16().count() }
}

/// The byte offset that follows a number of UTF-16 code units.
pub fn byte_offset(text: &str, units: usize) -> usize {
    let mut seen = 0;
    let is_past = |letter: char| {
        seen += letter.len_utf16();
        seen > units
    };
    text.find(is_past).unwrap_or(text.len())
}

pub fn report(scenario: &Scenario, run: &Run, report: &mut Report) {
    for (step, shown) in run.steps.iter().zip(&mut report.steps) {
        let editor = Editor::of(scenario, step);
        shown.diagnostics.iter_mut().for_each(|diagnostic| editor.range(&mut diagnostic.range));
        shown.assumptions.iter_mut().for_each(|assumption| editor.range(&mut assumption.range));
        for change in shown.changes.iter_mut().chain(&mut shown.drift) {
            editor.range(&mut change.range);
            editor.nodes(change.attributes.as_deref_mut().unwrap_or_default());
        }
        editor.nodes(&mut shown.outputs);
    }
    for finding in &mut report.findings {
        let editor = Editor::of(scenario, &run.steps[finding.step]);
        editor.range(&mut finding.range);
        editor.links(&mut finding.why);
        editor.links(&mut finding.chain);
    }
}

/// Rewrites the ranges of one step for an editor.
pub struct Editor<'a> {
    root: &'a str,
    sources: &'a Sources,
}

impl<'a> Editor<'a> {
    pub fn of(scenario: &'a Scenario, step: &'a Step) -> Self {
        let root = scenario.revisions.get(step.revision).map_or("", |revision| &revision.root);
        Self { root, sources: &step.config.sources }
    }

    pub fn links(&self, links: &mut [Source]) {
        for link in links {
            self.range(&mut link.range);
        }
    }

    pub fn nodes(&self, nodes: &mut [ChangeNode]) {
        for node in nodes {
            self.range(&mut node.range);
            node.before.iter_mut().chain(&mut node.after).for_each(|value| self.value(value));
            self.nodes(&mut node.children);
            node.reading.iter_mut().for_each(|reading| self.nodes(&mut reading.elements));
        }
    }

    pub fn trace(&self, trace: &mut SetTrace) {
        for step in &mut trace.steps {
            self.range(&mut step.range);
            let Comparison { from, to, rows, .. } = &mut step.elements;
            from.iter_mut()
                .chain([to])
                .flat_map(|column| &mut column.whole)
                .for_each(|value| self.value(value));
            for row in rows {
                for element in row.from.iter_mut().chain(&mut row.to) {
                    self.range(&mut element.range);
                    element.leaves.iter_mut().for_each(|leaf| self.value(&mut leaf.value));
                }
                for leaf in &mut row.differences {
                    leaf.from.iter_mut().chain(&mut leaf.to).for_each(|value| self.value(value));
                }
            }
        }
    }

    fn value(&self, value: &mut Shown) {
        if let Some(origin) = &mut value.origin {
            self.range(&mut origin.range);
        }
    }

    pub fn range(&self, range: &mut Option<Range>) {
        let Some(range) = range else { return };
        if let Some(text) = self.sources.find(&range.filename).map(|file| self.sources.text(file)) {
            // An empty range is widened by a byte, which may be the line break.
            let is_one_line = range.start.line == range.end.line;
            let line_start = |byte: u32| {
                text[..text.floor_char_boundary(byte as usize)].rfind('\n').map_or(0, |at| at + 1)
            };
            let starts = [
                line_start(range.start.byte),
                line_start(if is_one_line { range.start.byte } else { range.end.byte }),
            ];
            for (position, start) in [&mut range.start, &mut range.end].into_iter().zip(starts) {
                let units = units_before(&text[start..], position.byte as usize - start);
                position.column = u32::try_from(units + 1).unwrap_or(u32::MAX);
            }
        }
        if !self.root.is_empty() {
            range.filename = join_path(self.root, &range.filename);
        }
    }
}
