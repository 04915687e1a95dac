//! What people leave out of a snippet that stops it from parsing: `...` for the rest, and the last braces.

use planscope_core::Step;
use planscope_explain::words::counted;
use planscope_syntax::lexer::{Kind, Mode, Pair, Token, tokens};
use planscope_syntax::{FileId, Span};

use super::root_files;
use crate::edits::Edits;

pub fn repair(step: &Step, edits: &mut Edits, notes: &mut Vec<String>) {
    for file in root_files(step) {
        if !step.config.diagnostics.iter().any(|error| error.span.is_some_and(|span| span.file == file)) {
            continue;
        }
        let text = step.config.sources.text(file);
        let tokens = tokens(text, Mode::Code(0));
        let (mut elisions, mut depth) = (0, 0_usize);
        for line in tokens.split(|token| matches!(token.kind, Kind::Newline | Kind::End)) {
            let count = |kind| line.iter().filter(|token| token.kind == kind).count();
            let (opened, closed) = (count(Kind::Open(Pair::Brace)), count(Kind::Close(Pair::Brace)));
            if let ([brace], 0, 1) = (line, depth, closed) {
                edits.insert_before(span(file, brace, brace), "# ");
                notes.push("a comment in the place of a stray `}`".to_owned());
            }
            depth = (depth + opened).saturating_sub(closed);
            elisions += elide(edits, file, text, line);
        }
        if elisions > 0 {
            notes.push(counted(elisions, "`...` gap"));
        }
        if depth > 0 {
            let end = Token { kind: Kind::End, start: text.trim_end().len(), end: text.trim_end().len() };
            let braces: Vec<_> =
                (0..depth).rev().map(|level| format!("\n{}}}", "  ".repeat(level.min(20)))).collect();
            edits.insert_after(span(file, &end, &end), braces.concat());
            notes.push(counted(depth, "closing brace"));
        }
    }
}

fn span(file: FileId, first: &Token, last: &Token) -> Span {
    let offset = |at: usize| u32::try_from(at).unwrap_or(u32::MAX);
    Span { file, start: offset(first.start), end: offset(last.end) }
}

/// Comments out a line that stands for what was left out, or takes the dots out of brackets. Returns how many.
fn elide(edits: &mut Edits, file: FileId, text: &str, line: &[Token]) -> usize {
    let is_dots = |token: &Token| {
        matches!(token.kind, Kind::Ellipsis | Kind::Dot) || &text[token.start..token.end] == "…"
    };
    let (Some(first), Some(last)) = (line.first(), line.last()) else { return 0 };
    let written = &text[first.start..last.end];
    let is_filler = |written: &str| {
        let inner = written.trim_start_matches(['[', '(', '<', ' ']);
        inner.starts_with("..")
            || inner.starts_with('…')
            || (written.starts_with('<') && !written.starts_with("<<") && written.ends_with('>'))
    };
    let value = line
        .get(1)
        .filter(|second| second.kind == Kind::Equals)
        .map(|equals| text[equals.end..last.end].trim());
    let balance =
        |open: &[char], close: &[char]| written.matches(open).count() == written.matches(close).count();
    if balance(&['{', '[', '('], &['}', ']', ')'])
        && (is_filler(written) || written.starts_with("```") || value.is_some_and(is_filler))
    {
        edits.insert_before(span(file, first, first), "# ");
        return 1;
    }
    let (mut count, mut before) = (0, None);
    for run in line.chunk_by(|a, b| is_dots(a) && (is_dots(b) || b.kind == Kind::Comma)) {
        // After a value, the dots are the language's own.
        if is_dots(&run[0])
            && matches!(before, None | Some(Kind::Open(_) | Kind::Comma))
            && (run[0].kind != Kind::Dot || run.len() > 1)
        {
            edits.replace(span(file, &run[0], &run[run.len() - 1]), "");
            count += 1;
        }
        before = run.last().map(|token| token.kind);
    }
    count
}
