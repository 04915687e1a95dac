use std::cell::OnceCell;
use std::rc::Rc;

use planscope_scenario::{FileId, Position, Range, Span};
use unicode_segmentation::UnicodeSegmentation;

use crate::Diagnostic;

pub(crate) const BYTE_ORDER_MARK: char = '\u{feff}';

/// The texts that spans point into.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<Rc<Source>>,
}

#[derive(Debug)]
struct Source {
    name: String,
    text: Rc<str>,
    line_starts: OnceCell<Vec<usize>>,
}

impl Sources {
    /// `name` is the path relative to the root module.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Rc<str>>) -> FileId {
        let id = FileId(offset(self.files.len()));
        self.files.push(Rc::new(Source {
            name: name.into(),
            text: text.into(),
            line_starts: OnceCell::new(),
        }));
        id
    }

    pub fn find(&self, name: &str) -> Option<FileId> {
        self.files.iter().position(|file| file.name == name).map(|index| FileId(offset(index)))
    }

    /// False for the spans of text that is in no file, such as what is typed in the console.
    pub fn has(&self, file: FileId) -> bool {
        (file.0 as usize) < self.files.len()
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> {
        (0..offset(self.files.len())).map(FileId)
    }

    pub fn name(&self, file: FileId) -> &str {
        &self.source(file).name
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.source(file).text
    }

    /// The source text that a span covers.
    pub fn snippet(&self, span: Span) -> &str {
        self.text(span.file).get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    pub fn range(&self, span: Span) -> Range {
        let source = self.source(span.file);
        Range {
            filename: source.name.clone(),
            start: source.position(span.start),
            end: source.position(span.end),
        }
    }

    /// `main.tf line 3`, for a detail that points at a second place.
    pub fn place(&self, span: Span) -> String {
        let source = self.source(span.file);
        format!("{} line {}", source.name, source.position(span.start).line)
    }

    pub fn resolve(&self, diagnostic: &Diagnostic) -> planscope_scenario::Diagnostic {
        let range = diagnostic.span.map(|span| {
            let mut range = self.range(span);
            // Terraform widens an empty range, so that there is something to underline.
            if span.start == span.end {
                range.end.byte += 1;
                range.end.column += 1;
            }
            range
        });
        planscope_scenario::Diagnostic {
            severity: diagnostic.severity,
            summary: diagnostic.summary.clone(),
            detail: diagnostic.detail.clone(),
            address: diagnostic.address.clone(),
            range,
        }
    }

    fn source(&self, file: FileId) -> &Source {
        &self.files[file.0 as usize]
    }
}

impl Source {
    fn position(&self, byte: u32) -> Position {
        let starts = self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(self.text.match_indices('\n').map(|(index, _)| index + 1)).collect()
        });
        let end = self.text.floor_char_boundary(byte as usize);
        let line = starts.partition_point(|start| *start <= end);
        let before = self.text[starts[line - 1]..end].trim_start_matches(BYTE_ORDER_MARK);
        let column = if before.is_ascii() { before.len() } else { before.graphemes(true).count() };
        Position { line: offset(line), column: offset(column + 1), byte }
    }
}

/// Narrows a length or an offset into a file. Larger files are refused before they are parsed.
pub(crate) fn offset(index: usize) -> u32 {
    u32::try_from(index).unwrap_or(u32::MAX)
}
