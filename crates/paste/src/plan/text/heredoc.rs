//! A string of several lines, which may hold anything.

use planscope_scenario::report::ChangeAction::{self, Create, Delete, Update};

use super::lines::heading;
use crate::plan::symbol;
use crate::scan::{self, Lines};

pub fn opens(code: &str) -> bool {
    code.strip_suffix("EOT").is_some_and(|code| code.trim_end_matches(['-', '~']).ends_with("<<"))
}

/// The rest of the line that ends a heredoc.
pub fn closer(line: &str) -> Option<&str> {
    let rest = line.trim_ascii_start().strip_prefix("EOT")?;
    (rest.trim().is_empty() || [",", " ->", " #"].iter().any(|tail| rest.starts_with(tail))).then_some(rest)
}

/// Its text, up to the line that ends it. If that is missing, up to the next resource.
pub fn take<'a>(lines: &mut Lines<'a>) -> &'a str {
    // A heading in the text is indented further than a real one.
    let is_outside =
        |line: &str| closer(line).is_some() || (!line.starts_with("    ") && heading(line).is_some());
    let (start, mut ahead) = (*lines, *lines);
    while ahead.next().is_some_and(|line| !is_outside(line)) {
        *lines = ahead;
    }
    lines.since(start)
}

/// The string before and after. `closing` is the line that ends it, which tells how far it is indented.
pub fn sides(text: &str, closing: &str, action: ChangeAction) -> (String, String) {
    let indent = |line: &str| line.len() - line.trim_ascii_start().len();
    let margin = indent(closing);
    let (mut before, mut after) = (String::new(), String::new());
    for line in scan::lines(text) {
        let (own, words) = symbol(line);
        let is_marked =
            action == Update && matches!(own, Create | Delete) && (margin == 0 || indent(line) < margin + 4);
        let text = match line.get(margin + 4..) {
            Some(text) if margin > 0 && (is_marked || indent(line) >= margin + 4) => text,
            _ if is_marked => words,
            _ => line.trim_ascii_start(),
        };
        for (side, other) in [(&mut before, Create), (&mut after, Delete)] {
            if !(is_marked && own == other) {
                side.extend([text, "\n"]);
            }
        }
    }
    (before, after)
}
