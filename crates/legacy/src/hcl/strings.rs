//! Quoted strings and heredocs. What is inside `${ }` is left as written, for the interpolation parser.

use super::scanner::Fault;

pub fn quoted_length(text: &str) -> Result<usize, Fault> {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 1, 0_usize);
    loop {
        match (&bytes[at..], depth) {
            ([], _) | ([b'\n', ..], 0) => return Err((at, "literal not terminated")),
            ([b'"', ..], 0) => return Ok(at + 1),
            ([b'$', b'{', ..], 0) => (at, depth) = (at + 1, 1),
            ([b'{', ..], 1..) => depth += 1,
            ([b'}', ..], 1..) => depth -= 1,
            ([b'\\', ..], _) => at += escape(&text[at + 1..]).ok_or((at + 1, "illegal char escape"))?.1,
            _ => {}
        }
        at += 1;
    }
}

pub fn unquote(quoted: &str) -> String {
    let (mut rest, mut text, mut depth) = (&quoted[1..quoted.len() - 1], String::new(), 0_usize);
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        let (next, skipped) = match first {
            '\\' if depth == 0 => escape(rest).unwrap_or((first, 0)),
            '$' if depth == 0 && rest.starts_with('{') => {
                text.push('$');
                depth = 1;
                ('{', 1)
            }
            '{' | '}' if depth > 0 => {
                depth = if first == '{' { depth + 1 } else { depth - 1 };
                (first, 0)
            }
            '\r' if rest.starts_with('\n') => ('\n', 1),
            _ => (first, 0),
        };
        text.push(next);
        rest = &rest[skipped..];
    }
    text
}

/// What the text after a backslash stands for, and how many bytes of it that takes.
fn escape(text: &str) -> Option<(char, usize)> {
    let code = |from: usize, to: usize, radix| {
        let digits = text.get(from..to).filter(|digits| !digits.starts_with('+'))?;
        Some((char::from_u32(u32::from_str_radix(digits, radix).ok()?)?, to))
    };
    match text.chars().next()? {
        '0'..='7' => code(0, 3, 8),
        'x' => code(1, 3, 16),
        'u' => code(1, 5, 16),
        'U' => code(1, 9, 16),
        letter => Some(("\x07\x08\x0c\n\r\t\x0b\\\"".chars().nth("abfnrtv\\\"".find(letter)?)?, 1)),
    }
}

pub fn heredoc_length(text: &str) -> Result<usize, Fault> {
    let opened = text.strip_prefix("<<").ok_or((1, "heredoc expected second '<', didn't see it"))?;
    let named = opened.strip_prefix('-').unwrap_or(opened);
    let after = named.trim_start_matches(|next: char| next.is_alphanumeric() || next == '_');
    let (anchor, mut at) = (&named[..named.len() - after.len()], text.len() - after.len());
    let mut lines = after.split_inclusive('\n');
    match lines.next() {
        Some("\n" | "\r\n") if anchor.is_empty() => return Err((at, "zero-length heredoc anchor")),
        Some(end @ ("\n" | "\r\n")) => at += end.len(),
        Some(_) => return Err((at, "invalid characters in heredoc anchor")),
        None => {}
    }
    for line in lines.filter(|line| line.ends_with('\n')) {
        let content = line.trim_end_matches(['\r', '\n']);
        // Any line that ends with the anchor will do.
        if content.ends_with(anchor) {
            return Ok(at + content.len());
        }
        at += line.len();
    }
    Err((text.len(), "heredoc not terminated"))
}

/// `<<-` takes off the indentation of the closing line, but only if every line has it.
pub fn heredoc_text(heredoc: &str) -> String {
    let heredoc = heredoc.replace("\r\n", "\n");
    let (opening, rest) = heredoc.split_once('\n').unwrap_or_default();
    let body = &rest[..rest.len() - opening.trim_start_matches(['<', '-']).len()];
    if !opening.starts_with("<<-") {
        return body.to_owned();
    }
    let margin = body.rsplit('\n').next().unwrap_or_default();
    let lines: Option<Vec<_>> = body.split('\n').map(|line| line.strip_prefix(margin)).collect();
    lines.map_or_else(|| body.trim_end_matches([' ', '\t']).to_owned(), |lines| lines.join("\n"))
}
